import { play } from './episode.js';
import { solutions } from './clicks.js';

play(solutions);
