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

async function perform(h, step, remembered) {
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
  const { status, out, err } = await h.run([step.do, ...subject, ...(step.value === undefined ? [] : [step.value])]);
  if (step.fail === 'must') return assert.equal(status, 1, out);
  if (status === 1 && step.fail === 'may') {
    for (const other of step.otherwise ?? []) await perform(h, other, remembered);
    return;
  }
  assert.equal(status, 0, `${JSON.stringify(step)}: ${err}`);
  if (step.tells) assert.ok(out.includes(step.tells), out);
}

/** `options` gives the arguments of `open` that choose the browser. */
export function hardCases(h, site, options = () => []) {
  for (const { page, purpose, steps, expect } of JSON.parse(read('cases.json'))) {
    it(`${page}: ${purpose}`, async () => {
      site.routes.set(`/${page}`, read(page));
      await h.text('open', `${site.origin}/${page}`, ...options());
      const remembered = new Map();
      for (const step of steps) await perform(h, step, remembered);
      await eventually(async () => assert.equal(await h.eval('document.title'), expect), 2000);
    });
  }
}
