// What ten times the page costs, in time and in the daemon's memory.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { median } from './median';
import { handrailEnvironment, run } from './tools';

export async function reportScale(root: string, scratch: string, origin: string, runs: number): Promise<void> {
  const env = { ...process.env, ...handrailEnvironment(scratch) };
  const call = (...args: string[]): Promise<string> =>
    run(join(root, 'build/bin/handrail'), [...args, '--timeout', '60000'], env);
  console.log('\n| Elements | Full snapshot, ms | Click, ms | Daemon at its peak, MB |\n|--:|--:|--:|--:|');
  for (const elements of [1000, 10_000, 100_000]) {
    await call('open', `${origin}/counter-${elements}`);
    const restyle = (count: number): Promise<string> =>
      call('eval', `document.querySelector('h1').style.opacity = ${1 / (count + 2)}`);
    const snapshot = await median(runs, () => call('snapshot', '--full'), restyle);
    const click = await median(runs, () => call('click', 'button "Add one"'));
    const { data } = JSON.parse(await call('daemon', 'status', '--json')) as { data: { pid: number } };
    const peak = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${data.pid}/status`, 'utf8'))?.[1]) / 1024;
    console.log(`| ${elements} | ${snapshot.toFixed(0)} | ${click.toFixed(0)} | ${peak.toFixed(0)} |`);
    await call('daemon', 'stop');
  }
}
