// Runs tests/cases/cases.json, as tests/cases/README.md describes it.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { it } from 'node:test';
import { eventually, root } from './web/support.js';

const read = (name) => readFileSync(join(root, 'tests/cases', name), 'utf8');

async function targetOf(h, step, remembered) {
  if (step.ref) return remembered.get(step.ref);
  if (step.role) return h.ref(step.role, step.name, step.nth);
  const [match] = await h.data('find', '--text', step.text);
  assert.ok(match, `no text "${step.text}"`);
  return match.ref;
}

/** With `refusals`, a step that is refused is counted there, and tried again with the ref that it is offered. */
async function perform(h, step, remembered, refusals) {
  if (step.do === 'remember') return remembered.set(step.as, await targetOf(h, step, remembered));
  if (step.do === 'see')
    return eventually(async () => assert.ok((await h.text('snapshot', '--full')).includes(step.text)), 2000);
  if (step.do === 'not_see') {
    const shown = `${await h.text('snapshot', '--full')}\n${await h.text('snapshot', '--full', '--json')}`;
    return assert.ok(
      step.text ? !shown.includes(step.text) : !shown.split('\n').some((line) => line.trim().startsWith(step.line)),
    );
  }
  const subject = step.do === 'press' ? [] : [step.answer ?? (await targetOf(h, step, remembered))];
  const send = (...target) => h.run([step.do, ...target, ...(step.value === undefined ? [] : [step.value])]);
  let { status, out, err } = await send(...subject);
  if (step.fail === 'must') return assert.equal(status, 1, out);
  if (refusals && err.startsWith('STALE_REF')) {
    refusals.push(err);
    ({ status, out, err } = await send(/It is now .*?\[(e\d+)\]/.exec(err)[1]));
  }
  if (status === 1 && step.fail === 'may') {
    for (const other of step.otherwise ?? []) await perform(h, other, remembered);
    return;
  }
  assert.equal(status, 0, `${JSON.stringify(step)}: ${err}`);
  if (step.tells) assert.ok(out.includes(step.tells), out);
}

export const casesIn = (folder) => JSON.parse(read(join(folder, 'cases.json')));

/** Serves a page of tests/cases, and gives its address. */
export function addressOf(site, path) {
  site.routes.set(`/${path}`, read(path));
  return `${site.origin}/${path}`;
}

/** `options` gives the arguments of `open` that choose the browser. */
export function hardCases(h, site, options = () => [], folder = '', refusals = undefined) {
  for (const { page, purpose, steps, expect } of casesIn(folder)) {
    it(`${page}: ${purpose}`, async () => {
      await h.text('open', addressOf(site, join(folder, page)), ...options());
      const remembered = new Map();
      for (const step of steps) await perform(h, step, remembered, refusals);
      await eventually(async () => assert.equal(await h.eval('document.title'), expect), 2000);
    });
  }
}
