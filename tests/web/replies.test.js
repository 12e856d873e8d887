import assert from 'node:assert/strict';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { encode } from 'gpt-tokenizer';
import { body, useHandrail } from './support.js';

const { h, site, open } = useHandrail();
const slow = (delayMs, text) =>
  site.add((_, response) =>
    setTimeout(() => response.writeHead(200, { 'content-type': 'text/html' }).end(text), delayMs).unref(),
  );
const clicking = async (script, ...args) => {
  await open(`<button id=go>Go</button><p id=out></p><script>go.onclick = async () => { ${script} }</script>`);
  return body(await h.text('click', '"Go"', ...args));
};

test('a reply includes what timers, frames, animations and quick requests bring', async () => {
  const data = slow(200, 'Arrived');
  const scripts = [
    `out.textContent = 'Loading'; out.textContent = await (await fetch('${data}')).text()`,
    `out.textContent = 'Loading'; setTimeout(async () => { await fetch('${data}'); out.textContent = await (await fetch('${data}')).text() }, 250)`,
    `out.textContent = 'Loading'; requestAnimationFrame(() => requestAnimationFrame(() => out.textContent = 'Arrived'))`,
    `out.textContent = 'Loading'; await out.animate({ opacity: [0, 1] }, 250).finished; out.textContent = 'Arrived'`,
    `out.innerHTML = '<iframe src="${data}"></iframe>'`,
  ];
  for (const script of scripts) assert.match(await clicking(script), /Arrived/, script);
  assert.deepEqual(await h.eval('[`${setTimeout}`.includes("native"), Object.getOwnPropertySymbols(window).length]'), [
    true,
    0,
  ]);
});

test('a reply says when the page is still busy', async () => {
  assert.match(await clicking(`fetch('${slow(9000, '')}')`), /still busy: waiting for http/);
  assert.match(
    await clicking(`location = '${slow(9000, '')}'`, '--timeout', '1500'),
    /still busy: .* has not answered yet/,
  );
});

test('page errors and announcements are reported', async () => {
  assert.match(await clicking('null.x'), /! page error .*TypeError/);
  assert.match(await clicking(`out.role = 'alert'; out.textContent = 'Card declined'`), /! announced "Card declined"/);
});

test('a navigation is reported with the new page, and history goes both ways', async () => {
  const next = slow(300, '<title>Next</title><h1>Second</h1>');
  assert.match(await clicking(`location = '${next}'`), /^page "Next" .*\n- heading "Second".*\n! navigated to http/);
  assert.match(await h.text('back'), /button "Go"/);
  assert.match(await h.text('forward'), /Second/);
  assert.match(await h.text('reload'), /Second/);
  await h.fails('NAVIGATION_FAILED', 'forward');
  assert.match(await clicking(`location = '/missing'`), /HTTP 404/);
  assert.match(await clicking(`history.pushState(0, '', '/moved')`), /address is now .*\/moved/);
  assert.match(await h.text('back'), /\/p\d+\n/);
});

test('a new tab is reported and can be visited', async () => {
  const next = site.add('<button onclick="window.close()">Done</button>');
  await open(`<a href="${next}" target=_blank>Blank</a><a href="${next}?2">Plain</a>`);
  const [, number] = new RegExp(`tab (\\d+) opened.*${next}`).exec(await h.text('click', '"Blank"'));
  assert.match(await h.text('tab', number), /button "Done"/);
  assert.match(await h.text('click', '"Done"'), /closed; now in tab 1/);
  assert.match(await h.text('click', '"Plain"', '--middle'), /tab \d+ opened.*\?2/);
  assert.deepEqual(
    (await h.data('tabs')).map(({ current }) => current),
    [true, false],
  );
  await h.fails('TARGET_GONE', 'tab', '99');
});

test('a download is saved under its own name', async () => {
  const file = site.add((_, response) =>
    response.writeHead(200, { 'content-disposition': 'attachment; filename="../report.csv"' }).end('a,b'),
  );
  await open(`<a href="${file}">Get</a><a href="data:,x" download="x.txt">Made</a>`);
  const { path } = (await h.data('click', '"Get"')).events.find(({ type }) => type === 'download');
  assert.ok(path.startsWith(join(h.home, 'downloads')) && path.endsWith('report.csv'), path);
  assert.equal(readFileSync(path, 'utf8'), 'a,b');
  assert.match(await h.text('click', '"Made"'), /downloaded "x.txt"/);
});

