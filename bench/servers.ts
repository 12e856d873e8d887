// The MCP servers themselves: how soon they are ready, their memory, their tool lists, and many clients at once.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { encode } from 'gpt-tokenizer';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { callerOf, type Connection, handrailEnvironment, mcpServers, run } from './tools';

const clients = 8;
const rounds = 25;

const pageCalls: Record<string, (url: string) => [string, object][]> = {
  handrail: (url) => [
    ['open', { url }],
    ['snapshot', { full: true }],
  ],
  'playwright-mcp': (url) => [
    ['browser_navigate', { url }],
    ['browser_snapshot', {}],
  ],
  'chrome-devtools-mcp': (url) => [
    ['navigate_page', { type: 'url', url }],
    ['take_snapshot', {}],
  ],
};

function residentMegabytes(pid: number): number {
  return Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;
}

async function readyTime(start: () => Promise<Connection>, runs: number): Promise<number> {
  const times: number[] = [];
  for (let at = 0; at <= runs; at++) {
    const began = performance.now();
    const { client } = await start();
    await client.listTools();
    if (at > 0) times.push(performance.now() - began);
    await client.close();
  }
  return times.sort((a, b) => a - b)[runs >> 1] ?? NaN;
}

/** Each client counts in a page of its own, so a reply that is lost, repeated or meant for another shows. */
async function crowd(program: string, env: NodeJS.ProcessEnv, origin: string): Promise<string> {
  const server = spawn(program, ['serve', '--port', '0'], { env, stdio: ['ignore', 'pipe', 'inherit'] });
  const [line] = (await once(createInterface(server.stdout), 'line')) as [string];
  const work = async (_: unknown, number: number): Promise<number> => {
    const client = new Client({ name: 'bench', version: '1' });
    await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', line.split(' ').at(-1))));
    const call = (name: string, args: object): Promise<string> =>
      callerOf(client)(name, { ...args, session: `client-${number}`, timeout: 50_000 }).catch(String);
    await call('open', { url: `${origin}/counter-tiny#${number}` });
    let right = 0;
    for (let round = 1; round <= rounds; round++) {
      const [clicked, echoed] = await Promise.all([
        call('act', { action: 'click', ref: 'button "Add one"' }),
        call('eval', { script: `location.hash + '-${round}'` }),
      ]);
      right += Number(clicked.includes(`Total: ${round}"`)) + Number(echoed === `"#${number}-${round}"`);
    }
    await client.close();
    return right;
  };
  try {
    const right = (await Promise.all(Array.from({ length: clients }, work))).reduce((sum, each) => sum + each);
    const calls = 2 * clients * rounds;
    return `${clients} clients at once over HTTP, each with a browser: ${calls - right} of ${calls} replies crossed or lost.`;
  } finally {
    server.kill();
  }
}

export async function reportServers(
  root: string,
  scratch: string,
  origin: string,
  runs: number,
  only?: string,
): Promise<void> {
  const program = join(root, 'build/bin/handrail');
  const env = { ...process.env, ...handrailEnvironment(scratch) };
  const daemonMegabytes = async (): Promise<number> => {
    const { data } = JSON.parse(await run(program, ['--json', 'daemon', 'status'], env)) as { data: { pid?: number } };
    return data.pid === undefined ? 0 : residentMegabytes(data.pid);
  };
  const columns = new Map<string, number[]>();
  try {
    for (const [name, start] of Object.entries(mcpServers(root, scratch))) {
      if (name !== 'handrail' && only !== undefined && name !== only) continue;
      const ready = await readyTime(start, runs);
      const { client, call, pid } = await start();
      const memory = async (): Promise<number> =>
        residentMegabytes(pid) + (name === 'handrail' ? await daemonMegabytes() : 0);
      const tokens = encode(JSON.stringify((await client.listTools()).tools)).length;
      const idle = await memory();
      for (const [tool, args] of pageCalls[name]?.(`${origin}/counter-3000`) ?? []) await call(tool, args);
      columns.set(name, [ready, idle, await memory(), tokens]);
      await client.close();
    }
    console.log(
      `\nMCP servers. Ratio: handrail over the best peer.\n\n| | ${[...columns.keys()].join(' | ')} | Ratio |`,
    );
    console.log(`|---|${'--:|'.repeat(columns.size + 1)}`);
    for (const [at, label] of [
      'Ready, ms',
      'Resident when ready, MB',
      'Resident after a page, MB',
      'Tool list, tokens',
    ].entries()) {
      const [ours = NaN, ...peers] = [...columns.values()].map((column) => column[at] ?? NaN);
      const figures = [ours, ...peers].map((figure) => figure.toFixed(figure < 100 ? 1 : 0));
      console.log(`| ${label} | ${figures.join(' | ')} | ${(ours / Math.min(...peers)).toFixed(3)} |`);
    }
    console.log(`\n${await crowd(program, env, origin)}`);
  } finally {
    await run(program, ['daemon', 'stop'], env);
  }
}
