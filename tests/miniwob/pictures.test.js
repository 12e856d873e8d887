import { play } from './episode.js';
import { solutions, terms } from './pictures.js';

play(solutions, terms);