test('a dialog hangs nothing, whatever raises it', async () => {
  assert.match(
    await clicking(`out.textContent = confirm('One?') && confirm('Two?') ? 'Both' : 'Not'`),
    /confirm dialog "One\?"/,
  );
  for (const command of [['snapshot'], ['click', '"Go"'], ['eval', '1'], ['screenshot'], ['press', 'a']])
    assert.match(await h.fails('DIALOG_OPEN', ...command), /One\?/);
  assert.match(await h.text('dialog', 'accept'), /"Two\?" is open/);
  assert.match(await h.text('dialog', 'accept'), /\+ text "Both"/);
  await h.fails('ACTION_FAILED', 'dialog', 'accept');
  assert.match(await open('<p>After</p><script>alert("Early")</script>'), /alert dialog "Early"/);
  assert.match(
    await open(
      '<select aria-label=S onchange="alert(1)"><option>A<option>B</select><a href=/>Leave</a><script>onbeforeunload = () => false</script>',
    ),
    /combobox/,
  );
  assert.match(await h.fails('DIALOG_OPEN', 'select', '"S"', 'B'), /not confirmed/);
  await h.text('dialog', 'dismiss');
  assert.match(await h.text('click', '"Leave"'), /beforeunload dialog/);
  await h.text('dialog', 'dismiss');
  assert.match(await open('<p>Elsewhere</p>', '--discard'), /Elsewhere/);
});

test('a large change fits the budget, with the rest in a fold', async () => {
  await open(`<button onclick="out.innerHTML = Array.from({ length: 900 }, (_, at) => '<p><a href=#>Result ' + at + '</a>').join('') + '<div role=alert>Too many</div>'">Go</button>
    <div id=out></div>${'<p>Old text</p>'.repeat(900)}`);
  const reply = await h.text('click', '"Go"');
  assert.ok(encode(reply).length <= 5000 && reply.match(/\[e\d+\]/g).length <= 200);
  assert.match(reply, /\+ alert "Too many"/);
  assert.match(await h.text('snapshot', '--full', '--root', /more \[(e\d+)\]/.exec(reply)[1]), /Result 899/);
});

test('wait sees a change that a timer makes, and lasts through a navigation', async () => {
  await open('<p id=p>Working</p>');
  const after = (script, ...condition) =>
    h.eval(`void setTimeout(() => { ${script} }, 200)`).then(() => h.data('wait', ...condition));
  assert.ok((await after('p.textContent = "Done"', '--text', 'done')).elapsed_ms > 50);
  await after(`location = '${site.add('<a href=#>There</a>')}?step=2'`, '--url', '/p*step=2', '--element', 'link');
});

test('batch takes its steps from standard input, or as JSON', async () => {
  await open('<input aria-label=F>');
  const script = '\ufeff# a comment\r\nfill textbox é\r\n\r\nget textbox value\r\n';
  assert.match((await h.run(['batch'], { input: Buffer.from(script, 'utf16le') })).out, /2\. é\n$/);
  assert.equal(
    (await h.data('batch', '[{"command":"eval","args":{"script":"6*7"}},["wait",1]]')).results[0].data.result,
    42,
  );
});

test('eval runs in the page, awaits, and reports what goes wrong', async () => {
  await open('<p id=p></p><script>own = 1.5</script>');
  const results = {
    own: 1.5,
    'Promise.resolve([own])': [1.5],
    'let n = await 2; n * 2': 4,
    'let n = 3; return n': 3,
    '{a: 1}': { a: 1 },
    p: 'p#p',
    undefined: null,
    '"\\ud83d"': '�',
    'new Date(0)': '1970-01-01T00:00:00.000Z',
  };
  for (const [script, result] of Object.entries(results)) assert.deepEqual(await h.eval(script), result, script);
  assert.match(await h.fails('SCRIPT_ERROR', 'eval', 'Promise.reject(new Error("no"))'), /Error: no/);
  await h.fails('SCRIPT_ERROR', 'eval', 'window');
  await h.fails('TIMEOUT', 'eval', 'new Promise(() => {})', '--timeout', '300');
  await h.fails('TIMEOUT', 'eval', 'for (;;);', '--timeout', '300');
  assert.equal(await h.eval('own'), 1.5);
});

test('cookies and storage carry a login to another session', async () => {
  let requests = 0;
  const page = site.add((request, response) =>
    response
      .writeHead(200, { 'content-type': 'text/html', 'set-cookie': 'id=7; HttpOnly' })
      .end(`<p>${++requests} ${request.headers.cookie}</p>`),
  );
  await h.text('open', site.otherOrigin + page);
  await h.eval('localStorage.other = "far"');
  await h.text('open', site.origin + page);
  await h.eval('localStorage.token = "a\\"b"; sessionStorage.step = "2"');
  await h.text('state', 'save', 'login.json');
  assert.equal(statSync(join(h.folder, 'login.json')).mode & 0o077, 0);
  const second = ['--session', 'second'];
  assert.match(await h.text('open', site.origin + page, '--state', 'login.json', ...second), /"3 id=7"/);
  assert.equal(await h.text('eval', 'localStorage.token + sessionStorage.step', ...second), String.raw`"a\"b2"`);
  await h.fails('NAVIGATION_FAILED', 'back', ...second);
  await h.text('open', site.otherOrigin + page, ...second);
  assert.equal(await h.text('eval', 'localStorage.other', ...second), '"far"');
  await h.fails('FILE_ERROR', 'state', 'load', 'missing.json');
});
