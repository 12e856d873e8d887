import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { after, before, test } from 'node:test';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { textOf } from '../serve/support.js';
import { eventually, loopbackOnly, Site, startChromium } from '../web/support.js';
import { installChrome, onDrive, program, standIn, startRelay, WindowsHandrail, withBackslashes } from './support.js';

const dump = `<hierarchy><node class="android.widget.FrameLayout" package="shop" bounds="[0,0][400,800]">
  <node class="android.widget.Button" text="Größe 日本語 😀" clickable="true" enabled="true" bounds="[0,0][200,90]"/>
</node></hierarchy>`;
const counter = '<button onclick="this.textContent = `Pressed ✓`">Press</button>';

const h = new WindowsHandrail();
const site = new Site();
let relay;
before(async () => {
  await site.start();
  relay = await startRelay();
  Object.assign(h.env, relay.env);
  installChrome();
  writeFileSync(join(h.folder, 'écran 画面.xml'), dump);
});
after(async () => {
  site.stop();
  await h.dispose();
  await relay.stop();
});

const daemonId = async () => (await h.data('daemon', 'status')).pid;

async function connectMcp(t, ...args) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({
      command: 'wine',
      args: [program, 'mcp', ...args],
      env: h.env,
      cwd: h.folder,
      stderr: 'ignore',
    }),
  );
  t.after(() => client.close());
  return async (name, values, options) =>
    textOf(await client.callTool({ name, arguments: values }, undefined, options));
}

test('a saved file is read by any spelling of its path, and printed as UTF-8 with bare line feeds', async () => {
  const path = join(h.folder, 'écran 画面.xml');
  for (const spelling of ['écran 画面.xml', '.\\écran 画面.xml', onDrive(path), withBackslashes(path)]) {
    const { out, err } = await h.run(['snapshot', '--file', spelling]);
    assert.match(out, /button "Größe 日本語 😀"/, err);
    assert.doesNotMatch(out, /\r/);
  }
  assert.match(await h.text('find', '--name', '日本語 😀', '--file', path), /button/);
});

test('a file that cannot be read says why', async () => {
  assert.match(await h.fails('FILE_ERROR', 'snapshot', '--file', 'none.xml'), /Z:\/.*\/none\.xml: File not found/);
  assert.match(await h.fails('FILE_ERROR', 'snapshot', '--file', '.'), /not a regular file/);
  assert.match(await h.fails('NAVIGATION_FAILED', 'open', 'C:\\none\\page'), /There is no file C:\/none\/page/);
});

test('clients that start at once share one daemon, which outlives them', async () => {
  await h.text('daemon', 'stop');
  await Promise.all([1, 2, 3].map(() => h.fails('NO_TARGET', 'get', 'title')));
  const id = await daemonId();
  assert.ok(id > 0);
  assert.equal(await daemonId(), id);
  await h.text('daemon', 'stop');
  await eventually(() =>
    assert.deepEqual(
      readdirSync(join(h.home, 'run')).filter((name) => name.endsWith('.pipe')),
      [],
    ),
  );
});

test('Chrome is found where it is installed, gets its arguments whole, and is driven through its pipes', async () => {
  const awkward = ['--a=two words', '--b="quoted" \\"twice\\"', '--c=C:\\ends in\\', '--d=100%&^'];
  const env = { handrail_browser_args: [loopbackOnly, ...awkward].join(' '), HANDRAIL_BROWSER_ARGS: undefined };
  const { out, err } = await h.run(['open', site.origin + site.add(counter)], { env });
  assert.match(out, /button "Press"/, err);
  for (const flag of awkward) assert.ok(relay.launches.at(-1).args.includes(flag), flag);
  assert.match(await h.text('click', await h.ref('button', 'Press')), /Pressed ✓/);
});

test('large requests and replies cross the pipes, and a file is written and replaced', async () => {
  const steps = JSON.stringify([{ command: 'eval', args: { script: `'${'é'.repeat(300_000)}'.length` } }]);
  const { out, err } = await h.run(['batch'], { input: steps });
  assert.match(out, /300000/, err);
  for (let time = 0; time < 2; time++) await h.text('screenshot', 'new földer\\shot.png');
  assert.deepEqual(readdirSync(join(h.folder, 'new földer')), ['shot.png']);
  assert.equal(readFileSync(join(h.folder, 'new földer/shot.png'), 'latin1').slice(0, 8), '\x89PNG\r\n\x1a\n');
});

test('a local page gets an address with its drive', async () => {
  writeFileSync(join(h.folder, 'a page.html'), counter);
  // The Chromium behind the stand-in has no drives, so only its complaint shows the address.
  const { out, err } = await h.run(['open', '.\\a page.html']);
  assert.ok((out + err).includes(`file:///${onDrive(h.folder)}/a%20page.html`), out + err);
});

