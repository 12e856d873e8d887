// The inspector in a real browser, which handrail drives in one session while it works in another.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { eventually, root, useHandrail } from '../web/support.js';
import { overStdio, serve } from './support.js';

const { h, site, open } = useHandrail();
let server;
before(async () => {
  await h.text('open', join(root, 'examples/shop.html'));
  server = await serve(h, ['--port', '0'], {}, 'inspect');
  await viewer('open', server.url, '--viewport', '1400x900');
  await viewer('wait', '--text', 'Blue kettle');
});
after(() => server.stop());

const viewer = (...args) => h.text('--session', 'viewer', ...args);
const inViewer = async (script) => JSON.parse(await viewer('eval', script));
const selectedRow = () => inViewer('document.querySelector("#tree [aria-selected=true]").textContent');
const centreOf = (selector) =>
  `(({ x, y, width, height }) => [x + width / 2, y + height / 2].map(Math.round))(document.querySelector('${selector}').getBoundingClientRect())`;

test('the tree and the picture each highlight the other', async () => {
  await viewer('fill', 'searchbox "Search"', 'gift');
  await viewer('assert', 'status', '--text', '1 match');
  await viewer('press', 'Enter');
  assert.equal(await selectedRow(), 'checkbox "Gift wrap" [checked] [e8]');
  await viewer('assert', 'tabpanel "Properties"', '--text', 'Gift wrap, check box, checked');
  const box = (await h.data('get', 'e8', 'bounds')).value;
  const [x, y] = await inViewer(centreOf('.box.selected'));
  const picture = await inViewer('picture.getBoundingClientRect().toJSON()');
  assert.ok(Math.abs(picture.x + ((box.x + box.width / 2) * picture.width) / 1280 - x) < 2);
  assert.ok(Math.abs(picture.y + ((box.y + box.height / 2) * picture.height) / 720 - y) < 2);
  await viewer('fill', 'searchbox "Search"', '');
  await viewer('click', 'treeitem "main [e5]"');
  // A move reaches the page with its next frame, and a redrawn tree has no highlight.
  await eventually(async () => {
    await viewer('pointer', String(x), String(y));
    assert.equal(
      await inViewer('document.querySelector("#tree .hovered").textContent'),
      'checkbox "Gift wrap" [checked] [e8]',
    );
  });
  await inViewer(
    `document.elementFromPoint(${x}, ${y}).dispatchEvent(new PointerEvent('pointerup', { clientX: ${x}, clientY: ${y}, bubbles: true }))`,
  );
  assert.equal(await selectedRow(), 'checkbox "Gift wrap" [checked] [e8]');
});

test('it works by keyboard, and passes its own audit on every tab', async () => {
  const { traps, unreachable } = await h.data('--session', 'viewer', 'reader', 'tab-order');
  assert.deepEqual([traps, unreachable], [[], []]);
  await viewer('focus', 'tree');
  for (const key of ['Home', 'ArrowDown', 'ArrowLeft', 'ArrowDown']) await viewer('press', key);
  assert.equal(await selectedRow(), 'main [e5]');
  await viewer('focus', 'tab "Properties"');
  for (let tab = 0; tab < 3; tab++) {
    assert.equal(await viewer('audit'), 'no findings');
    await viewer('press', 'ArrowRight');
  }
  for (const key of ['ArrowRight', 'Tab', 'End']) await viewer('press', key);
  assert.equal(await selectedRow(), 'button "Delivery options" [collapsed] [e9]');
});

test('actions and their diffs show as they happen, and the session is none the wiser', async () => {
  await h.text('snapshot');
  await h.text('expand', 'e9');
  await viewer('assert', 'log', '--text', '+ radiogroup "Delivery" [e10]');
  await viewer('assert', 'tree', '--text', 'radio "Express" [e12]');
  assert.match(await h.text('snapshot', '--diff'), /^\+ radiogroup/m);
  assert.equal(await h.text('find', '--name', 'suomi'), '- link "Suomi" [e13]');
});

test("a page's text stays text, a password stays out, and findings are listed", async () => {
  await open('<h1>&lt;img src=x onerror="document.title=1"></h1><input type="password">');
  await h.text('fill', 'textbox', 'hunter2');
  await viewer('assert', 'tree', '--text', '••••');
  await viewer('select', 'tab "Findings (3)"');
  await viewer('assert', '--text', 'A field has no label');
  assert.deepEqual(
    await inViewer('[document.title, document.images.length, document.body.textContent.includes("hunter")]'),
    ['handrail inspector', 1, false],
  );
  assert.equal(await viewer('audit'), 'no findings');
  await h.text('close');
  await viewer('assert', '--text', 'has nothing open');
});

test('it is guarded like the HTTP server, and can change nothing', async () => {
  const status = async (path, headers = {}, method = 'GET') => (await server.send(path, { method, headers })).status;
  for (const headers of [{ origin: 'http://localhost:1' }, { host: 'example.org' }, { 'sec-fetch-site': 'cross-site' }])
    assert.deepEqual([await status('/', headers), await status('/inspection', headers)], [403, 403]);
  assert.deepEqual([await status('/v1/click', {}, 'POST'), await status('/close')], [405, 404]);
  assert.match(
    (await server.send('/', { method: 'GET' })).headers['content-security-policy'],
    /script-src 'self'.*frame-ancestors 'none'/,
  );
});

test('MCP reaches the audit, the content and flows, and a read-only server writes nothing', async (t) => {
  const url = site.origin + site.add('<main><h1>Hi</h1><input></main>');
  const { text, fails } = await overStdio(t, h, '--tools', 'core,testing');
  await text('record', { action: 'start', path: 'agent.flow' });
  await text('open', { url });
  assert.match(await text('read', { as: 'audit' }), /field-name/);
  assert.match(await text('read', { as: 'markdown', ref: 'main' }), /^# Hi/);
  assert.match(await text('read', { as: 'speech' }), /"Hi, heading level 1"/);
  assert.match(await fails('read', { as: 'audit', output: 'a.html' }), /writes no files/);
  await text('assert', { text: 'Hi' });
  await text('record', { action: 'stop' });
  assert.match(await text('replay', { flow: 'agent.flow' }), /2 of 2 steps passed/);
  const confined = await overStdio(t, h, '--tools', 'testing', '--read-only');
  assert.match(await confined.text('replay', { flow: 'agent.flow' }), /2 of 2/);
  for (const [tool, args] of [
    ['audit', { report: 'a.html' }],
    ['audit', { baseline: '/etc/passwd' }],
    ['replay', { flow: 'agent.flow', junit: 'a.xml' }],
    ['assert', { snapshot: 'a.txt', update: true }],
    ['record', { action: 'start', path: 'b.flow' }],
    ['reader', { action: 'tab-order' }],
  ])
    assert.match(await confined.fails(tool, args), /^POLICY_DENIED/);
});
