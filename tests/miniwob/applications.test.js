import { play } from './episode.js';
import { solutions } from './applications.js';

play(solutions);
