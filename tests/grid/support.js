// A Selenium Grid on loopback: a hub and two nodes of two slots each.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { eventually, root } from '../web/support.js';
import { freePort, startMachine, statusAt } from '../webdriver/support.js';

export class Grid {
  static idleSeconds = 10;
  port = freePort();
  url = `http://127.0.0.1:${this.port}`;
  nodes = [];

  async start() {
    const script = join(root, 'tests/grid/grid');
    this.killHub = startMachine(script, ['hub', this.port]);
    this.nodes = [freePort(), freePort()].map((port) => {
      const flags = ['--session-timeout', Grid.idleSeconds, '--register-cycle', 1];
      const stop = startMachine(script, ['node', this.port, port, 2, ...flags]);
      const node = { url: `http://127.0.0.1:${port}`, isKilled: false };
      node.kill = () => {
        node.isKilled = true;
        return stop();
      };
      return node;
    });
    await eventually(async () => assert.equal((await statusAt(this.url)).nodes.length, 2), 90_000);
  }

  /** How many browsers each node has, by the node's own account. It fails if a node that should be up does not answer. */
  async load() {
    const count = async ({ url }) => (await statusAt(url)).node.slots.filter(({ session }) => session).length;
    return Promise.all(this.nodes.map((node) => (node.isKilled ? 0 : count(node))));
  }

  inUse = async () => (await this.load()).reduce((sum, count) => sum + count);
  emptied = () => eventually(async () => assert.equal(await this.inUse(), 0), 8000);
  stop = () => Promise.all([this.killHub(), ...this.nodes.map((node) => node.kill())]);
}
