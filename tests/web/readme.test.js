import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { root, useHandrail } from './support.js';

const { h } = useHandrail();

test("the README's session runs as printed", async () => {
  cpSync(join(root, 'examples'), join(h.folder, 'examples'), { recursive: true });
  const [, ...steps] = /```console\n([^]*?)```/
    .exec(readFileSync(join(root, 'README.md'), 'utf8'))[1]
    .split('$ handrail ');
  assert.ok(steps.length > 3);
  for (const step of steps) {
    const [command, ...reply] = step.trimEnd().split('\n');
    assert.equal((await h.text(...command.split(' '))).replace(h.folder, '/…'), reply.join('\n'));
  }
});
