// What every backend must do, on one application written for each. The application confirms each effect itself.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, it } from 'node:test';
import { nodesOf, root, Site, Witness } from './web/support.js';

/** The application as a page, at its `url`. */
export async function servePage() {
  const site = new Site();
  const app = Object.assign(new Witness(), { stop: () => site.stop() });
  await site.start();
  site.routes.set('/tell', (request, response) =>
    response.end(void app.lines.push(decodeURIComponent(request.url.slice(6)))),
  );
  app.url = site.origin + site.add(readFileSync(join(root, 'tests/desktop/apps/form.html'), 'utf8'));
  return app;
}

/** `options` are for `open`. */
export async function startPage(h, ...options) {
  const app = await servePage();
  await h.text('open', app.url, ...options);
  return app;
}

/** `start` makes the application the target, and gives its Witness. `lacks` are widgets that the platform has not. */
export function contract(platform, h, start, lacks = []) {
  describe(platform, () => {
    let app;
    before(async () => (app = await start()));
    after(() => app.stop());
    const doing = (command, effect) => app.after(h, command, effect);
    const has = (widget) => !lacks.includes(widget);

    it('shows what is visible, in common roles, with refs that last', async () => {
      const text = await h.text('snapshot', '--full');
      for (const line of [
        'textbox "Name"',
        'button "Locked" [disabled]',
        '"Standard" [checked]',
        'combobox "Size" [value="Small"]',
        'slider "Volume"',
        'tab "General" [selected]',
        ...(has('tree') ? ['treeitem "Documents"'] : []),
        'General settings',
        'button "Item 40"',
      ])
        assert.ok(text.includes(line), `${line} in\n${text}`);
      assert.doesNotMatch(text, /Network settings|Reset|Reports|Export|Gtk/);
      assert.equal(await h.text('snapshot', '--full'), text);
    });

    it('clicks, and replies with the change', async () => {
      assert.match(await doing(['click', 'button "Save"'], 'clicked Save'), /text "Saved"/);
      assert.match(await h.fails('ACTION_FAILED', 'click', 'button "Locked"', '--timeout', '600'), /disabled/);
      await app.never(['clicked Locked'], () => h.text('click', 'button "Item 33"'), 'clicked Item 33');
    });

    it('fills, types and presses keys', async () => {
      await doing(['fill', 'textbox "Name"', 'Zoë 😀'], 'Name Zoë 😀');
      await doing(['type', 'textbox "Name"', ' Ü!'], 'Name Zoë 😀 Ü!');
      await doing(['press', 'Enter'], 'entered Name');
      await doing(['press', 'Backspace'], 'Name Zoë 😀 Ü');
      await doing(['type', 'A ж\n'], 'Name Zoë 😀 ÜA ж');
      assert.equal(await h.text('get', 'textbox "Name"', 'value'), 'Zoë 😀 ÜA ж');
      await doing(['fill', 'slider "Volume"', '75'], 'Volume 75');
      await h.fails('ACTION_FAILED', 'fill', 'slider "Volume"', '500');
      await h.fails('ACTION_NOT_SUPPORTED', 'fill', 'button "Save"', 'a');
    });

    it('keeps a password to itself', async () => {
      const replies = [await doing(['fill', 'textbox "Secret"', 'hunter2'], 'Secret hunter2')];
      for (const args of [
        ['snapshot', '--full', '--json'],
        ['get', 'textbox "Secret"', 'value'],
        ['get', 'text'],
        ['find', 'hunter'],
      ])
        replies.push(await h.text(...args));
      assert.doesNotMatch(replies.join(), /hunter/);
    });

    it('lists its form, is audited, and gives its keyboard order', async () => {
      const { fields } = await h.data('form');
      const values = Object.fromEntries(fields.map(({ label, value }) => [label, value]));
      assert.deepEqual([values.Name, values.Secret, values.Size], ['Zoë 😀 ÜA ж', '••••', 'Small']);
      assert.match(await h.text('markdown'), /\[x\] Standard[^]*General settings/);
      const named = (await h.data('audit')).findings.filter(({ name }) => ['Name', 'Save', 'Gift wrap'].includes(name));
      assert.deepEqual(named, []);
      const { order, traps } = await h.data('reader', 'tab-order');
      assert.deepEqual(
        order.map(({ name }) => name).filter((name) => ['Name', 'Secret', 'Save', 'Locked'].includes(name)),
        ['Name', 'Secret', 'Save'],
      );
      assert.deepEqual(
        order.map(({ name }) => name).filter((name) => /^Item \d+$/.test(name)),
        Array.from({ length: 40 }, (_, index) => `Item ${index + 1}`),
      );
      assert.deepEqual(traps, []);
    });

    it('replays what it has recorded', async () => {
      const flow = join(h.folder, 'contract.flow');
      await h.text('record', 'start', flow, '--overwrite');
      await h.text('fill', await h.ref('textbox', 'Name'), 'Ada');
      await h.text('fill', await h.ref('textbox', 'Secret'), 'swordfish');
      await doing(['click', await h.ref('button', 'Item 2')], 'clicked Item 2');
      await h.text('assert', 'textbox "Name"', '--value', 'Ada');
      assert.deepEqual((await h.data('record', 'stop')).variables, ['SECRET']);
      assert.doesNotMatch(readFileSync(flow, 'utf8'), /swordfish|\be\d/);
      await h.text('fill', 'textbox "Name"', 'Another');
      app.lines.length = 0;
      await h.text('replay', flow, '--var', 'SECRET=marlin');
      const seen = await app.saw('clicked Item 2');
      assert.ok(seen.includes('Name Ada') && seen.includes('Secret marlin'), seen.join());
    });

    it('checks, unchecks and toggles, and does nothing twice', async () => {
      await doing(['check', '"Gift wrap"'], 'Gift wrap true');
      assert.match(await h.text('check', '"Gift wrap"'), /already/);
      assert.equal(await h.data('is', '"Gift wrap"', 'checked'), true);
      await doing(['uncheck', '"Gift wrap"'], 'Gift wrap false');
      await doing(['check', '"Express"'], 'Express true');
      assert.equal(await h.data('is', '"Standard"', 'checked'), false);
      await doing(['toggle', '"Power"'], 'Power true');
    });

    it('selects an option, a tab and a row', async () => {
      await doing(['select', 'combobox "Size"', 'Large'], 'Size Large');
      assert.equal(await h.text('get', 'combobox "Size"', 'value'), 'Large');
      assert.match(await h.fails('ELEMENT_NOT_FOUND', 'select', 'combobox "Size"', 'Huge'), /"Medium"/);
      await doing(['select', 'tab "Network"'], 'tab Network');
      assert.doesNotMatch(await h.text('snapshot'), /General settings/);
      if (has('tree')) await doing(['select', 'treeitem "todo.txt"'], 'row todo.txt');
    });

    if (has('tree'))
      it('expands and collapses: rows nest, and the children of a collapsed row are gone', async () => {
        await doing(['expand', 'treeitem "Documents"'], 'expanded Documents');
        await doing(['expand', 'treeitem "Reports"'], 'expanded Reports');
        const rowsIn = async (name) =>
          [...nodesOf((await h.data('snapshot', '--root', `treeitem "${name}"`)).tree)]
            .filter(({ role }) => role === 'treeitem')
            .map((row) => row.name);
        assert.deepEqual(await rowsIn('Documents'), ['Documents', 'Reports', 'q1.txt', 'notes.txt']);
        assert.deepEqual(await rowsIn('Reports'), ['Reports', 'q1.txt']);
        const [folder, file] = [await h.ref('treeitem', 'Documents'), await h.ref('treeitem', 'notes.txt')];
        await doing(['collapse', folder], 'collapsed Documents');
        assert.match(await h.text('collapse', folder), /already/);
        await h.fails('STALE_REF', 'click', file);
      });

    it('expands and collapses a section, and nothing else', async () => {
      await h.fails('ACTION_NOT_SUPPORTED', 'collapse', 'button "Save"');
      if (!has('expander')) return;
      assert.match(await doing(['expand', 'button "Advanced"'], 'expanded Advanced'), /\+ +button "Reset"/);
      await doing(['collapse', 'button "Advanced"'], 'collapsed Advanced');
    });

    it('opens menus and chooses from them', async () => {
      assert.match(await h.text('menu', 'button "Options"'), /menuitem "Rename"/);
      await doing(['click', 'menuitem "Rename"'], 'chose Rename');
      if (has('menu bar')) await doing(['select', 'menuitem "File"', 'Export'], 'chose Export');
      if (has('menu bar')) await doing(['select', 'menubar', 'File > Export'], 'chose Export');
      assert.deepEqual(await h.data('find', '--role', 'menuitem', '--name', 'Export'), []);
    });

    it('focuses, hovers, drags and scrolls', async () => {
      await h.text('focus', 'textbox "Name"');
      await doing(['focus', 'button "Save"'], 'focused Save');
      assert.equal(await h.data('is', 'button "Save"', 'focused'), true);
      if (has('mouse')) await doing(['hover', 'button "Card"'], 'hovered Card');
      else await h.fails('ACTION_NOT_SUPPORTED', 'hover', 'button "Card"');
      await doing(['drag', 'button "Card"', 'button "Bin"'], 'dropped Card');
      await h.text('scroll', 'button "Item 1"');
      // The first few pixels of a swipe only tell it from a tap.
      const distance = has('mouse') ? /scrolled down 100 px/ : /scrolled down [7-9]\d px/;
      assert.match(await doing(['scroll', 'button "Item 1"', 'down', '100'], 'scrolled'), distance);
      await doing(['scroll', 'button "Item 40"'], 'scrolled');
      assert.match(await h.text('snapshot', '--full'), /"Item 1"[^]*"Item 40"/);
    });

    it('acts at a point of its picture, and at a place in an element', async () => {
      const { tree } = await h.data('snapshot', '--full');
      const picture = await h.data('screenshot');
      // A window's box may include its title bar, which its picture does not.
      const boxes = [tree, ...(tree.bounds ? [] : tree.children)].flatMap(({ bounds }) => bounds ?? []);
      const left = Math.max(...boxes.map(({ x, width }) => x + width)) - picture.width;
      const top = Math.max(...boxes.map(({ y, height }) => y + height)) - picture.height;
      const { x, y, width, height } = (await h.data('get', 'button "Save"', 'bounds')).value;
      const point = [x - left + width / 2, y - top + height / 2].map(Math.round).join();
      assert.match(await doing(['click', point], 'clicked Save'), /^clicked button "Save" \[e\d+\] at /);
      await doing(['click', 'button "Save"@10,10'], 'clicked Save');
      await h.fails('ACTION_FAILED', 'click', 'button "Save"@900,10');
      await h.fails('ELEMENT_NOT_FOUND', 'click', '90000,10');
      await doing(['drag', 'button "Card"', 'button "Bin"@10,10', '--via', 'button "Save"'], 'dropped Card');
    });

    it('selects text, and repeats a key', async () => {
      await h.text('fill', 'textbox "Name"', 'one two three');
      await h.text('select-text', 'textbox "Name"', 'two');
      await doing(['type', 'x'], 'Name one x three');
      await doing(['press', 'Backspace', '--count', '3'], 'Name on three');
    });

    it('waits, and takes pictures', async () => {
      await h.text('click', 'button "Later"');
      assert.match(await h.text('wait', '--text', 'Arrived'), /^found/);
      await h.fails('TIMEOUT', 'wait', '--text', 'Never', '--timeout', '300');
      const box = (await h.data('get', 'button "Save"', 'bounds')).value;
      const { width, height } = await h.data('screenshot', 'button "Save"');
      assert.deepEqual([width, height], [box.width, box.height]);
      assert.ok((await h.data('screenshot', '--annotate')).marks.length > 10);
    });
  });
}
