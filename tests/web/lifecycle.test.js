// The browser, the daemon and the command line, and what each does when things go wrong.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, readlinkSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import {
  alone,
  browsersOf,
  eventually,
  mainBrowserOf,
  orElse,
  program,
  root,
  startChromium,
  useHandrail,
} from './support.js';

const { h, site, open } = useHandrail();

test('open takes a URL, a bare host or a file with an odd name', async () => {
  assert.match(await h.text('open', site.origin.replace('http://', '') + site.add('<p>Bare</p>')), /Bare/);
  writeFileSync(join(h.folder, 'a #1 100%é.html'), '<p>Odd</p>');
  assert.match(await h.text('open', 'a #1 100%é.html'), /Odd/);
  await h.text('open', 'about:blank', '--viewport', '400x300');
  assert.deepEqual(await h.eval('[innerWidth, innerHeight]'), [400, 300]);
});

test('a failed load is an error with the cause', async () => {
  assert.match(
    await h.fails('NAVIGATION_FAILED', 'open', site.origin + site.add((request) => request.socket.destroy())),
    /ERR_EMPTY_RESPONSE|ERR_CONNECTION_RESET/,
  );
  assert.match(await h.fails('NAVIGATION_FAILED', 'open', `${site.origin}/missing`), /HTTP 404/);
  assert.match(await h.text('snapshot'), /No such page/);
  assert.match(await h.fails('NAVIGATION_FAILED', 'open', 'missing.html'), /no file/);
  assert.match(
    await h.fails('TIMEOUT', 'open', site.origin + site.add(() => {}), '--timeout', '1500'),
    /did not answer/,
  );
  assert.match(await open('<p>Fine</p>'), /Fine/);
});

test('a page that never finishes loading is shown as far as it goes', async () => {
  assert.match(await open(`<p>Here</p><img src="${site.add(() => {})}">`), /Here[^]*has not finished loading/);
  const endless = site.add((_, response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).write(`<p>Start</p>${' '.repeat(2000)}`),
  );
  assert.match(await h.text('open', site.origin + endless, '--timeout', '3000'), /Start[^]*has not finished loading/);
});

test('a page that fetches its content or redirects after loading is shown with it', async () => {
  const data = site.add((_, response) => setTimeout(() => response.end('Fetched'), 200));
  const target = site.add(
    `<p id=p></p><script>fetch('${data}').then((reply) => reply.text()).then((text) => p.textContent = text)</script>`,
  );
  assert.match(await open(`<script>onload = () => location.replace('${target}')</script>`), /Fetched/);
});

test('the browser opens no port, and neither it nor its profile outlives the session or the daemon', async (t) => {
  const own = alone(t);
  await own.text('open', 'about:blank');
  const listening = ['tcp', 'tcp6']
    .flatMap((table) => orElse(() => readFileSync(`/proc/net/${table}`, 'utf8'), '').split('\n'))
    .map((line) => line.trim().split(/\s+/))
    .filter((fields) => fields[3] === '0A')
    .map((fields) => `socket:[${fields[9]}]`);
  const { id, line } = mainBrowserOf(own);
  const held = readdirSync(`/proc/${id}/fd`).map((fd) => orElse(() => readlinkSync(`/proc/${id}/fd/${fd}`), ''));
  assert.ok(listening.length > 0 && !held.some((socket) => listening.includes(socket)));
  assert.equal(line.includes('--no-sandbox'), process.getuid() === 0);
  await own.text('close');
  assert.deepEqual([browsersOf(own), readdirSync(join(own.home, 'run/scratch'))], [[], []]);
  await own.text('open', 'about:blank');
  process.kill((await own.data('daemon', 'status')).pid, 'SIGKILL');
  await eventually(() => assert.deepEqual(browsersOf(own), []));
  await eventually(() => assert.deepEqual(readdirSync(join(own.home, 'run/scratch')), []), 15_000);
  await own.fails('NO_TARGET', 'snapshot');
});

test('the browser asks for nothing that the page did not', async (t) => {
  const own = alone(t);
  const log = join(own.folder, 'net.json');
  own.env.HANDRAIL_BROWSER_ARGS += ` --log-net-log=${log}`;
  await own.text('open', site.origin + site.add('<form><input name=email><input type=password></form>'));
  await own.text('wait', '3000');
  await own.text('close');
  const hosts = [...readFileSync(log, 'utf8').matchAll(/"url":"https?:\/\/([^/:"]+)/g)].map(([, host]) => host);
  assert.deepEqual([...new Set(hosts)], ['127.0.0.1']);
});

test('a daemon whose home is deleted ends with its browser', async (t) => {
  const own = alone(t);
  await own.text('open', 'about:blank');
  await eventually(() => rmSync(own.home, { recursive: true }));
  await eventually(() => assert.deepEqual(browsersOf(own), []));
});

test('first commands at once share one daemon, and sessions keep apart', async (t) => {
  const own = alone(t);
  const page = site.origin + site.add('<p>Page</p>');
  await Promise.all([
    own.text('open', page, '--session', 'a'),
    own.text('--session=b', 'open', page),
    own.text('wait', '1'),
    own.text('wait', '1'),
  ]);
  assert.deepEqual(
    (await own.data('sessions')).map(({ name }) => name),
    ['a', 'b'],
  );
  await own.text('eval', 'document.cookie = "who=a"', '--session', 'a');
  const stuck = own.run(['eval', 'new Promise(() => {})', '--session', 'a', '--timeout', '3000']).then(() => 'a');
  const free = own.run(['eval', 'document.cookie'], { env: { HANDRAIL_SESSION: 'b' } }).then(({ out }) => out);
  assert.equal(await Promise.race([stuck, free]), '""\n');
  await stuck;
  await own.text('daemon', 'stop');
  assert.deepEqual(
    [browsersOf(own), await own.data('daemon', 'status'), await own.data('sessions')],
    [[], { running: false }, []],
  );
});

