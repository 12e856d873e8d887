// Prints what each job of the last run cost.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { results } from './job.js';

const files = existsSync(results) ? readdirSync(results).filter((name) => name.endsWith('.json')) : [];
const jobs = files.sort().map((name) => JSON.parse(readFileSync(join(results, name), 'utf8')));
const total = (key) => jobs.reduce((sum, job) => sum + job[key], 0);
const done = jobs.filter(({ outcome }) => outcome === 'done').length;
const rows = [
  ['Job', 'Calls', 'Tokens', 'Refusals', 'Result'],
  ...jobs.map(({ name, calls, tokens, refusals, outcome }) => [name, calls, tokens, refusals, outcome]),
  [`All ${jobs.length}`, total('calls'), total('tokens'), total('refusals'), `${done} done`],
];
const width = Math.max(...rows.map(([name]) => name.length));
for (const [name, ...cells] of rows) {
  const result = cells.pop();
  console.log([name.padEnd(width), ...cells.map((cell) => String(cell).padStart(8)), ` ${result}`].join(' '));
}
