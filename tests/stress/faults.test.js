// Each fault is a prompt error that names its cause, touches no other session, and lets the next command work.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, readdirSync, readlinkSync, statSync } from 'node:fs';
import { connect } from 'node:net';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { alone, browsersOf, eventually, mainBrowserOf, program, useHandrail } from '../web/support.js';

const { h, site, open } = useHandrail();

/** Runs `fault` beside another session, whose ref must still work afterwards. Gives it the first session's processes. */
async function besideAnother(fault) {
  await h.text('close', '--session', 'other');
  await open('<p>Mine</p>');
  const mine = /--user-data-dir=[^\0 ]+/.exec(browsersOf(h)[0].line)[0];
  const other = await open(`<button onclick="this.after('Pressed')">Other</button>`, '--session', 'other');
  await fault(() => browsersOf(h).filter(({ line }) => line.includes(mine)));
  assert.match(await h.text('click', /e\d+/.exec(other)[0], '--session', 'other'), /Pressed/);
  assert.match(await open('<p>Back</p>'), /Back/);
}

test('a page that is stuck in a loop', () =>
  besideAnother(async () => {
    await open('<button onclick="for (;;);">Freeze</button>');
    assert.match(await h.fails('TIMEOUT', 'click', 'button', '--timeout', '1000'), /may have landed/);
    const stuck = h.fails('TIMEOUT', 'snapshot');
    assert.match(await Promise.race([stuck, h.text('snapshot', '--session', 'other')]), /Other/);
    assert.match(await stuck, /does not respond/);
  }));

test('a crashed tab, and a killed browser', () =>
  besideAnother(async (processes) => {
    for (const { id, line } of processes()) if (line.includes('--type=renderer')) process.kill(id, 'SIGKILL');
    assert.match(await eventually(() => h.fails('TARGET_GONE', 'snapshot')), /crashed/);
    assert.match(await h.text('reload'), /Mine/);
    const { id, line } = processes().find((each) => !each.line.includes('--type='));
    const socket = readlinkSync(join(/--user-data-dir=([^\0 ]+)/.exec(line)[1], 'SingletonSocket'));
    process.kill(id, 'SIGKILL');
    assert.match(await h.fails('TARGET_GONE', 'snapshot'), /browser has ended/);
    await open('<p>Again</p>');
    assert.ok(!existsSync(dirname(socket)));
  }));

test('a browser that is stopped', () =>
  besideAnother(async (processes) => {
    process.kill(processes().find(({ line }) => !line.includes('--type=')).id, 'SIGSTOP');
    assert.match(await h.fails('TIMEOUT', 'snapshot', '--timeout', '500'), /does not respond/);
    assert.match(await h.fails('TIMEOUT', 'open', 'about:blank', '--timeout', '7000'), /browser is frozen/);
  }));

test('clients that hang up, say nothing, talk nonsense or never read', (t) =>
  besideAnother(async () => {
    const dial = (text) => {
      const socket = connect(join(h.home, 'run/daemon.sock')).on('error', () => {});
      t.after(() => socket.destroy());
      return (socket.write(text), socket);
    };
    const request = (command, args) => `${JSON.stringify({ command, args, session: 'default', environment: {} })}\n`;
    const waiting = spawn(program, ['eval', 'window.began = new Promise(() => {})', '--timeout', '60000'], {
      env: h.env,
    });
    await eventually(async () => assert.match(await h.fails('TIMEOUT', 'wait', '1', '--timeout', '200'), /busy/));
    waiting.kill('SIGKILL');
    assert.equal(await h.eval('!!window.began'), true);
    for (const text of ['', '{"command":', 'nonsense\n', '[]\n']) dial(text);
    dial(request('eval', { script: '(window.asked = true, "x".repeat(2e7))' }));
    await eventually(async () => assert.equal(await h.eval('!!window.asked'), true));

    const crowd = Array.from({ length: 210 }, () => dial(''));
    await Promise.all(crowd.map((socket) => once(socket, 'connect')));
    const refused = await h.run(['sessions']);
    // On a slow machine the silent ones have been dropped by now.
    assert.match(refused.err + refused.out, /200 clients|default/);
    for (const socket of crowd) socket.destroy();
    await eventually(() => h.text('sessions'));
  }));

test('a full disk', (t) => {
  const own = alone(t);
  const script = `
    mkdir home out && mount -t tmpfs -o size=200m none home && mount -t tmpfs -o size=1m none out
    trap '"$0" daemon stop >/dev/null' EXIT
    fill() { cat /dev/zero >"$1/ballast" 2>/dev/null; }
    fill home; "$0" open about:blank; rm home/ballast; "$0" open about:blank
    printf '\\211PNG earlier\\n' >out/a.png; fill out; "$0" screenshot out/a.png; cat out/a.png; ls out
    "$0" snapshot >/dev/full; echo status $?
    rm out/ballast; "$0" screenshot out/a.png`;
  const said = execFileSync('unshare', ['--map-root-user', '--mount', 'sh', '-c', `exec 2>&1;${script}`, program], {
    cwd: own.folder,
    env: own.env,
    encoding: 'utf8',
  });
  const full = 'No space left on device\nFree some space.*\n';
  assert.match(said, new RegExp(`^FILE_ERROR.*${full}page [^]*a.png: ${full}.PNG earlier\na.png\nballast\n`));
  assert.match(said, /could not be written: No space.*\nstatus 1\n.*out\/a.png/);
});

test('an idle session expires with its browser, and says so', async (t) => {
  const own = alone(t, { HANDRAIL_IDLE_SECONDS: '2' });
  const shown = await own.text('open', site.origin + site.add('<button>Go</button>'));
  await own.text('wait', '3000');
  await eventually(async () => assert.deepEqual([await own.data('sessions'), browsersOf(own)], [[], []]), 20_000);
  assert.match(await own.fails('NO_TARGET', 'click', 'e1'), /closed after 2 s without a command/);
  assert.notEqual(await own.text('open', site.origin + site.add('<button>Go</button>')), shown);
  const env = { HANDRAIL_IDLE_SECONDS: 'soon', HANDRAIL_HOME: join(own.folder, 'another') };
  assert.match((await own.run(['wait', '1'], { env })).err, /IDLE_SECONDS is "soon"/);
});

test('the home and all in it are private, even if it was made for everyone', async (t) => {
  const own = alone(t);
  mkdirSync(own.home);
  chmodSync(own.home, 0o777);
  await own.text('open', 'about:blank');
  await own.text('screenshot');
  for (const name of ['.', ...readdirSync(own.home)])
    assert.equal(statSync(join(own.home, name)).mode & 0o077, 0, name);
});

test('an idle session with unsaved work is kept', async (t) => {
  const own = alone(t, { HANDRAIL_IDLE_SECONDS: '1' });
  const page = site.origin + site.add('<input oninput="onbeforeunload = (event) => event.preventDefault()">');
  await own.text('open', page);
  await own.text('type', 'textbox', 'draft');
  await own.text('open', page, '--session', 'clean');
  const names = async () => (await own.data('sessions')).map(({ name }) => name);
  await eventually(async () => assert.deepEqual(await names(), ['default']), 20_000);
  assert.equal((await own.data('get', 'textbox', 'value')).value, 'draft');
});

test('a click during which the browser is killed is no success', async (t) => {
  const own = alone(t);
  const kill = site.add(() => process.kill(mainBrowserOf(own).id, 'SIGKILL'));
  await own.text('open', site.origin + site.add(`<button onclick="fetch('${kill}')">Go</button>`));
  await own.fails('TARGET_GONE', 'click', 'button');
});
