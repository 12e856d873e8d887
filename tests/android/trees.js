// The Node package's Machine and AccessibilityTree on the phone.
import assert from 'node:assert/strict';
import { it } from 'node:test';
import { treeContract } from '../node/contract.js';
import { AriaRole, fails, flat, Script } from '../node/support.js';

export function treeTests(phone) {
  async function open(t, name) {
    const { serial } = await phone.plug(t);
    await phone.adb('disconnect', serial);
    const script = new Script(phone.h.env);
    await script.run(
      (own, serial, name) => {
        own.machine = own.Machine.android(serial);
        own.app = own.machine.fuzzyApp(name).open(null, own.FocusPolicy.Steal, own.Visibility.Show, true);
        own.tree = own.AccessibilityTree.fromInstance(own.app);
      },
      serial,
      name,
    );
    return { script, serial };
  }

  async function startForm() {
    let stop;
    const { script } = await open({ after: (unplug) => (stop = unplug) }, 'form');
    return { script, app: Object.assign(Object.create(phone), { stop }) };
  }

  const menuOn = { role: 'Button', name: 'Options', item: 'Rename' };
  treeContract('Android', startForm, { title: 'Form', menuOn, lacks: ['tree', 'hidden nodes'] });

  it('keeps a tree on its task, and reads no other in its place', async (t) => {
    let unplug;
    const { script, serial } = await open({ after: (stop) => (unplug = stop) }, 'contacts');
    t.after(() => script.stop().then(unplug));
    const seen = await script.run(({ machine, app }) => [
      machine.os,
      machine.id,
      machine.apps().length,
      machine.windows().map(({ title }) => title),
      app.pid > 4000 && machine.foregroundApp().pid === app.pid,
      machine.windowAtPoint(5, 50).boundingBox().left,
    ]);
    assert.deepEqual(seen, ['android', serial, 5, ['com.example.contacts'], true, 0]);
    const nodes = flat(await script.tree.snapshot());
    assert.ok(!nodes.some(({ name }) => name === '9:41'));
    assert.ok(
      nodes.some(
        ({ className, automationId }) =>
          className.startsWith('android.widget.') && automationId.startsWith('com.example:id/'),
      ),
    );

    await script.run(({ app }) => app.close());
    await fails(script.tree.snapshot(), 'WINDOW_NOT_FOUND');
    await script.run((own) => void (own.tree = own.AccessibilityTree.fromWindow(own.machine.focusedWindow())));
    assert.equal((await script.tree.find(0, AriaRole.Text, 'Good morning')).length, 1);
    await script.run(({ machine }) => void machine.defaultBrowser().open("http://example.test/?a=';b"));
    await phone.saw("viewed http://example.test/?a=';b");
    await fails(script.tree.find(0), 'ACTION_FAILED', /com.example.home is behind com.example.settings/);
    await fails(
      script.run(({ Machine }) => Machine.android('127.0.0.1:1')),
      'DEVICE_NOT_FOUND',
      /cannot reach/,
    );
  });
}
