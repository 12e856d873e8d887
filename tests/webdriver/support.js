// Real WebDriver servers on loopback.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { request } from 'node:http';
import { networkInterfaces, tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before } from 'node:test';
import { eventually } from '../web/support.js';

// Below the ports that the system hands out.
let lastPort = 10_000 + (process.pid % 200) * 100;
export const freePort = () => (lastPort += 3);
export const statusAt = async (url) => (await (await fetch(`${url}/status`)).json()).value;

/** A server that ends together with its drivers and browsers, as a machine does. */
export function startMachine(program, args) {
  assert.deepEqual(Object.keys(networkInterfaces()), ['lo'], 'Run this through tests/isolated');
  const folder = mkdtempSync(join(tmpdir(), 'handrail-'));
  const env = { ...process.env, HOME: folder, TMPDIR: folder };
  const child = spawn(program, args.map(String), { env, stdio: 'ignore', detached: true });
  const exited = once(child, 'exit');
  return async () => {
    if (child.signalCode === null) process.kill(-child.pid, 'SIGKILL');
    await exited;
    await eventually(() => rmSync(folder, { recursive: true, force: true }));
  };
}

export function useChromedriver() {
  const port = freePort();
  const driver = { url: `http://127.0.0.1:${port}` };
  before(async () => {
    driver.kill = startMachine('chromedriver', [`--port=${port}`]);
    await eventually(() => statusAt(driver.url), 20_000);
  });
  after(() => driver.kill());
  return driver;
}

/** A handler that passes requests on to `url`. */
export const forwardingTo = (url) => (incoming, outgoing) =>
  incoming.pipe(
    request(
      url + incoming.url,
      {
        method: incoming.method,
        headers: { 'content-type': 'application/json', 'content-length': incoming.headers['content-length'] ?? 0 },
      },
      (reply) => reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
    ).on('error', () => outgoing.destroy()),
  );

/** Serves `count` pages under /shelf/, each linked to two more. Returns the first one's address. */
export function addShelf(site, count, onRequest = () => {}) {
  for (let number = 1; number <= count; number++) {
    const links = [1, 2 * number, 2 * number + 1].filter((other) => other <= count);
    site.routes.set(`/shelf/${number}`, (_, response) => {
      onRequest(number);
      response.setHeader('content-type', 'text/html');
      response.end(
        `<title>Shelf ${number}</title><main>${links.map((other) => `<a href="${other}">To ${other}</a>`).join(' ')}</main>`,
      );
    });
  }
  return `${site.origin}/shelf/1`;
}
