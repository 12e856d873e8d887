// cremote's API.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { root, startChromium, useHandrail } from '../web/support.js';
import { serve, serveFor } from './support.js';

const { h, site } = useHandrail();
const page = (markup) => site.origin + site.add(markup);
const form = `<h1>Join</h1><div><form action=/done><label>Mail <input name=mail required></label><button>Submit</button></form></div>
  <button>Other</button><img alt=Logo src="data:,"><p hidden>Away</p>`;
const outline = ({ nodes }) =>
  nodes.filter((node) => !node.ignored).map((node) => `${node.role.value} ${node.name.value}`.trim());

test('the documented curl lines run as printed, on port 8989', async (t) => {
  const server = await serve(h, []);
  t.after(() => server.stop());
  assert.match(await server.refusal('get-accessibility-tree'), /nothing open.*load-url/);
  await h.text('open', page(form));
  const lines = readFileSync(join(root, 'docs/cremote.md'), 'utf8').match(/^curl(.*\\\n)*.*/gm);
  assert.equal(lines.length, 3);
  for (const line of lines) {
    const { stdout } = await promisify(execFile)('sh', ['-c', line], { env: { PATH: h.env.PATH } });
    assert.ok(outline(JSON.parse(stdout).data).includes('button Submit'), line);
  }
});

test("trees are Chrome's own, whole", async (t) => {
  const server = await serveFor(t, h);
  await server.action('load-url', { url: page(form) });
  const full = await server.action('get-accessibility-tree', { tab: '', timeout: '0', depth: -1 });
  assert.deepEqual(Object.keys(full), ['nodes']);
  assert.ok(full.nodes[0].frameId && full.nodes[0].chromeRole && full.nodes.some((node) => node.ignoredReasons));
  assert.ok(
    full.nodes.find((node) => node.role.value === 'textbox').name.sources.some((source) => source.nativeSource),
  );
  const shallow = await server.action('get-accessibility-tree', { depth: '1' });
  assert.deepEqual(await server.action('get-accessibility-tree', { depth: 1 }), shallow);
  assert.ok(outline(shallow).includes('heading Join') && !outline(shallow).includes('button Submit'));

  const partial = (params) => server.action('get-partial-accessibility-tree', params);
  assert.deepEqual(outline(await partial({ selector: 'form', 'fetch-relatives': 'false' })), ['form']);
  const family = outline(await partial({ selector: 'form button' }));
  assert.equal(family[0], 'button Submit');
  for (const relative of ['StaticText Submit', 'form', 'RootWebArea Test', 'LabelText'])
    assert.ok(family.includes(relative), relative);
  assert.equal(
    (await partial({ selector: 'p', 'fetch-relatives': false })).nodes[0].ignoredReasons[0].name,
    'notRendered',
  );

  const query = async (params) => outline(await server.action('query-accessibility-tree', params));
  assert.deepEqual(await query({ role: 'button', 'accessible-name': '', selector: '' }), [
    'button Submit',
    'button Other',
  ]);
  assert.deepEqual(await query({ role: 'button', selector: 'form' }), ['button Submit']);
  assert.deepEqual(await query({ 'accessible-name': 'Submit' }), ['button Submit', 'StaticText Submit']);
  assert.deepEqual(await query({ 'accessible-name': 'submit' }), []);
  assert.deepEqual(await query({ role: 'img' }), ['image Logo']);
});

