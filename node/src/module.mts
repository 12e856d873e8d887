// For ES modules. They get the same classes as CommonJS does, since a handle must mean the same in both.
import handrail from './index.js';

export * from './index.js';
export default handrail;
