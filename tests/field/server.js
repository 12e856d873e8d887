// Runs an application's server for a file of jobs, on a network that has only loopback.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { networkInterfaces, tmpdir } from 'node:os';
import { join } from 'node:path';
import { after } from 'node:test';
import { eventually, Handrail, root } from '../web/support.js';

export const installed = (path) => join(root, 'build/field', path);

/** The applications would otherwise look for updates and news. */
export const assertIsolated = () =>
  assert.deepEqual(Object.keys(networkInterfaces()), ['lo'], 'Run this through tests/isolated');

class Server {
  folder = mkdtempSync(join(tmpdir(), 'handrail-field-'));
  env = { PATH: process.env.PATH, HOME: this.folder, LC_ALL: 'C.UTF-8' };

  constructor(port) {
    this.port = port;
    this.url = `http://127.0.0.1:${port}`;
  }

  /** Runs a program to its end, and gives its output. */
  exec(file, ...args) {
    return execFileSync(file, args, { cwd: this.folder, env: this.env, encoding: 'utf8', stdio: 'pipe' });
  }

  /** Starts the server, and returns once it answers. */
  async start(file, ...args) {
    const log = join(this.folder, 'server.log');
    const output = openSync(log, 'w');
    this.child = spawn(file, args, { cwd: this.folder, env: this.env, stdio: ['ignore', output, output] });
    this.exited = once(this.child, 'exit');
    await eventually(() => fetch(this.url), 60_000).catch(() => assert.fail(readFileSync(log, 'utf8')));
  }

  async stop() {
    this.child?.kill();
    await this.exited;
    await eventually(() => rmSync(this.folder, { recursive: true, force: true }));
  }
}

/** The program and a server's folder, for one file of jobs. The file starts the server. */
export function useServer(port) {
  assertIsolated();
  const [h, server] = [new Handrail(), new Server(port)];
  after(() => Promise.all([h.dispose(), server.stop()]));
  return { h, server };
}
