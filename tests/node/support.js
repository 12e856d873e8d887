// The package in a process of its own, since its calls block, and the tests' servers must go on answering.
import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { after } from 'node:test';
import { root } from '../web/support.js';

export { AriaRole, TraversalOrder } from '../../node/dist/module.mjs';

// One that a failed test has left would keep the run from ending.
const children = [];
after(() => children.forEach((child) => child.kill()));

export class Script {
  /** The methods of the tree that is kept as `tree`. */
  tree = new Proxy(
    {},
    {
      get:
        (_, name) =>
        (...args) =>
          this.run(({ tree }, name, args) => tree[name](...args), name, args),
    },
  );

  constructor(env) {
    const options = { env, execArgv: ['--no-warnings', '--expose-gc'], serialization: 'advanced' };
    this.child = fork(join(root, 'tests/node/script.js'), options);
    children.push(this.child);
    this.exited = once(this.child, 'exit');
  }

  /** `work` must use nothing but its arguments. */
  async run(work, ...args) {
    this.child.send([String(work), args]);
    const [reply] = await Promise.race([once(this.child, 'message'), this.exited]);
    assert.ok(reply instanceof Object, 'the script has ended');
    if (reply.error) throw Object.assign(new Error(), reply.error);
    return reply.value;
  }

  async stop() {
    this.child.disconnect();
    assert.deepEqual(await this.exited, [0, null]);
  }
}

export const flat = (node) => [node, ...node.children.flatMap(flat)];

export const fails = (call, code, message = /./) =>
  assert.rejects(call, { isError: true, code, message, suggestion: /\w/ });