test('a daemon of another version is replaced if it is idle, and otherwise left alone', async (t) => {
  const own = alone(t);
  const bytes = readFileSync(program);
  bytes[bytes.indexOf(Buffer.from((await own.text('--version')).split('+')[1], 'hex'))] ^= 1;
  const file = join(own.folder, 'other');
  writeFileSync(file, bytes, { mode: 0o755 });
  await own.run(['wait', '1'], { file });
  const { version } = await own.data('daemon', 'status');
  await own.text('open', 'about:blank');
  assert.notEqual((await own.data('daemon', 'status')).version, version);
  assert.match((await own.run(['snapshot'], { file })).err, /DAEMON_ERROR[^]*daemon stop/);
  await own.text('snapshot');
  assert.match((await own.run(['daemon', 'stop'], { file })).out, /stopped/);
});

test('a missing or broken browser is explained, by open and by doctor', async (t) => {
  const own = alone(t, { HANDRAIL_BROWSER: '/no/such/browser' });
  assert.match(await own.fails('BROWSER_NOT_FOUND', 'open', 'about:blank'), /apt-get install chromium/);
  await own.fails('BROWSER_NOT_FOUND', 'doctor');
  writeFileSync(join(own.folder, 'broken'), '#!/bin/sh\necho "libfoo is missing" >&2\n', { mode: 0o755 });
  assert.match(await own.fails('BROWSER_FAILED', 'open', 'about:blank', '--browser', './broken'), /libfoo is missing/);
  assert.match(await h.text('doctor'), /^ok +browser: Chrom/m);
});

test('--profile keeps logins, and a home may have a long path', async (t) => {
  const own = alone(t);
  own.env.HANDRAIL_HOME = join(own.folder, 'deep'.repeat(40));
  const page = site.origin + site.add('');
  await own.text('open', page, '--profile', 'kept');
  await own.eval('localStorage.a = 1; document.cookie = "b=2; max-age=999"');
  assert.match(
    await own.fails('BROWSER_FAILED', 'open', page, '--profile', 'kept', '--session', 'rival'),
    /using that profile/,
  );
  await own.text('close');
  await own.text('open', page, '--profile', 'kept');
  assert.equal(await own.eval('localStorage.a + document.cookie'), '1b=2');
});

test('--headed opens a real window', async (t) => {
  const display = spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp', '-screen', '0', '1400x900x24'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const own = alone(t, { DISPLAY: '', WAYLAND_DISPLAY: '' });
  t.after(() => display.kill());
  const [number] = await once(display.stdout, 'data');
  assert.match(await own.fails('BROWSER_FAILED', 'open', 'about:blank', '--headed'), /DISPLAY/);
  own.env.DISPLAY = `:${String(number).trim()}`;
  await own.text('open', join(root, 'examples/shop.html'), '--headed');
  assert.doesNotMatch(await own.eval('navigator.userAgent'), /Headless/);
  assert.match(await own.text('expand', 'e9'), /radio "Express"/);
});

test('--cdp attaches to a running browser, and close leaves it running', async (t) => {
  const chromium = await startChromium();
  t.after(chromium.stop);
  const own = alone(t);
  const frame = site.add('<button onclick="this.textContent = \'Done\'">Inner</button>');
  await own.text(
    'open',
    site.origin + site.add(`<iframe src="${site.otherOrigin}${frame}"></iframe>`),
    '--cdp',
    `http://127.0.0.1:${chromium.port}`,
  );
  await own.text('close');
  assert.deepEqual((await chromium.pages()).map(({ title }) => title).sort(), ['Test', 'about:blank']);
  assert.match(await own.text('open', '--cdp', chromium.port), /button "Inner"/);
  assert.match(await own.text('click', 'button'), /button "Done"/);
  assert.match(await own.fails('BROWSER_FAILED', 'open', '--cdp', site.origin), /Cannot attach/);
  assert.match(await own.text('snapshot'), /Done/);
});

test('a wrong call says what is wrong, exits with 2 and starts nothing', async (t) => {
  const own = alone(t);
  const calls = [
    [['snapshoot'], /Did you mean snapshot/],
    [['snapshot', '--ful'], /Did you mean --full/],
    [['click'], /needs its ref/],
    [['fill', 'e1', 'a', 'b'], /Quote/],
    [['snapshot', '--depth', 'x'], /whole number/],
    [['get', 'e1', 'colour'], /one of text/],
    [['wait', '-5'], /whole number/],
    [['click', 'button "Open'], /not closed/],
  ];
  for (const [args, reason] of calls) assert.match(await own.fails('INVALID_ARGS', ...args), reason);
  assert.deepEqual(await own.data('daemon', 'status'), { running: false });
  const { status, out, err } = await own.run(['snapshot']);
  assert.deepEqual([status, out], [1, '']);
  assert.match(err, /^NO_TARGET: .*\nRun `open/);
  mkdirSync(join(own.folder, 'folder.json'));
  await own.fails('FILE_ERROR', 'snapshot', '--file', 'folder.json');
});

test('the command reference is the one that the table generates', async () => {
  assert.equal((await h.run(['help', 'markdown'])).out, readFileSync(join(root, 'docs/commands.md'), 'utf8'));
});
