// Runs the test plan on a real device. scripts/check-device starts it.
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { program } from '../web/support.js';
import { plan } from './plan.js';

const [deviceId = 'any', resourceId, text] = process.argv.slice(2);
const client = new Client({ name: 'check-device', version: '1' });
await client.connect(
  new StdioClientTransport({ command: program, args: ['mcp', '--tools', 'automobile'], env: process.env }),
);
try {
  for await (const [step, cursor] of plan(client, { deviceId, resourceId, text })) {
    console.log(`ok ${step}${cursor ? `: the green box should be on ${JSON.stringify(cursor)}` : ''}`);
    if (cursor && process.stdout.isTTY) await sleep(2000);
  }
} catch (error) {
  console.log(`failed: ${error.actual?.message ?? error.message}`);
  process.exitCode = 1;
} finally {
  await client.close();
}
