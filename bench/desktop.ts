// Desktop snapshots, beside a pyatspi walk and xa11y. It needs a desktop session, which scripts/bench provides.
import { join } from 'node:path';
import { coverage, type NativeNode, type SnapshotNode } from './coverage';
import { median } from './median';
import { run } from './tools';

interface Walk {
  count: number;
  ms: number;
  nodes: NativeNode[];
}

export async function reportDesktop(root: string, scratch: string, runs: number): Promise<void> {
  const env = { ...process.env, HOME: scratch, HANDRAIL_HOME: join(scratch, 'desktop') };
  const handrail = (...args: string[]): Promise<string> => run(join(root, 'build/bin/handrail'), args, env);
  const pyatspi = async (app: string): Promise<Walk> =>
    JSON.parse(await run('/usr/bin/python3', [join(root, 'bench/pyatspi_walk.py'), app, '--nodes'], env)) as Walk;
  const xa11y = async (app: string): Promise<Walk> =>
    JSON.parse(await run(join(root, 'bench/.venv/bin/python'), [join(root, 'bench/xa11y_walk.py'), app], env)) as Walk;
  const medianWalk = async (walk: (app: string) => Promise<Walk>, app: string): Promise<number> => {
    const times: number[] = [];
    for (let at = 0; at < Math.min(runs, 3); at++) times.push((await walk(app)).ms);
    return times.sort((a, b) => a - b)[times.length >> 1] ?? NaN;
  };
  const subjects = [
    { app: 'gtk3-widget-factory', command: ['gtk3-widget-factory'], flags: ['--full'] },
    { app: 'rows', command: [join(root, 'tests/desktop/apps/gtk.py'), '3', 'rows', 'rows'], flags: [] },
    { app: 'gtk4-widget-factory', command: ['gtk4-widget-factory'], flags: ['--full'] },
    { app: 'qt6ct', command: ['qt6ct'], flags: ['--full'] },
  ];
  console.log('\nDesktop snapshots, in ms. Ratio: pyatspi over handrail.\n');
  console.log('| Application | Snapshot | handrail | pyatspi | xa11y | Ratio |\n|---|---|--:|--:|--:|--:|');
  let covered = '';
  try {
    for (const { app, command, flags } of subjects) {
      await handrail('launch', ...command);
      const { count, nodes } = await pyatspi(app);
      const ours = await median(2 * runs + 1, () => handrail('snapshot', '--app', app, ...flags));
      const peers = [await medianWalk(pyatspi, app), await medianWalk(xa11y, app)];
      const figures = [ours.toFixed(1), ...peers.map((ms) => ms.toFixed(0)), ((peers[0] ?? NaN) / ours).toFixed(1)];
      console.log(`| ${app} (${count} nodes) | ${flags[0] ?? 'default'} | ${figures.join(' | ')} |`);
      if (app === 'gtk3-widget-factory') {
        const { data } = JSON.parse(await handrail('snapshot', '--full', '--json')) as { data: { tree: SnapshotNode } };
        const { total, missing } = coverage(nodes, data.tree);
        covered = `${total - missing.length} of ${app}'s ${total} named, showing controls are in the snapshot. Not: ${missing.join(', ') || 'none'}.`;
      }
      await handrail('quit', app, '--force');
    }
  } finally {
    await handrail('daemon', 'stop');
  }
  console.log(`\n${covered}`);
}
