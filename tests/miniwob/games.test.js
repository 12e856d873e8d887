import { play } from './episode.js';
import { solutions, terms } from './games.js';

play(solutions, terms);
