// AccessibilityTree on a page and in each toolkit, and the ways to a tree on the desktop.
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';
import { servePage } from '../contract.js';
import { toolkits, useDesktop } from './support.js';
import { eventually } from '../web/support.js';
import { treeContract } from '../node/contract.js';
import { AriaRole, fails, flat, Script, TraversalOrder } from '../node/support.js';

const { h, start, x } = useDesktop();
const { DepthFirst } = TraversalOrder;

async function onPage() {
  const [app, script] = [await servePage(), new Script(h.env)];
  await script.run(
    (own, url) => void (own.tree = own.AccessibilityTree.fromPage(url, { viewport: '900x900' })),
    app.url,
  );
  return { app, script };
}

async function inToolkit(toolkit) {
  const [app, script] = [await start(null, toolkit), new Script(h.env)];
  x('windowactivate', '--sync', app.window.split('\n').at(-1));
  await script.run((own) => void (own.tree = new own.AccessibilityTree()));
  return { app, script };
}

treeContract('the web', onPage, {
  title: 'Test',
  menuOn: { role: 'Button', name: 'Options', item: 'Rename' },
  lacks: ['hidden nodes'],
});
treeContract('GTK 3', () => inToolkit('GTK 3'), {});
treeContract('GTK 4', () => inToolkit('GTK 4'), {
  menuOn: { role: 'Text', name: 'Network settings', item: 'Copy' },
  lacks: ['hidden nodes', 'radio'],
});
treeContract('Qt', () => inToolkit('Qt'), {});

