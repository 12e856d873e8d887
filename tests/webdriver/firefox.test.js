import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { hardCases } from '../cases.js';
import { contract, startPage } from '../contract.js';
import { eventually, useHandrail } from '../web/support.js';
import { browserTests } from './browser.js';

const { h, site } = useHandrail();
const options = () => ['--browser', 'firefox'];

contract('Firefox', h, () => startPage(h, ...options()));
describe('hard cases', () => hardCases(h, site, options));
describe('the browser', () => browserTests(h, site, options));

describe('its processes', () => {
  const isOurs = (id) => {
    try {
      return readFileSync(`/proc/${id}/environ`, 'utf8').includes(`TMPDIR=${h.home}`);
    } catch {
      return false;
    }
  };
  const running = () => readdirSync('/proc').filter(isOurs);

  it('end with the session, and with a daemon that is killed', async () => {
    await h.text('open', 'about:blank', ...options());
    await h.text('close');
    await eventually(() => assert.deepEqual(running(), []));
    assert.deepEqual(readdirSync(`${h.home}/run/scratch`), []);
    await h.text('open', 'about:blank', ...options());
    assert.ok(running().length > 1);
    process.kill((await h.data('daemon', 'status')).pid, 'SIGKILL');
    await eventually(() => assert.deepEqual(running(), []));
  });
});
