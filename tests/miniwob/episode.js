// Plays MiniWoB++'s tasks. A solution sees only handrail's replies and screenshots; the page's reward is the witness.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname, join, normalize } from 'node:path';
import { after, before, test } from 'node:test';
import { Caller } from '../field/caller.js';
import { assertIsolated } from '../field/server.js';
import { eventually, Handrail, root } from '../web/support.js';

const libraries = join(root, 'build/miniwob/lib');
const pages = join(libraries, readdirSync(libraries)[0], 'site-packages/miniwob/html');
const types = { '.html': 'text/html', '.css': 'text/css', '.js': 'text/javascript', '.svg': 'image/svg+xml' };
const seeds = (process.env.MINIWOB_SEEDS ?? '1').split(',');
/** These would read or name what a caller is not shown. */
const isBarred = ([command, ...rest]) =>
  ['eval', 'source', 'axnodes', 'console', 'open', 'reload', 'batch'].includes(command) ||
  rest.some((word) => /^(css:|id:|--selector)/.test(word));

export const tasks = readdirSync(join(pages, 'miniwob')).map((file) => file.replace('.html', ''));

export const sourceOf = (task) => readFileSync(join(pages, `miniwob/${task}.html`), 'utf8');

/** It seeds the episode and reports its end. The task's own time limit stays. */
const hooks = (seed) => `<script>{
  const { startEpisodeReal, endEpisode } = core;
  core.startEpisodeReal = () => (Math.seedrandom(${JSON.stringify(seed)}), startEpisodeReal());
  core.endEpisode = (...values) => {
    const isOver = core.EP_TIMER === null;
    endEpisode(...values);
    if (!isOver) fetch('/reward?' + new URLSearchParams({ reward: WOB_RAW_REWARD_GLOBAL, reason: WOB_REWARD_REASON ?? '' }));
  };
}</script>`;

/**
 * Declares a test for each solution. A solution gets a Caller, with `query`, the task's instruction, and `snapshot`,
 * the whole page at its start. A task's `terms` may give a `seed`, or the `least` reward where that measures precision.
 */
export function play(solutions, terms = {}) {
  assertIsolated();
  const h = new Handrail();
  let endings = [];
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://localhost');
    if (pathname === '/reward') endings.push(Object.fromEntries(searchParams));
    const file = join(pages, normalize(pathname));
    if (!existsSync(file)) return response.writeHead(pathname === '/reward' ? 200 : 404).end();
    const type = types[extname(file)];
    response.writeHead(200, type ? { 'content-type': `${type}; charset=utf-8` } : {}).write(readFileSync(file));
    response.end(searchParams.has('seed') ? hooks(searchParams.get('seed')) : undefined);
  });
  before(() => new Promise((resolve) => server.listen(0, '127.0.0.1', resolve)));
  after(() => (server.closeAllConnections(), server.close(), h.dispose()));

  async function episode(task, seed) {
    await h.text('open', `http://127.0.0.1:${server.address().port}/miniwob/${task}.html?seed=${seed}`, '--discard');
    endings = [];
    const caller = new Caller({
      folder: h.folder,
      run: (args) => (assert.ok(!isBarred(args), `${args.join(' ')} is barred`), h.run(args)),
    });
    try {
      await caller.run('click', 'text "START"');
      const snapshot = await caller.run('snapshot', '--full');
      await solutions[task]({ ...caller, snapshot, query: queryIn(snapshot) });
      const { reward, reason } = await eventually(() => endings[0] ?? assert.fail('The episode has not ended'), 2000);
      assert.ok(Number(reward) >= (terms[task]?.least ?? 1), `The reward is ${reward}. ${reason}`);
    } catch (error) {
      throw new Error(`With seed ${seed}: ${error.message}\n${caller.transcript}`, { cause: error });
    }
  }

  for (const task of Object.keys(solutions)) {
    test(task, async () => {
      for (const seed of terms[task]?.seed ? [terms[task].seed] : seeds) await episode(task, seed);
    });
  }
}

/** The texts in quotes in a line of a reply. */
export const textsIn = (line) => [...line.matchAll(/"(?:[^"\\]|\\.)*"/g)].map(([text]) => JSON.parse(text));

const queryIn = (snapshot) => textsIn(snapshot.split('\n')[1]).join(' ');