describe('a machine', () => {
  function scriptFor(t) {
    const home = join(h.folder, 'data');
    mkdirSync(join(home, 'applications'), { recursive: true });
    const entry = (name, more) => `[Desktop Entry]\nName=${name}\nExec=${toolkits['GTK 3'].join(' ')} ${more}\n`;
    writeFileSync(join(home, 'applications/org.example.Orders.desktop'), entry('Order Book', 'orders form'));
    writeFileSync(join(home, 'applications/viewer.desktop'), entry('Viewer', 'viewer %U'));
    writeFileSync(
      join(home, 'mimeapps.list'),
      '[Default Applications]\nx-scheme-handler/http=gone.desktop;viewer.desktop;\n',
    );
    const script = new Script({ ...h.env, XDG_DATA_HOME: home, XDG_CONFIG_HOME: home });
    t.after(() => script.stop());
    return script;
  }

  it('finds applications, opens them, and changes their windows', async (t) => {
    const script = scriptFor(t);
    const names = await script.run(({ Machine }) => {
      const machine = Machine.local();
      return [
        machine.app('Order Book'),
        machine.fuzzyApp('order'),
        machine.fuzzyApp('Ordr Bok'),
        machine.app('xdotool'),
        machine.defaultBrowser(),
        machine.apps().find((app) => app.launchTarget === 'viewer.desktop'),
      ].map((app) => app.canonicalName);
    });
    assert.deepEqual(names, ['Order Book', 'Order Book', 'Order Book', 'xdotool', 'Viewer', 'Viewer']);
    await fails(
      script.run(({ Machine }) => Machine.local().app('order book')),
      'APP_NOT_FOUND',
    );
    await fails(
      script.run(({ Machine }) => Machine.local().fuzzyApp('zzzzzz')),
      'APP_NOT_FOUND',
    );

    const seen = await script.run(({ Machine, FocusPolicy, Visibility, AccessibilityTree, AriaRole }) => {
      const machine = Machine.local();
      const orders = machine.app('Order Book').open(null, FocusPolicy.Steal, Visibility.Show, true);
      const viewer = machine.defaultBrowser().open('lists', FocusPolicy.DoNotSteal, Visibility.Show, true);
      try {
        const [window] = orders.windows();
        const { left, top, right, bottom } = window.boundingBox();
        const seen = {
          os: machine.os,
          focus: [orders.isFocused(), viewer.isFocused(), machine.foregroundApp().pid === orders.pid],
          window: [
            window.title,
            window.pid === orders.pid,
            machine.windows().length,
            machine.focusedWindow().pid === orders.pid,
          ],
          atPoint: [
            machine.windowAtPoint((left + right) / 2, (top + bottom) / 2).pid === orders.pid,
            machine.windowAtPoint(-5, -5),
          ],
          viewed: AccessibilityTree.fromInstance(viewer).find(0, AriaRole.Option, null, null, 1)[0].name,
          hidden: [viewer.hide(), machine.windows().length, viewer.show(), machine.windows().length, orders.focus()],
        };
        seen.isSame = Machine.local().app('org.example.Orders').open().pid === orders.pid;
        window.maximize();
        seen.grew = window.boundingBox().bottom - window.boundingBox().top > bottom - top;
        window.normal();
        viewer.close();
        seen.running = [viewer.isRunning(), viewer.pid, viewer.windows(), orders.isRunning(), orders.isAccessible()];
        return seen;
      } finally {
        for (const instance of [orders, viewer]) instance.kill();
      }
    });
    assert.deepEqual(seen, {
      os: 'linux',
      focus: [true, false, true],
      window: ['Order form', true, 2, true],
      atPoint: [true, null],
      viewed: 'pear',
      hidden: [true, 1, true, 2, true],
      isSame: true,
      grew: true,
      running: [false, null, [], true, true],
    });
  });

  it('keeps a tree on its one window, until that is destroyed', async (t) => {
    const script = scriptFor(t);
    const app = await start(t, 'GTK 3');
    await eventually(() =>
      script.run(
        (own) => void (own.tree = own.AccessibilityTree.fromInstance((own.app = own.Machine.local().foregroundApp()))),
      ),
    );
    const press = async (name) =>
      script.tree.activate((await script.tree.find(DepthFirst, AriaRole.Button, name))[0].refId);
    const names = async () => flat(await script.tree.snapshot()).map(({ name }) => name);
    await press('More');
    await start(t, 'Qt');
    assert.ok(!(await names()).includes('Other'));
    assert.equal((await script.tree.find(DepthFirst, AriaRole.Button, 'Save'))[0].automationId, 'save');
    const [{ refId: hidden }] = await script.tree.find(DepthFirst, AriaRole.Text, 'Network settings');
    await fails(script.tree.focusElement(hidden), 'ACTION_FAILED', /is hidden/);
    await press('Save');
    await app.saw('clicked Save');
    await fails(
      script.tree.activate((await script.tree.find(DepthFirst, AriaRole.Text, 'Saved'))[0].refId),
      'ACTION_NOT_SUPPORTED',
    );

    const [{ refId: foreign }] = await script.tree.find(DepthFirst, AriaRole.Button, 'Quit');
    await script.run((own) => void (own.tree = own.AccessibilityTree.fromWindow((own.second = own.app.windows()[1]))));
    assert.deepEqual(await names(), ['Second', 'Other', 'Dismiss']);
    await fails(script.tree.activate(foreign), 'STALE_REF');
    const [other, dismiss] = await script.tree.find(DepthFirst, AriaRole.Button);
    await script.tree.activate(dismiss.refId);
    await fails(script.tree.activate(other.refId), 'STALE_REF', new RegExp(`^ref_id ${other.refId} is gone`));
    for (const again of [false, true]) {
      if (again) await script.run((own) => void (own.tree = own.AccessibilityTree.fromWindow(own.second)));
      await fails(script.tree.snapshot(), 'WINDOW_NOT_FOUND');
      assert.deepEqual(await script.tree.find(DepthFirst), []);
      assert.deepEqual(await script.run(({ tree, second }) => [tree.windowTitle, second.title]), ['', '']);
    }
    await app.stop();
    await fails(
      script.run((own) => own.AccessibilityTree.fromInstance(own.app)),
      'WINDOW_NOT_FOUND',
      /no visible top-level window/,
    );
  });

  for (const toolkit of ['GTK 3', 'GTK 4'])
    it(`presses nothing behind a tab of ${toolkit}, and keeps its refs for when that is in front`, async (t) => {
      const [script, app] = [scriptFor(t), await start(t, toolkit, 'behind')];
      await script.run((own) => void (own.tree = own.AccessibilityTree.fromWindow(own.Machine.local().windows()[0])));
      const nodes = flat(await script.tree.snapshot());
      const [apply, proxy, tab] = ['Apply', 'Proxy', 'Extra'].map(
        (name) => nodes.find((node) => node.name === name).refId,
      );
      await fails(script.tree.activate(apply), 'ACTION_FAILED', /is hidden/);
      assert.deepEqual(await script.tree.getSupportedActions(apply), []);
      await script.tree.select(tab);
      await script.tree.toggle(proxy);
      await script.tree.activate(apply);
      assert.deepEqual((await app.saw('clicked Apply')).slice(-3), ['tab Extra', 'Proxy true', 'clicked Apply']);
    });

  it('serves a thousand trees, and workers, without running out of connections', async (t) => {
    const script = scriptFor(t);
    await start(t, 'GTK 3', 'lists');
    const titles = await script.run(
      async ({ Machine, AccessibilityTree }, path) => {
        const trees = Array.from({ length: 1000 }, () => AccessibilityTree.fromWindow(Machine.local().windows()[0]));
        const { Worker } = await import('node:worker_threads');
        const code = `const { AccessibilityTree, Machine } = require(${JSON.stringify(path)});
        require('node:worker_threads').parentPort.postMessage(AccessibilityTree.fromWindow(Machine.local().windows()[0]).snapshot().name);`;
        const inWorker = () =>
          new Promise((resolve, reject) => new Worker(code, { eval: true }).on('message', resolve).on('error', reject));
        return [
          ...trees.slice(-300).map((tree) => tree.windowTitle),
          ...(await Promise.all([inWorker(), inWorker(), inWorker()])),
        ];
      },
      new URL('../../node', import.meta.url).pathname,
    );
    assert.deepEqual([...new Set(titles)], ['Order form']);
  });
});
