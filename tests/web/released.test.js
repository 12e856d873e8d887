// The files in tests/released, unchanged, on the pages that they were made on.
import assert from 'node:assert/strict';
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { alone, nodesOf, root, Site } from './support.js';

const released = (name) => join(root, 'tests/released', name);
const read = (name) => readFileSync(released(name), 'utf8');
const origin = 'http://127.0.0.1:8750';
const site = new Site();
for (const page of ['index.html', 'second.html']) site.routes.set(`/${page}`, read(page));
before(() => site.start());
after(() => site.stop());

// The files name a port that may be taken here, so the browser is told to find it elsewhere.
function session(t) {
  const rule = `MAP 127.0.0.1:8750 ${new URL(site.origin).host}, MAP * ~NOTFOUND`;
  return alone(t, { HANDRAIL_BROWSER_ARGS: `--host-resolver-rules=${rule}` });
}

test('flow 1 replays every step', async (t) => {
  const h = session(t);
  const { status, err } = await h.run(['replay', released('stock.flow')], { env: { HANDRAIL_VAR_PASSWORD: 'x y' } });
  assert.equal(status, 0, err);
  assert.deepEqual(await h.eval('[document.querySelector("input").value, sessionStorage.note, localStorage.item]'), [
    'x y',
    'it\'s "hot"',
    'Grüne Tasse',
  ]);
});

test('state 1 restores the cookie and both storages', async (t) => {
  const h = session(t);
  await h.text('open', `${origin}/index.html`, '--state', released('state.json'));
  const hasExpired = JSON.parse(read('state.json')).cookies[0].expires * 1000 < Date.now();
  assert.deepEqual(await h.eval('[document.cookie, { ...localStorage }, { ...sessionStorage }]'), [
    hasExpired ? '' : 'visit=7',
    { item: 'Grüne Tasse' },
    { note: 'it\'s "hot"' },
  ]);
});

test('baseline 1 knows both its findings, and no other', async (t) => {
  const h = session(t);
  await h.text('open', `${origin}/index.html`);
  const gate = ['audit', '--fail-on', 'minor'];
  await h.fails('CHECK_FAILED', ...gate);
  assert.match(await h.text(...gate, '--baseline', released('baseline.json')), /2 (known|in the baseline)/);
  await h.eval('void document.querySelector("main").append(document.createElement("button"))');
  await h.fails('CHECK_FAILED', ...gate, '--baseline', released('baseline.json'));
});

test('saved snapshots hold for the unchanged page, and not for a changed one', async (t) => {
  const h = session(t);
  await h.text('open', `${origin}/index.html`);
  const files = ['snapshot.json', 'snapshot.txt'].map(released);
  for (const file of files) await h.text('assert', '--snapshot', file);
  await h.eval('document.querySelector("a").textContent = "Last"');
  for (const file of files) await h.fails('CHECK_FAILED', 'assert', '--snapshot', file, '--timeout', '100');
});

test('a snapshot saved as JSON opens with every node', async (t) => {
  const h = session(t);
  const facts = (tree) =>
    [...nodesOf(tree)].map(({ role, name, level, states, bounds }) => [role, name, level, states, bounds]);
  const { tree } = await h.data('snapshot', '--full', '--file', released('snapshot.json'));
  assert.deepEqual(facts(tree), facts(JSON.parse(read('snapshot.json')).data.tree));
  const found = await h.data('find', '--role', 'button', '--file', released('snapshot.json'));
  assert.deepEqual(
    found.map(({ row }) => row),
    ['Blue kettle 31.50 Edit', 'Grüne Tasse 4.20 Edit'],
  );
});

test('map 1 keeps its page, and is resumed with the next', async (t) => {
  const h = session(t);
  const copy = join(h.folder, 'map.json');
  copyFileSync(released('map.json'), copy);
  await h.text('explore', '--resume', '--output', copy);
  const { pages, complete } = JSON.parse(readFileSync(copy, 'utf8'));
  assert.deepEqual(pages[0], JSON.parse(read('map.json')).pages[0]);
  assert.deepEqual([pages.length, pages[1].title, complete], [2, 'Second', true]);
});
