// handrail and its peers behind one interface. Each is driven as its users drive it: the two command-line tools by a
// process per call, the two MCP servers by the official client over a connection that is already open.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { spawn } from 'node:child_process';
import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export interface Tool {
  name: string;
  open(url: string): Promise<unknown>;
  evaluate(expression: string): Promise<string>;
  fullSnapshot(): Promise<string>;
  /** Clicks, and returns the text from which an agent learns the outcome. */
  step(ref: string): Promise<string>;
  refIn(line: string): string | undefined;
  close(): Promise<unknown>;
}

export function run(program: string, args: string[], env: NodeJS.ProcessEnv = process.env): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { env, stdio: ['ignore', 'pipe', 'inherit'] });
    const chunks: Buffer[] = [];
    child.stdout.on('data', (chunk: Buffer) => chunks.push(chunk));
    child.on('error', reject);
    child.on('close', (status) => {
      if (status === 0) resolve(Buffer.concat(chunks).toString());
      else reject(new Error(`${program} ${args[0] ?? ''} ended with status ${String(status)}`));
    });
  });
}

/** One launcher for every tool, which keeps the browser on loopback. */
export function quietChromium(scratch: string, ...more: string[]): string {
  const path = join(scratch, ['chromium', ...more].join(''));
  const flags = [
    ...more,
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    '--disable-background-networking',
    '--disable-component-update',
    '--component-updater=url-source=about:blank',
    "'--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1'",
  ];
  writeFileSync(path, `#!/bin/sh\nexec chromium "$@" ${flags.join(' ')}\n`, { mode: 0o755 });
  return path;
}

export interface Connection {
  call: (name: string, args: object) => Promise<string>;
  client: Client;
  pid: number;
}

export async function connect(
  command: string,
  args: string[],
  scratch: string,
  more: object = {},
): Promise<Connection> {
  const client = new Client({ name: 'bench', version: '1' });
  const env = {
    PATH: process.env.PATH ?? '',
    HOME: scratch,
    CI: '1',
    CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: '1',
    CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1',
    ...more,
  };
  const transport = new StdioClientTransport({ command, args, env, cwd: scratch, stderr: 'ignore' });
  await client.connect(transport);
  return { call: callerOf(client), client, pid: transport.pid ?? 0 };
}

export function callerOf(client: Client): Connection['call'] {
  return async (name, parameters) => {
    const result = await client.callTool({ name, arguments: { ...parameters } });
    const text = (result.content as { text?: string }[]).map((part) => part.text ?? '').join('\n');
    if (result.isError) throw new Error(`${name}: ${text}`);
    return text;
  };
}

export const handrailEnvironment = (scratch: string): Record<string, string> => ({
  HANDRAIL_HOME: join(scratch, 'handrail'),
  HANDRAIL_BROWSER: quietChromium(scratch),
});

export function mcpServers(root: string, scratch: string) {
  const browser = quietChromium(scratch);
  const peer = (name: string, args: string[]) => () =>
    connect(
      process.execPath,
      [join(root, 'bench/node_modules/.bin', name), '--headless', '--isolated', ...args],
      scratch,
    );
  const env = handrailEnvironment(scratch);
  return {
    handrail: () => connect(join(root, 'build/bin/handrail'), ['mcp'], scratch, env),
    'playwright-mcp': peer('playwright-mcp', [
      '--executable-path',
      browser,
      '--viewport-size',
      '1280x720',
      '--snapshot-mode',
      'none',
    ]),
    'chrome-devtools-mcp': peer('chrome-devtools-mcp', [
      '--executablePath',
      browser,
      '--viewport',
      '1280x720',
      '--no-usage-statistics',
      '--no-performance-crux',
      '--no-page-id-routing',
    ]),
  };
}

export function starters(root: string, scratch: string) {
  const browser = quietChromium(scratch);
  const modules = join(root, 'bench/node_modules');

  const handrail = (): Promise<Tool> => {
    const env = { ...process.env, ...handrailEnvironment(scratch) };
    const call = (...args: string[]): Promise<string> => run(join(root, 'build/bin/handrail'), args, env);
    return Promise.resolve({
      name: 'handrail',
      open: (url) => call('open', url),
      evaluate: (expression) => call('eval', expression),
      fullSnapshot: () => call('snapshot', '--full'),
      step: (ref) => call('click', ref),
      refIn: (line) => /\[(e\d+)\]/.exec(line)?.[1],
      close: () => call('daemon', 'stop'),
    });
  };

  const agentBrowser = (): Promise<Tool> => {
    // Its own program, without the Node launcher in front of it.
    const program = join(modules, `agent-browser/bin/agent-browser-${process.platform}-${process.arch}`);
    chmodSync(program, 0o755);
    const env = { ...process.env, HOME: scratch, AGENT_BROWSER_EXECUTABLE_PATH: browser, DO_NOT_TRACK: '1' };
    const call = (...args: string[]): Promise<string> => run(program, args, env);
    return Promise.resolve({
      name: 'agent-browser',
      open: (url) => call('open', url),
      evaluate: (expression) => call('eval', expression),
      fullSnapshot: () => call('snapshot'),
      step: async (ref) => (await call('click', `@${ref}`)) + (await call('snapshot')),
      refIn: (line) => /ref=(\w+)/.exec(line)?.[1],
      close: () => call('close'),
    });
  };

  const playwright = async (): Promise<Tool> => {
    const { call, client } = await mcpServers(root, scratch)['playwright-mcp']();
    return {
      name: 'playwright-mcp',
      open: (url) => call('browser_navigate', { url }),
      evaluate: (expression) => call('browser_evaluate', { function: `() => (${expression})` }),
      fullSnapshot: () => call('browser_snapshot', {}),
      step: async (target) => (await call('browser_click', { target })) + (await call('browser_snapshot', {})),
      refIn: (line) => /ref=(\w+)/.exec(line)?.[1],
      close: () => client.close(),
    };
  };

  const devtools = async (): Promise<Tool> => {
    const { call, client } = await mcpServers(root, scratch)['chrome-devtools-mcp']();
    return {
      name: 'chrome-devtools-mcp',
      open: (url) => call('navigate_page', { type: 'url', url }),
      evaluate: (expression) => call('evaluate_script', { function: `() => (${expression})` }),
      fullSnapshot: () => call('take_snapshot', {}),
      step: (uid) => call('click', { uid, includeSnapshot: true }),
      refIn: (line) => /uid=(\w+)/.exec(line)?.[1],
      close: () => client.close(),
    };
  };

  return { handrail, 'agent-browser': agentBrowser, 'playwright-mcp': playwright, 'chrome-devtools-mcp': devtools };
}