test('wrong calls name their cause', async (t) => {
  const server = await serveFor(t, h);
  await server.action('load-url', { url: page(form) });
  for (const [action, params, cause] of [
    ['get-acessibility-tree', {}, /^Unknown action.*Did you mean get-accessibility-tree/],
    ['get-accessibility-tree', { depth: 'deep' }, /depth takes a whole number/],
    ['get-accessibility-tree', { timeout: '-1' }, /timeout takes a number of seconds/],
    ['get-accessibility-tree', { tab: 'tab123' }, /no tab "tab123"/],
    ['get-partial-accessibility-tree', {}, /selector is required/],
    ['get-partial-accessibility-tree', { selector: 'a[' }, /not a valid CSS selector/],
    ['query-accessibility-tree', { selector: '#none' }, /"#none" matches nothing/],
    ['query-accessibility-tree', { name: 'Submit' }, /no parameter "name".*accessible-name/],
    ['click-element', { selector: '"); alert(1); ("' }, /not a valid CSS selector/],
    ['click-element', { selector: 'p', timeout: 1 }, /only what is hidden/],
    ['submit-form', { selector: 'form' }, /not submitted: "mail: /],
    ['submit-form', { selector: 'h1' }, /not in a form/],
    ['switch-iframe', { selector: 'h1' }, /not a frame/],
    ['eval-js', { code: 'new Promise(() => {})', timeout: 0.3 }, /did not settle/],
  ])
    assert.match(await server.refusal(action, params), cause);
});

test('tabs have ids, and closing one falls back to the one used before', async (t) => {
  const server = await serveFor(t, h);
  const status = async () => (await server.send('/status', { method: 'GET' })).json().data;
  await h.text('close');
  assert.deepEqual(await status(), { status: 'running', tab_count: 0, tabs: {}, current_tab: '', tab_history: [] });
  const ids = [];
  for (const name of ['a', 'b', 'c']) {
    ids.push(await server.action('open-tab'));
    assert.equal(await server.action('load-url', { tab: ids.at(-1), url: page(`<h1>${name}</h1>`) }), undefined);
  }
  const headings = await Promise.all(
    ids.map((tab) => server.action('query-accessibility-tree', { tab, role: 'heading' })),
  );
  assert.deepEqual(headings.flatMap(outline), ['heading a', 'heading b', 'heading c']);
  for (const at of [1, 0, 2]) await server.action('get-source', { tab: ids[at] });
  await server.action('close-tab');
  const { tab_count, current_tab, tab_history } = await status();
  assert.deepEqual([tab_count, current_tab, tab_history], [2, ids[0], [ids[1], ids[0]]]);
});

test('page actions fill, upload, click and submit', async (t) => {
  const server = await serveFor(t, h);
  const done = site.add((request, response) =>
    setTimeout(() => response.writeHead(200, { 'content-type': 'text/html' }).end(`<p>${request.url}`), 300),
  );
  await server.action('load-url', {
    url: page(`<form action=${done}><input name=a value=old><textarea name=b></textarea><input type=checkbox name=c>
      <input type=radio name=d value=x><select name=e><option>One<option value=2>Two</select><input type=file name=f hidden>
      <input type=checkbox name=g checked><input name=h value=old><input name=submit type=hidden></form>
      <script>setTimeout(() => document.body.insertAdjacentHTML('beforeend', '<span id=late onclick="this.id=7">Late</span>'), 500)</script>`),
  });
  await server.action('click-element', { selector: '#late' });
  assert.match(await server.action('get-element', { selector: 'span' }), /^<span id="7".*Late<\/span>$/);
  for (const [name, value] of Object.entries({ a: 'new', b: 7, c: 'true', d: true, e: '2', g: 'false', h: '' }))
    await server.action('fill-form', { selector: `[name=${name}]`, value });
  writeFileSync(join(h.folder, 'cv.txt'), 'text');
  await server.action('upload-file', { selector: '[name=f]', file: 'cv.txt' });
  await server.action('submit-form', { selector: '[name=a]' });
  await server.action('wait-navigation');
  assert.equal(
    await server.action('eval-js', { code: 'location.search' }),
    '?a=new&b=7&c=on&d=x&e=2&f=cv.txt&h=&submit=',
  );
  assert.equal(await server.action('eval-js', { code: '[1 + 1]' }), '[2]');
  await server.action('screenshot', { output: 'shot.png', 'full-page': 'true' });
  assert.equal(readFileSync(join(h.folder, 'shot.png')).readUInt32BE(16), 1280);
  assert.equal((await server.action('find', { text: 'cv.txt' })).length, 1);
});

test('icons take clicks, and an action that leads nowhere fails', async (t) => {
  const server = await serveFor(t, h);
  const url =
    page(`<button onclick="document.title = 'hit'"><i aria-hidden=true>X</i> Close</button><input type=checkbox>
    <select><option value="">None<option selected>One</select><a href=http://nowhere.invalid>Link</a><form action=http://nowhere.invalid></form>`);
  await server.action('load-url', { url });
  await server.action('click-element', { selector: 'i' });
  await server.action('fill-form', { selector: 'select', value: '' });
  assert.equal(
    await server.action('eval-js', { code: "document.title + document.querySelector('select').selectedIndex" }),
    'hit0',
  );
  assert.match(await server.refusal('fill-form', { selector: 'input', value: 'banana' }), /true or false/);
  for (const [action, selector] of [
    ['click-element', 'a'],
    ['submit-form', 'form'],
  ]) {
    await server.action('load-url', { url });
    assert.match(await server.refusal(action, { selector }), /led nowhere.*NAME_NOT_RESOLVED/);
  }
});

test('switch-iframe scopes selectors, scripts and trees, until the page is another', async (t) => {
  const server = await serveFor(t, h);
  const named = (name, more = '') =>
    `<button onclick="window.hit = true">${name}</button><script>window.who = '${name}'</script>${more}`;
  const inner = site.otherOrigin + site.add(named('far', `<iframe src=${site.add(named('deep'))}></iframe>`));
  const url = page(`<iframe src=${inner} width=600 height=400></iframe>${named('top')}`);
  const expectIn = async (name) => {
    await server.action('click-element', { selector: 'button' });
    assert.equal(await server.action('eval-js', { code: 'who + hit' }), `${name}true`);
    assert.match(await server.action('get-source'), new RegExp(`^<!DOCTYPE html><html>.*who = '${name}'`));
    assert.deepEqual(outline(await server.action('query-accessibility-tree', { role: 'button' })), [`button ${name}`]);
    assert.ok(outline(await server.action('get-accessibility-tree')).includes(`button ${name}`));
  };
  await server.action('load-url', { url });
  await expectIn('top');
  for (const name of ['far', 'deep']) {
    await server.action('switch-iframe', { selector: 'iframe' });
    await expectIn(name);
  }
  await server.action('switch-main');
  await expectIn('top');
  await server.action('switch-iframe', { selector: 'iframe' });
  await server.action('load-url', { url });
  await expectIn('top');
});

test('no password leaves through nodes or markup', async (t) => {
  const server = await serveFor(t, h);
  await server.action('load-url', {
    url: page(
      `<form><input id=p name=p type=password oninput="this.setAttribute('value', this.value)"></form><button aria-labelledby=p></button>`,
    ),
  });
  await server.action('fill-form', { selector: '#p', value: 'hunter2' });
  const everything = async () =>
    JSON.stringify([
      await server.action('get-accessibility-tree'),
      await server.action('get-source'),
      await server.action('get-element', { selector: '#p' }),
    ]);
  assert.doesNotMatch(await everything(), /hunter2/);
  await h.eval("p.type = 'text'");
  assert.doesNotMatch(await everything(), /hunter2/);
  await server.action('submit-form', { selector: 'form' });
  assert.match(await everything(), /\?p=••••/);
});

test('with --cdp it works on a browser that is already running', async (t) => {
  const chromium = await startChromium();
  t.after(() => chromium.stop());
  const server = await serveFor(t, h, ['--cdp', chromium.port, '--session', 'attached']);
  const [{ id }] = await chromium.pages();
  assert.equal((await server.send('/status', { method: 'GET' })).json().data.current_tab, id);
  await server.action('load-url', { url: page(form), tab: id });
  assert.equal((await chromium.pages())[0].title, 'Test');
  await server.action('close');
});
