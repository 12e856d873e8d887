// The Node package's AccessibilityTree, beside xa11y's Node package on the same window.
import xa11y from '@crowecawcaw/xa11y';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type * as Handrail from '../node/src/index';
import { median } from './median';
import { run } from './tools';

interface Branch {
  children: Branch[];
}

const sizeOf = (node: Branch): number => node.children.reduce((sum, child) => sum + sizeOf(child), 1);

export async function reportNode(root: string, runs: number): Promise<void> {
  await run(join(root, 'scripts/build-node'), []);
  const { AccessibilityTree, AriaRole, Machine, TraversalOrder } = createRequire(import.meta.url)(
    join(root, 'node'),
  ) as typeof Handrail;
  console.log("\nOne window from Node, in ms, with the number of nodes. Ratio: xa11y over handrail's snapshot.\n");
  console.log('| Application | `snapshot()` | `find`, first match | xa11y | Ratio |\n|---|--:|--:|--:|--:|');
  for (const name of ['gtk3-widget-factory', 'gtk4-widget-factory', 'qt6ct']) {
    const instance = Machine.local().app(name).open();
    try {
      const tree = AccessibilityTree.fromInstance(instance);
      const [window] = await (await xa11y.App.byPid(instance.pid ?? 0)).children();
      if (!window) throw new Error(`xa11y finds no window of ${name}`);
      const sizes = [sizeOf(tree.snapshot()), sizeOf(await window.tree())] as const;
      const firstButton = (): number => tree.find(TraversalOrder.DepthFirst, AriaRole.Button, null, null, 1).length;
      if (firstButton() !== 1) throw new Error(`handrail finds no button in ${name}`);
      const snapshot = await median(4 * runs + 1, () => Promise.resolve(tree.snapshot()));
      const find = await median(4 * runs + 1, () => Promise.resolve(firstButton()));
      const peer = await median(Math.min(runs, 3), () => window.tree());
      const cells = [`${snapshot.toFixed(1)} (${sizes[0]})`, find.toFixed(1), `${peer.toFixed(0)} (${sizes[1]})`];
      console.log(`| ${name} | ${cells.join(' | ')} | ${(peer / snapshot).toFixed(1)} |`);
    } finally {
      instance.kill();
    }
  }
}
