import { play } from './episode.js';
import { least, solutions } from './games.js';

play(solutions, least);
