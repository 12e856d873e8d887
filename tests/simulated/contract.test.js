// The contract of every backend, on simulations of Windows and macOS.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { describe } from 'node:test';
import { contract } from '../contract.js';
import { Handrail, program, Witness } from '../web/support.js';

const file = join(dirname(program), 'handrail_simulated');

class Simulated extends Handrail {
  run(args, options = {}) {
    return super.run(args, { file, ...options });
  }
}

async function startForm(h) {
  const app = new Witness();
  const server = createServer((socket) => createInterface(socket).on('line', (line) => app.lines.push(line)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  h.env.SIMULATED_WITNESS = String(server.address().port);
  app.stop = () => h.dispose().finally(() => server.close());
  await h.text('launch', 'form');
  return app;
}

describe('simulated systems', { concurrency: true }, () => {
  for (const system of ['windows', 'macos']) {
    const h = new Simulated({ SIMULATED_SYSTEM: system });
    describe(system, { concurrency: false }, () => contract('the contract', h, () => startForm(h)));
  }
});
