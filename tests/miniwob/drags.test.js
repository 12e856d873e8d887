import { play } from './episode.js';
import { solutions } from './drags.js';

play(solutions);
