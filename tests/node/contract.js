// Every method of AccessibilityTree, on the application of tests/contract.js.
import assert from 'node:assert/strict';
import { after, before, describe, it } from 'node:test';
import { AriaRole, fails, flat, TraversalOrder } from './support.js';

const { DepthFirst, BreadthFirst } = TraversalOrder;
const { Button, Checkbox, Combobox, MenuItem, Password, Radio, Slider, Tab, Text, Textbox, TreeItem } = AriaRole;

/** `start` gives the application's Witness, and a Script that keeps its tree. `menuOn` takes a pointerless menu. */
export function treeContract(platform, start, { title = 'Order form', menuOn, lacks = [] }) {
  describe(`AccessibilityTree on ${platform}`, () => {
    let app, script, tree;
    before(async () => {
      ({ app, script } = await start());
      tree = script.tree;
    });
    after(async () => {
      await script.stop();
      await app.stop();
    });

    async function the(role, name) {
      const found = (await tree.find(DepthFirst, role, name)).filter((node) => node.name === name);
      assert.equal(found.length, 1, name);
      return found[0];
    }
    async function doing(method, [role, name], effect, ...more) {
      const { refId } = await the(role, name);
      app.lines.length = 0;
      assert.equal(await tree[method](refId, ...more), undefined);
      await app.saw(effect);
      return refId;
    }
    const opener = lacks.includes('tree') ? [Button, 'Advanced'] : [TreeItem, 'Documents'];
    const actionsOf = async (role, name) => tree.getSupportedActions((await the(role, name)).refId);

    it('gives a snapshot without empty wrappers, whose refs last', async () => {
      assert.equal(await script.run(({ tree }) => tree.windowTitle), title);
      const nodes = flat(await tree.snapshot());
      assert.deepEqual(
        nodes.map(({ refId }) => refId),
        [...nodes.keys()],
      );
      const save = nodes.find(({ name }) => name === 'Save');
      assert.deepEqual(
        Object.keys(save),
        'role name className localizedControlType description overallDescription helpText value automationId isEnabled boundingBox children refId'.split(
          ' ',
        ),
      );
      assert.deepEqual([save.role, save.isEnabled, save.value], [Button, true, '']);
      assert.ok(save.boundingBox.right > save.boundingBox.left && save.boundingBox.bottom > save.boundingBox.top);
      assert.equal(nodes.find(({ name }) => name === 'Locked').isEnabled, false);
      assert.deepEqual(
        nodes.filter(({ role, name }) => role === AriaRole.Generic && !name),
        [],
      );
      assert.deepEqual(flat(await tree.snapshot(null)), nodes);
      assert.deepEqual(await tree.getBounds(save.refId), save.boundingBox);

      const visible = flat(await tree.snapshot(true)).map(({ name }) => name);
      assert.ok(nodes.some(({ name }) => name === 'Item 40'));
      assert.deepEqual(
        ['Save', 'Item 1', 'Item 40', 'Large'].map((name) => visible.includes(name)),
        [true, true, false, false],
      );
    });

    it('finds in both orders, by every filter', async () => {
      const places = (nodes) => nodes.map(({ overallDescription }) => overallDescription);
      const root = await tree.snapshot();
      const byLevel = [root];
      for (const node of byLevel) byLevel.push(...node.children);
      assert.deepEqual(places(await tree.find(DepthFirst, null, null, null, null, true)), places(flat(root)));
      assert.deepEqual(places(await tree.find(BreadthFirst, null, null, null, null, true)), places(byLevel));
      assert.ok((await tree.find(DepthFirst)).length > byLevel.length);

      const names = async (...filters) => (await tree.find(DepthFirst, ...filters)).map(({ name }) => name);
      assert.deepEqual(await names(Button, 'tem 4'), ['Item 4', 'Item 40']);
      assert.deepEqual(await names(Button, 'item'), []);
      assert.deepEqual(await names(Button, 'Item', null, 2), ['Item 1', 'Item 2']);
      assert.deepEqual(await names(Button, 'Item', null, 0), []);
      assert.deepEqual(await names(Button, 'Item 40', true), []);
      const { refId, children, ...save } = await the(Button, 'Save');
      assert.deepEqual(children, []);
      const shown = flat(root).find(({ name }) => name === 'Save');
      assert.deepEqual({ ...save, refId: shown.refId, children: shown.children }, shown);
      assert.notEqual(refId, shown.refId);
    });

    it('finds a node by its whole description', async () => {
      const nodes = flat(await tree.snapshot());
      for (const node of nodes.filter((_, at) => at % 12 === 0)) {
        const found = await tree.findByDescription(node.overallDescription);
        assert.ok(found.every((each) => each.overallDescription === node.overallDescription));
        assert.ok(
          found.some((each) => each.boundingBox.top === node.boundingBox.top),
          node.overallDescription,
        );
      }
      assert.deepEqual(await tree.findByDescription((await the(Button, 'Save')).overallDescription.slice(0, -1)), []);
    });

    it('never lets a cleared ref mean anything again', async () => {
      for (const clear of [() => tree.clearRefs(), () => tree.find(DepthFirst), () => tree.findByDescription('')]) {
        const { refId } = await the(Button, 'Save');
        await clear();
        await tree.snapshot();
        await fails(tree.activate(refId), 'STALE_REF', new RegExp(`^Unknown ref_id ${refId}$`));
      }
      await fails(tree.getBounds(1e12), 'ELEMENT_NOT_FOUND');
      const other = await the(Button, 'Item 1');
      await app.never(['clicked Save'], () => tree.activate(other.refId), 'clicked Item 1');
    });

    it('activates, and refuses what is disabled', async () => {
      await doing('activate', [Button, 'Save'], 'clicked Save');
      await the(Text, 'Saved');
      const { refId } = await the(Button, 'Locked');
      await fails(
        tree.activate(refId),
        'ACTION_FAILED',
        new RegExp(`^button "Locked" \\[ref_id ${refId}\\] is disabled`),
      );
    });

    it('sets values, and gives out no password', async () => {
      await doing('setValue', [Textbox, 'Name'], 'Name Zoë 😀', 'Zoë 😀');
      assert.equal((await the(Textbox, 'Name')).value, 'Zoë 😀');
      await doing('setValue', [Slider, 'Volume'], 'Volume 75', '75');
      await doing('setValue', [Combobox, 'Size'], 'Size Large', 'Large');
      await doing('setValue', [Password, 'Secret'], 'Secret hunter2', 'hunter2');
      assert.doesNotMatch(JSON.stringify(await tree.snapshot()), /hunter/);
      await fails(tree.setValue((await the(Button, 'Save')).refId, 'a'), 'ACTION_NOT_SUPPORTED');
    });

    it('toggles, selects, expands and collapses', async () => {
      await tree.toggle(await doing('toggle', [Checkbox, 'Gift wrap'], 'Gift wrap true'));
      await app.saw('Gift wrap false');
      await doing('select', [lacks.includes('radio') ? Checkbox : Radio, 'Express'], 'Express true');
      await doing('select', [Tab, 'Network'], 'tab Network');
      const [role, name] = opener;
      await tree.expandCollapse(await doing('expandCollapse', [role, name], `expanded ${name}`));
      await app.saw(`collapsed ${name}`);
      for (const method of ['toggle', 'select', 'expandCollapse'])
        await fails(tree[method]((await the(Button, 'Save')).refId), 'ACTION_NOT_SUPPORTED');
    });

    it('focuses, scrolls, and gives bounds as they are now', async () => {
      await tree.focusElement((await the(Textbox, 'Name')).refId);
      await doing('focusElement', [Button, 'Save'], 'focused Save');
      const { boundingBox } = await the(Button, 'Item 40');
      const now = await tree.getBounds(await doing('scrollIntoView', [Button, 'Item 40'], 'scrolled'));
      assert.notDeepEqual(now, boundingBox);
      assert.deepEqual((await tree.find(DepthFirst, Button, 'Item 40', true))[0].boundingBox, now);
    });

    it('lists the actions of an element', async () => {
      assert.deepEqual(await actionsOf(Button, 'Save'), ['activate', 'focus', 'set_focus', 'scroll_into_view']);
      assert.deepEqual(await actionsOf(Button, 'Locked'), ['scroll_into_view']);
      assert.ok(!(await actionsOf(Text, 'Saved')).includes('activate'));
      for (const [role, name, action] of [
        [Checkbox, 'Gift wrap', 'toggle'],
        [Textbox, 'Name', 'set_value'],
        [Tab, 'General', 'select'],
        [...opener, 'expand_collapse'],
      ])
        assert.ok((await actionsOf(role, name)).includes(action), action);
    });

    if (!lacks.includes('hidden nodes'))
      it('has the items of a closed menu as invisible, and activates them', async () => {
        assert.deepEqual(await tree.find(DepthFirst, MenuItem, 'Export', true), []);
        const refId = await doing('activate', [MenuItem, 'Export'], 'chose Export');
        await fails(tree.getBounds(refId), 'ACTION_NOT_SUPPORTED', /no box/);
      });

    it('shows a menu without the pointer, or throws', async () => {
      await fails(tree.showMenu((await the(Button, 'Save')).refId), 'ACTION_NOT_SUPPORTED', /without the pointer/);
      if (!menuOn) return;
      const { refId } = await the(AriaRole[menuOn.role], menuOn.name);
      assert.ok((await tree.getSupportedActions(refId)).includes('show_menu'));
      await tree.showMenu(refId);
      const [item] = await tree.find(DepthFirst, MenuItem, menuOn.item, true);
      assert.equal(item.name, menuOn.item);
      if (item.isEnabled) await tree.activate(item.refId);
    });
  });
}
