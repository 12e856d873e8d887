// The desktop that `launch` starts for a session. The witness is the process table.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { overStdio } from '../serve/support.js';
import { eventually } from '../web/support.js';
import { useDesktop, withoutDisplay } from './support.js';

const user = useDesktop();

function environmentOf(pid) {
  try {
    const entries = readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0');
    return Object.fromEntries(entries.map((entry) => entry.split(/=(.*)/s)));
  } catch {
    return {};
  }
}

/** The processes of the desktop that has this environment. */
const processesOf = ({ XAUTHORITY }) =>
  readdirSync('/proc').filter((pid) => /^\d+$/.test(pid) && environmentOf(pid).XAUTHORITY === XAUTHORITY);

async function launch(h, ...options) {
  assert.match(await h.text('launch', 'gtk3-widget-factory', ...options), /- window/);
  const apps = await h.data('apps', ...options.filter((option) => option !== '--private'));
  assert.equal(apps.length, 1);
  return environmentOf(apps[0].pid);
}

function headless(t) {
  const h = withoutDisplay();
  t.after(() => h.dispose());
  return h;
}

async function assertEnded(desktop) {
  await eventually(() => assert.deepEqual(processesOf(desktop), []));
  await eventually(() => assert.ok(!existsSync(dirname(desktop.XAUTHORITY))));
}

test('with no display, launch starts a desktop that takes keys and no stranger, and close ends it all', async (t) => {
  const h = headless(t);
  assert.match(await h.fails('PLATFORM_NOT_SUPPORTED', 'apps'), /`launch` starts a private desktop/);
  const desktop = await launch(h);
  assert.ok(processesOf(desktop).length >= 5);
  assert.match(await h.text('press', 'Tab'), /focus is on/);
  const connect = (XAUTHORITY) =>
    spawnSync('xdotool', ['getactivewindow'], { env: { ...h.env, DISPLAY: desktop.DISPLAY, XAUTHORITY } }).status;
  assert.equal(connect(desktop.XAUTHORITY), 0);
  assert.notEqual(connect('/dev/null'), 0);
  assert.equal(await h.text('close'), 'closed the session default');
  await assertEnded(desktop);
});

test('it outlasts an idle session, and ends with a daemon that is killed', async (t) => {
  const h = headless(t);
  h.env.HANDRAIL_IDLE_SECONDS = '1';
  const desktop = await launch(h);
  await sleep(2500);
  assert.match(await h.text('snapshot'), /- window/);
  process.kill((await h.data('daemon', 'status')).pid, 'SIGKILL');
  await assertEnded(desktop);
});

test("--private leaves the user's desktop and its applications alone", async (t) => {
  const app = await user.start(t, 'GTK 3');
  await user.h.text('snapshot', '--app', app.name, '--session', 'own');
  const desktop = await launch(user.h, '--private', '--session', 'own');
  assert.notEqual(desktop.DISPLAY, user.h.env.DISPLAY);
  assert.doesNotMatch(await user.h.text('apps'), /widget-factory/);
  await user.h.text('close', '--session', 'own');
  await assertEnded(desktop);
  assert.ok(app.isAlive());
});

test('an MCP client with no display gets one too, and is told so', async (t) => {
  const h = withoutDisplay();
  const mcp = await overStdio(t, h, '--allow-desktop');
  t.after(() => h.dispose());
  assert.match(await mcp.text('open', { app: 'gtk3-widget-factory' }), /radio "Page 1"[^]*a private desktop/);
});

test('the programs that it lacks are named, with their packages', async (t) => {
  const h = headless(t);
  const { err } = await h.run(['launch', '/usr/bin/gtk3-widget-factory'], { env: { PATH: '/nowhere' } });
  assert.match(err, /^PLATFORM_NOT_SUPPORTED.*Xvfb, dbus-daemon, openbox\n.*apt-get install xvfb dbus openbox/);
  assert.match((await h.run(['doctor'], { env: { PATH: '/nowhere' } })).out, /apt-get install xvfb dbus openbox/);
});
