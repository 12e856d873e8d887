// A hub and two nodes of two slots each. The last test takes a node away.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, it } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { hardCases } from '../cases.js';
import { contract, startPage } from '../contract.js';
import { overStdio } from '../serve/support.js';
import { eventually, program, useHandrail } from '../web/support.js';
import { addShelf } from '../webdriver/support.js';
import { Grid } from './support.js';

const { h, site } = useHandrail();
const grid = new Grid();
before(() => grid.start());
after(() => grid.stop());
const options = () => ['--webdriver', grid.url];
const openIn = (name, ...more) =>
  h.text('open', site.origin + site.add(`<h1>${name}</h1>`), '--session', name, ...options(), ...more);

contract('the Grid', h, () => startPage(h, ...options()));
describe('hard cases', () => hardCases(h, site, options));

describe('sessions', () => {
  it('carries a file to the node', async () => {
    writeFileSync(join(h.folder, 'résumé.txt'), 'words');
    await h.text('open', site.origin + site.add('<input type="file" id="paper" aria-label="Paper">'), ...options());
    await h.text('upload', '"Paper"', 'résumé.txt');
    assert.deepEqual(await h.eval('[paper.files[0].name, await paper.files[0].text()]'), ['résumé.txt', 'words']);
    await h.text('close');
    await grid.emptied();
  });

  it('run side by side, wait in the queue, stay alive, and are all given back', async () => {
    await Promise.all([openIn('a'), openIn('b')]);
    const idle = sleep(1000 * (Grid.idleSeconds + 12));
    await Promise.all([openIn('c'), openIn('d', '--browser', 'firefox')]);
    assert.match(
      await h.text('grid', grid.url),
      /: 4 of 4 slots in use, 0 waiting\n- node .* is up: 2 of 2 in use, for chrome, firefox/,
    );
    assert.match(await h.fails('TIMEOUT', 'open', 'about:blank', ...options(), '--timeout', '1500'), /is full: 4 of 4/);
    const waiting = openIn('e');
    await eventually(async () => assert.equal((await h.data('grid', grid.url)).queued, 2));
    // The request that gave up comes first, and must pass its slot on.
    await h.text('close', '--session', 'c');
    assert.match(await waiting, /heading "e"/);
    await idle;
    for (const name of ['a', 'b', 'd'])
      assert.match(await h.text('snapshot', '--session', name), new RegExp(`heading "${name}"`));
    assert.match(
      await h.fails(
        'BROWSER_NOT_FOUND',
        'open',
        'about:blank',
        ...options(),
        '--browser',
        'safari',
        '--timeout',
        '1000',
      ),
      /It has chrome, firefox/,
    );
    process.kill((await h.data('daemon', 'status')).pid, 'SIGTERM');
    await grid.emptied();
  });

  it("are selenium-ai-agent's, by SELENIUM_GRID_URL, and end with its server", async (t) => {
    const mcp = await overStdio(t, { ...h, env: { ...h.env, SELENIUM_GRID_URL: grid.url } }, '--tools', 'selenium');
    await mcp.text('navigate_to', { url: site.origin + site.add('<h1>Hello</h1>') });
    assert.equal(await mcp.text('session_create', {}), 'Session created: grid-1');
    assert.equal(await grid.inUse(), 2);
    // The hub may count an ended session until its next health check.
    const status = /^Grid Status: READY\nMessage: .*\nCapacity: 2\/4 slots used \(2 available\)/;
    await eventually(async () => assert.match(await mcp.text('grid_status'), status), 30_000);
    process.kill(mcp.transport.pid, 'SIGKILL');
    await grid.emptied();
  });
});

describe('exploration', () => {
  let onRequest = () => {};
  const start = () => addShelf(site, 40, (number) => onRequest(number));
  const explore = () => ['explore', start(), '--parallel', '4', '--output', 'map.json', ...options()];

  it('gives its sessions back when it is interrupted, and has saved its map', async () => {
    const child = spawn(program, explore(), { env: h.env, cwd: h.folder, stdio: 'ignore' });
    onRequest = (number) => number === 6 && child.kill('SIGINT');
    await once(child, 'exit');
    await eventually(() => h.text('wait', '1', '--timeout', '100'), 15_000);
    await grid.emptied();
    const map = JSON.parse(readFileSync(join(h.folder, 'map.json'), 'utf8'));
    assert.ok(!map.complete && map.pages.length > 0 && map.pending.length > 0);
  });

  it('loses no page with a node, and a session on that node is told', async () => {
    await openIn('doomed');
    const node = grid.nodes[(await grid.load()).indexOf(1)];

    const killing = eventually(async () => assert.equal(await grid.inUse(), 4), 30_000);
    let isDue = false;
    void killing.then(() => (isDue = true));
    onRequest = () => isDue && node.kill() && (onRequest = () => {});
    const map = await h.data(...explore(), '--resume');
    assert.deepEqual([map.pages.length, map.failed, map.complete], [40, [], true]);
    assert.ok(map.events[0].browsers_lost > 0);
    assert.match(
      await h.fails('TARGET_GONE', 'snapshot', '--session', 'doomed'),
      /The Grid at .* has lost this session/,
    );
    await grid.emptied();
    assert.match(await h.text('open', start(), '--session', 'doomed', '--timeout', '40000'), /Shelf 1/);
    assert.equal(await grid.inUse(), 1);
    await h.text('close', '--session', 'doomed');
  });
});
