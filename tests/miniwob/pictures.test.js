import { play } from './episode.js';
import { least, solutions } from './pictures.js';

play(solutions, least);
