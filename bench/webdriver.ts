// Snapshots through chromedriver beside selenium-ai-agent's, and an exploration on a Grid that loses a node.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { basename, join } from 'node:path';
import { createInterface } from 'node:readline';
import { median } from './median';
import { snapshotPages } from './pages';
import { connect, type Connection, handrailEnvironment, quietChromium, run } from './tools';

async function startChromedriver(): Promise<{ url: string; stop: () => Promise<unknown> }> {
  const child = spawn('chromedriver', ['--port=0'], { stdio: ['ignore', 'pipe', 'ignore'] });
  const exited = once(child, 'exit');
  for await (const line of createInterface(child.stdout)) {
    const port = /successfully on port (\d+)/.exec(line)?.[1];
    if (port) return { url: `http://127.0.0.1:${port}`, stop: () => (child.kill(), exited) };
  }
  throw new Error('chromedriver did not start');
}

// Both servers get the very same calls.
async function measure({ call, client }: Connection, origin: string, runs: number): Promise<number[]> {
  const times: number[] = [];
  try {
    for (const page of snapshotPages) {
      await call('navigate_to', { url: origin + page });
      const replace = (run: number): Promise<string> =>
        call('execute_javascript', {
          script: `document.body.innerHTML = '<h1>Edition${run}</h1>' + (window.original ??= document.body.innerHTML);
                   return document.body.offsetHeight`,
        });
      const capture = async (run: number): Promise<void> => {
        if (!(await call('capture_page', {})).includes(`Edition${run}`)) throw new Error(`${page} was stale`);
      };
      times.push(await median(runs, capture, replace));
    }
  } finally {
    await call('close_browser', {});
    await client.close();
  }
  return times;
}

export async function reportWebDriver(root: string, scratch: string, origin: string, runs: number): Promise<void> {
  // The peer ignores its own --headless.
  const browser = quietChromium(scratch, '--headless');
  const program = join(root, 'build/bin/handrail');
  const env = handrailEnvironment(scratch);
  const driver = await startChromedriver();
  let ours: number[];
  try {
    const capabilities = JSON.stringify({ 'goog:chromeOptions': { binary: browser } });
    const flags = ['--webdriver', driver.url, '--browser', 'chrome', '--capabilities', capabilities];
    ours = await measure(await connect(program, ['mcp', '--tools', 'selenium', ...flags], scratch, env), origin, runs);
  } finally {
    await run(program, ['daemon', 'stop'], env);
    await driver.stop();
  }
  const peer = await connect(
    process.execPath,
    [join(root, 'bench/node_modules/selenium-ai-agent/dist/bin/cli.js')],
    scratch,
    {
      SE_CHROMEDRIVER: execFileSync('sh', ['-c', 'command -v chromedriver']).toString().trim(),
      SE_OFFLINE: 'true',
      SE_AVOID_STATS: 'true',
      SELENIUM_CHROME_BINARY: browser,
      SELENIUM_AI_AGENT_SKIP_PREFLIGHT: '1',
    },
  );
  const theirs = await measure(peer, origin, runs);

  console.log('\ncapture_page through chromedriver, in ms. Ratio: selenium-ai-agent over handrail.\n');
  console.log('| Page | handrail | selenium-ai-agent | Ratio |\n|---|--:|--:|--:|');
  const logs = snapshotPages.map((page, at) => {
    const [our = NaN, their = NaN] = [ours[at], theirs[at]];
    console.log(
      `| ${basename(page, '.html')} | ${our.toFixed(0)} | ${their.toFixed(0)} | ${(their / our).toFixed(2)} |`,
    );
    return Math.log(their / our);
  });
  console.log(`| Geometric mean | | | ${Math.exp(logs.reduce((sum, log) => sum + log) / logs.length).toFixed(2)} |`);

  const grid = join(root, 'tests/grid');
  await run(join(grid, 'grid'), ['fetch']);
  console.log(`\n${await run(join(root, 'tests/isolated'), [process.execPath, join(grid, 'lose-node.js')])}`);
}
