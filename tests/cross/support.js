// The Windows program under Wine. Run these tests through tests/cross/session.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, copyFileSync, mkdirSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Handrail, loopbackOnly, root } from '../web/support.js';

assert.ok(process.env.WINEPREFIX, 'run this through tests/cross/session');
export const program = join(root, 'build/cross/windows/bin/handrail.exe');
export const standIn = join(root, 'build/cross/windows/bin/stand-in.exe');

/** Wine's drive Z: is the whole file system. */
export const onDrive = (path) => `Z:${path}`;
export const withBackslashes = (path) => onDrive(path).replaceAll('/', '\\');

export class WindowsHandrail extends Handrail {
  constructor(env = {}) {
    super(env);
    this.home = join(this.folder, 'hömé 家');
    this.env.HANDRAIL_HOME = withBackslashes(this.home);
  }

  // Wine hands its own standard error to every process that it starts, so a pipe for that would never end.
  async run(args, { input = '', env = {}, file = program } = {}) {
    const log = join(this.folder, `error-${randomUUID()}`);
    const descriptor = openSync(log, 'w');
    const options = { env: { ...this.env, ...env }, cwd: this.folder, timeout: 30_000 };
    const child = spawn('wine', [file, ...args], { ...options, stdio: ['pipe', 'pipe', descriptor] });
    closeSync(descriptor);
    child.stdin.on('error', () => {}).end(input);
    const [chunks, [status]] = await Promise.all([child.stdout.toArray(), once(child, 'exit')]);
    return { status, out: Buffer.concat(chunks).toString(), err: readFileSync(log, 'utf8') };
  }

  start(args, env = {}) {
    return spawn('wine', [program, ...args], {
      env: { ...this.env, ...env },
      cwd: this.folder,
      stdio: ['ignore', 'pipe', 'ignore'],
    });
  }
}

/** Puts the stand-in where Chrome's installer puts it. */
export function installChrome() {
  const folder = join(process.env.WINEPREFIX, 'drive_c/Program Files/Google/Chrome/Application');
  mkdirSync(folder, { recursive: true });
  copyFileSync(standIn, join(folder, 'chrome.exe'));
}

/** Gives each stand-in that calls a real Chromium. `launches` has their arguments, and whether they have ended. */
export async function startRelay() {
  const launches = [];
  const endings = [];
  const server = createServer({ noDelay: true }, async (socket) => {
    socket.on('error', () => {});
    let received = Buffer.alloc(0);
    while (!received.includes(0)) {
      await once(socket, 'readable');
      received = Buffer.concat([received, socket.read() ?? Buffer.alloc(0)]);
    }
    const end = received.indexOf(0);
    const launch = { args: received.toString('latin1', 0, end).trimEnd().split('\n'), hasEnded: false };
    launches.push(launch);

    const profile = mkdtempSync(join(tmpdir(), 'handrail-chromium-'));
    const portable = launch.args.filter((flag) => !flag.startsWith('--user-data-dir='));
    const flags = [...portable, `--user-data-dir=${profile}`, '--no-sandbox', loopbackOnly];
    const browser = spawn('chromium', flags, { cwd: profile, stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'] });
    const [input, output] = browser.stdio.slice(3).map((pipe) => pipe.on('error', () => {}));
    input.write(received.subarray(end + 1));
    socket.pipe(input);
    output.pipe(socket);
    socket.on('close', () => {
      launch.hasEnded = true;
      input.destroy();
      output.resume();
    });
    endings.push(once(browser, 'exit').then(() => rmSync(profile, { recursive: true, force: true, maxRetries: 10 })));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => Promise.all([once(server.close(), 'close'), ...endings]);
  return { launches, env: { STAND_IN_PORT: String(server.address().port) }, stop };
}
