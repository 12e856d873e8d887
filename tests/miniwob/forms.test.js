import { play } from './episode.js';
import { solutions } from './forms.js';

play(solutions);
