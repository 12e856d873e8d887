// Applications that were not written for these tests.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { eventually, importTypeScript, loopbackOnly, root } from '../web/support.js';
import { useDesktop } from './support.js';

const { h, x } = useDesktop();
async function launch(t, ...command) {
  const { app } = await h.data('launch', ...command);
  t.after(() => h.text('quit', app, '--force'));
  return app;
}

test("gtk3-widget-factory's snapshot has its named, showing controls", async (t) => {
  const app = await launch(t, 'gtk3-widget-factory');
  const { coverage } = await importTypeScript('bench/coverage.ts');
  const { nodes } = JSON.parse(execFileSync(join(root, 'bench/pyatspi_walk.py'), [app, '--nodes'], { env: h.env }));
  const { total, missing } = coverage(nodes, (await h.data('snapshot', '--full')).tree);
  assert.ok(total > 50 && missing.length <= 0.02 * total, missing.join());
});

test("the check boxes in gtk3-demo's table are named after their rows", async (t) => {
  await launch(t, 'gtk3-demo', '--', '--run=list_store');
  assert.match(
    await h.text('check', 'checkbox "60482"', '--timeout', '5000'),
    /^~ +row .*checkbox "60482" \[checked\]/m,
  );
});

test('gtk4-widget-factory shows only the page in front, without class names', async (t) => {
  await launch(t, 'gtk4-widget-factory');
  const shows = async (text) => (await h.data('find', text)).length > 0;
  assert.deepEqual([await shows('togglebutton'), await shows('Row 1')], [true, false]);
  await h.text('select', 'tab "Page 2"');
  await h.text('wait', '--text', 'togglebutton', '--gone');
  assert.equal(await shows('Row 1'), true);
  assert.doesNotMatch(await h.text('snapshot', '--full'), /"Gtk[A-Z]/);
});

test('a sheet of LibreOffice is read where it shows, and its cells are filled', async (t) => {
  const sheet = join(h.folder, 'sheet.fods');
  const spaces = ['office', 'table', 'text'].map(
    (name) => `xmlns:${name}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`,
  );
  writeFileSync(
    sheet,
    `<?xml version="1.0"?><office:document ${spaces.join(' ')} office:mimetype="application/vnd.oasis.opendocument.spreadsheet">
    <office:body><office:spreadsheet><table:table table:name="One"><table:table-row><table:table-cell><text:p>Price</text:p></table:table-cell></table:table-row></table:table></office:spreadsheet></office:body></office:document>`,
  );
  await launch(t, 'localc', '--', '--norestore', '--nologo', sheet);
  await h.text('wait', 'cell "A1"', '--timeout', '30000');
  assert.match(
    await h.text('snapshot'),
    /only what is in view is read: rows 1-\d+ of 1048576[^]*cell "A1" \[value="Price"\]/,
  );
  await h.text('fill', await h.ref('cell', 'B2'), '=6*7', '--timeout', '20000');
  assert.match(await h.text('table'), /^Price,\n,42\n! only what is in view/);
  assert.deepEqual((await h.data('table', '--range', 'c2:$B$1')).rows, [
    ['', ''],
    ['42', ''],
  ]);
  assert.equal(await h.text('get', 'cell "B2"', 'text'), '42');
  assert.match(await h.text('find', 'Nothing'), /^no matches\n! of "Sheet One", only what is in view is read/);
  assert.match(await h.fails('LIMIT_EXCEEDED', 'fill', 'cell "A200000"', '1'), /first 131071 rows/);
  await h.text('press', 'Control+s');
  await eventually(() => assert.match(readFileSync(sheet, 'utf8'), /table:formula="of:=6\*7"/), 15_000);
});

test("Chromium's window is read and operated like any other", async (t) => {
  const page = join(h.folder, 'page.html');
  writeFileSync(
    page,
    `<title>Empty</title><form oninput="document.title = [who.value, gift.checked, size.value]"><label>Name <input id=who></label>
    <label>Gift <input type=checkbox id=gift></label><label>Size <select id=size><option>S<option>M</select></label><input type=password value=hunter2></form>`,
  );
  const flags = [
    '--no-first-run',
    '--disable-background-networking',
    '--disable-component-update',
    '--component-updater=url-source=about:blank',
    '--password-store=basic',
    loopbackOnly,
  ];
  await launch(
    t,
    'chromium',
    '--',
    ...flags,
    ...(process.getuid() === 0 ? ['--no-sandbox'] : []),
    `--user-data-dir=${h.folder}/chromium`,
    page,
  );
  await h.text('wait', 'textbox "Name"', '--timeout', '30000');
  await h.text('fill', 'textbox "Name"', 'Zoë');
  await h.text('check', 'checkbox "Gift"');
  await h.text('select', 'combobox "Size"', 'M');
  await eventually(() => x('search', '--name', '^Zoë,true,M'));
  assert.doesNotMatch(await h.text('snapshot', '--full', '--json'), /hunter2/);
});