test('closing a session ends its browser and removes its profile', async () => {
  await h.text('close');
  await eventually(() => assert.ok(relay.launches.at(-1).hasEnded));
  await eventually(() => assert.deepEqual(readdirSync(join(h.home, 'run/scratch')), []));
});

test('a browser dies with a daemon that is killed, and the next command starts another daemon', async () => {
  await h.text('open', 'about:blank', '--browser', 'chrome');
  const id = await daemonId();
  assert.equal((await h.run(['/f', '/pid', String(id)], { file: 'taskkill' })).status, 0);
  await eventually(() => assert.ok(relay.launches.at(-1).hasEnded));
  await h.fails('NO_TARGET', 'get', 'title');
  assert.ok(!existsSync(join(h.home, 'run/scratch')));
});

test('a missing browser, a batch file and a missing libcurl are explained', async () => {
  assert.match(await h.fails('BROWSER_NOT_FOUND', 'open', 'about:blank', '--browser', 'edge'), /winget install/);
  writeFileSync(join(h.folder, 'browser.bat'), '');
  await h.fails('BROWSER_NOT_FOUND', 'open', 'about:blank', '--browser', '.\\browser.bat');
  assert.match(await h.fails('PLATFORM_NOT_SUPPORTED', 'open', 'about:blank', '--webdriver', site.origin), /libcurl/);
});

test('--cdp attaches to a running browser', async (t) => {
  const browser = await startChromium();
  t.after(browser.stop);
  assert.match(await h.text('open', site.origin + site.add(counter), '--cdp', browser.port), /button "Press"/);
  await h.text('close');
});

test('the MCP server drives a browser, cancels a call, keeps to its folder, and takes its session along', async (t) => {
  mkdirSync(join(h.folder, 'allowed'));
  await t.test('while it runs', async (inner) => {
    const call = await connectMcp(inner, '--allow-folders', 'allowed');
    assert.match(await call('open', { url: site.origin + site.add('<h1>Grüße</h1>') }), /heading "Grüße"/);

    await assert.rejects(call('wait', { text: 'never', timeout: 50_000 }, { timeout: 500 }));
    assert.match(await call('snapshot', {}, { timeout: 10_000 }), /Grüße/);

    const outside = join(h.folder, 'écran 画面.xml');
    for (const url of [
      withBackslashes(outside),
      'allowed\\..\\écran 画面.xml',
      `file:///${onDrive(outside)}`,
      '\\\\localhost\\share\\page.html',
    ])
      assert.match(await call('open', { url }), /POLICY_DENIED/, url);
    assert.doesNotMatch(await call('act', { action: 'screenshot', path: 'allowed\\shot.png' }), /DENIED/);
    assert.ok(existsSync(join(h.folder, 'allowed/shot.png')));
  });
  await eventually(() => assert.ok(relay.launches.at(-1).hasEnded));
});

async function serve(t, env) {
  const server = h.start(['serve', '--port', '0'], env);
  const exited = once(server, 'exit');
  t.after(async () => {
    // Wine turns this into Ctrl+C.
    server.kill('SIGINT');
    assert.deepEqual(await exited, [0, null]);
  });
  const [line] = await once(createInterface(server.stdout), 'line');
  return new URL(/^listening on (\S+)$/.exec(line)[1]);
}

test('the HTTP server admits its own user, and others only with its token', async (t) => {
  const open = await serve(t);
  const request = 'GET /openapi.json HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n';
  const { out } = await h.run(['--send', request], { file: standIn, env: { STAND_IN_PORT: open.port } });
  assert.match(out, /^HTTP\/1.1 200/);
  // To Wine, this process is nobody's.
  assert.equal((await fetch(new URL('/openapi.json', open))).status, 403);
  assert.match(await h.fails('DAEMON_ERROR', 'serve', '--port', open.port), /Cannot listen on port/);

  const token = 'sixteen-letters-or-more';
  const guarded = new URL('/openapi.json', await serve(t, { HANDRAIL_TOKEN: token }));
  assert.equal((await fetch(guarded)).status, 401);
  assert.equal((await fetch(guarded, { headers: { authorization: `Bearer ${token}` } })).status, 200);
});

test('the daemon leaves when its folder is deleted', async () => {
  await h.fails('NO_TARGET', 'get', 'title');
  const id = await daemonId();
  rmSync(h.home, { recursive: true });
  await eventually(async () => {
    const { out } = await h.run(['process', 'get', 'processid'], { file: 'wmic' });
    assert.doesNotMatch(out.replaceAll('\0', ''), new RegExp(`\\b${id}\\b`));
  }, 10_000);
});
