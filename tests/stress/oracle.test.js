// Chrome's own accessibility tree is the oracle for roles and names; its rendered text is the oracle for words.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { after, before, test } from 'node:test';
import { encode } from 'gpt-tokenizer';
import WebSocket from 'ws';
import { nameCases } from './name-cases.js';
import { importTypeScript, nodesOf, root, startChromium, useHandrail } from '../web/support.js';

const { servePages, snapshotPages } = await importTypeScript('bench/pages.ts');
const { h, site } = useHandrail();
let chromium, pages, socket;
let lastId = 0;

async function cdp(method, params = {}) {
  socket.send(JSON.stringify({ id: ++lastId, method, params }));
  return JSON.parse((await once(socket, 'message'))[0]).result;
}

before(async () => {
  [chromium, pages] = await Promise.all([startChromium(), servePages(root)]);
  await h.text('open', '--cdp', chromium.port);
  socket = new WebSocket((await chromium.pages())[0].webSocketDebuggerUrl);
  await once(socket, 'open');
});

after(async () => {
  socket.close();
  pages.server.close();
  await chromium.stop();
});

const compared = new Set(
  'button checkbox combobox heading link listbox menuitem option radio searchbox slider spinbutton switch tab textbox treeitem'.split(
    ' ',
  ),
);
const sameRole = (role) =>
  ({ image: 'img', DisclosureTriangle: 'button' })[role] ?? role.replace(/^doc-\w*(link|ref)$/, 'link');
/** Chrome keeps an icon font's glyphs in a name. */
const tidy = (text) => text.replace(/[\s\p{Co}]+/gu, ' ').trim();
const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** The share of `expected` that `found` has, counting repeats. */
function coverage(expected, found) {
  const counts = new Map();
  for (const item of found) counts.set(item, (counts.get(item) ?? 0) + 1);
  const missing = expected.filter((item) => counts.set(item, (counts.get(item) ?? 0) - 1).get(item) < 0);
  return { share: 1 - missing.length / expected.length, missing: missing.slice(0, 10).join(' | ') };
}

for (const page of snapshotPages) {
  test(`${page} reads as Chrome reads it, and folds into the budget`, async (t) => {
    const folded = await h.text('open', pages.origin + page);
    assert.ok(folded.match(/\[e\d+\]/g).length <= 200);
    assert.ok(encode(folded).length <= 5000);

    const theirs = (await cdp('Accessibility.getFullAXTree')).nodes
      .filter((node) => !node.ignored && compared.has(sameRole(node.role.value)) && node.name?.value.trim())
      .map((node) => `${sameRole(node.role.value)} ${tidy(node.name.value)}`);
    const ours = [...nodesOf((await h.data('snapshot', '--full')).tree)]
      .filter(({ role, name }) => compared.has(role) && name.trim())
      .map(({ role, name }) => `${role} ${tidy(name)}`);
    const [recall, precision] = [coverage(theirs, ours), coverage(ours, theirs)];
    assert.ok(theirs.length > 30 && recall.share >= 0.99, `missing: ${recall.missing}`);
    assert.ok(precision.share >= 0.99, `extra: ${precision.missing}`);

    const full = (await h.text('snapshot', '--full')).match(/"(?:[^"\\\n]|\\.)*"/g).map((quoted) => JSON.parse(quoted));
    const words = coverage(wordsOf(await h.eval('document.body.innerText')), wordsOf(full.join(' ')));
    assert.ok(words.share >= 0.99, `${words.share}; missing: ${words.missing}`);
    t.diagnostic(
      `names ${recall.share.toFixed(4)} of ${theirs.length}, words ${words.share.toFixed(4)}, default snapshot ${encode(folded).length} tokens`,
    );
  });
}

test('edge cases of the name computation come out as in Chrome, or as the W3C has them', async () => {
  const differences = [];
  await h.text('open', site.origin + site.add(''));
  for (const [markup, standard] of nameCases) {
    await h.eval(
      `document.open(), document.write(${JSON.stringify(`<!doctype html><body>${markup}`)}), document.close()`,
    );
    const { objectId } = (await cdp('Runtime.evaluate', { expression: 'document.querySelector(".x")' })).result;
    const [node] = (await cdp('Accessibility.getPartialAXTree', { objectId, fetchRelatives: false })).nodes;
    const expected = `${sameRole(node.role.value)} ${standard ?? tidy(node.name?.value ?? '')}`;
    const { role, name } = (await h.data('snapshot', '--selector', '.x')).tree;
    if (`${role} ${tidy(name)}` !== expected) differences.push(`${markup}: "${role} ${name}", not "${expected}"`);
  }
  assert.deepEqual(differences, []);
});
