// A reply tells what happened, on pages with the habits of real applications.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { test } from 'node:test';
import { addressOf } from '../cases.js';
import { eventually, program, useHandrail } from './support.js';

const { h, site, open } = useHandrail();
const openCase = (name) => h.text('open', addressOf(site, `apps/${name}.html`));

test('fill does not overtake an editor that learns of the selection late', async () => {
  await openCase('fill-races-selectionchange');
  await h.text('fill', 'textbox', 'NEW');
  assert.equal(await h.eval('model'), 'NEW');
});

test("a cell's ref stays with it when a new one takes its old name", async () => {
  await openCase('ref-moves-to-new-cell');
  const [{ ref }] = await h.data('find', '--role', 'textbox');
  await h.text('fill', ref, 'x = 1');
  await h.text('press', 'Shift+Enter');
  await h.text('fill', ref, 'x = 2');
  const cells = await h.data('find', '--role', 'textbox');
  assert.deepEqual(
    cells.map(({ value }) => value ?? ''),
    ['x = 2', ''],
  );
});

test("refs outlast one's own renaming of their panel", async () => {
  await openCase('ref-churn');
  const save = await h.ref('button', 'Save');
  assert.doesNotMatch(await h.text('click', 'button "Rename"'), /button "Save"/);
  await h.text('click', save);
});

test('a select that fails leaves the old choice, or says what the box has taken', async () => {
  await openCase('failed-select-chooses');
  await h.fails('ELEMENT_NOT_FOUND', 'select', 'combobox', 'Apache');
  assert.equal(await h.eval('value'), '');
  assert.match(await h.fails('ACTION_FAILED', 'select', 'combobox', 'Apachx'), /has taken "Apache-2.0" by itself/);
  await h.text('select', 'combobox', 'MIT');
  await h.fails('ELEMENT_NOT_FOUND', 'select', 'combobox', 'Apachx');
  assert.equal(await h.eval('value'), 'MIT');
});

test('an outer locator takes whole words', async () => {
  await openCase('near-names');
  await h.text('click', 'row "Ada" >> button "Delete"');
  for (const outer of ['row "Ada"', 'row "Order 17"', 'row "Grace"', 'region "Production"'])
    await h.fails('ELEMENT_NOT_FOUND', 'click', `${outer} >> button`, '--timeout', '400');
  assert.match(await h.text('snapshot'), /Adam[^]*Order 170/);
  assert.equal(await h.data('is', 'row "170" >> button', 'enabled'), true);
});

test('a batch does not follow a renaming that its author has not seen', async () => {
  await openCase('renamed-in-batch');
  const archive = await h.ref('button', 'Archive');
  await h.fails('STALE_REF', 'batch', `click ${archive}`, `click ${archive}`);
  assert.deepEqual(await h.eval('sent'), ['Archive']);
});

test('typing stops when the focus is taken, also by a frame, but goes on through the boxes of a code', async () => {
  const password = 'correct-horse-battery-staple';
  await open(`<input type=password aria-label=Password id=a><input aria-label=Chat id=c>
    <script>a.oninput = () => a.value.length === 2 && c.focus()</script>`);
  assert.match(await h.fails('ACTION_FAILED', 'type', 'textbox "Password"', password), /focus was taken/);
  assert.equal(await h.eval('c.value'), '');

  await open(`<input type=password aria-label=Password id=a><iframe srcdoc="<input id=c>"></iframe>
    <script>a.oninput = () => a.value.length === 2 && frames[0].c.focus()</script>`);
  await h.fails('ACTION_FAILED', 'type', 'textbox "Password"', password);
  assert.equal(await h.eval('frames[0].c.value'), '');

  await open(`<p>${'<input maxlength=1 oninput="this.nextSibling?.focus()">'.repeat(3)}</p>`);
  await h.text('type', (await h.data('find', '--role', 'textbox'))[0].ref, '123');
  assert.equal(await h.eval('[...document.querySelectorAll("input")].map((box) => box.value).join()'), '1,2,3');
});

test('text that a field cuts off is a failure', async () => {
  await open('<input aria-label=Floor maxlength=4>');
  assert.match(await h.fails('ACTION_FAILED', 'type', 'textbox', '123456'), /only a part.*"1234"/);
});

test('fill opens a list that listens for keys, and leaves an inline editor open', async () => {
  await open(
    `<input role=combobox aria-label=City onkeyup="l.innerHTML = '<li role=option>' + value + 'lo'"><ul role=listbox id=l></ul>`,
  );
  assert.match(await h.text('fill', 'combobox', 'Os'), /option "Oslo"/);

  await open(
    `<button onclick="d.innerHTML = '<input aria-label=Name onblur=this.remove()>'; d.firstChild.focus()">Rename</button><div id=d></div>`,
  );
  await h.text('click', 'button');
  await h.text('fill', 'textbox', 'notes');
  assert.equal(await h.data('is', 'textbox', 'focused'), true);
});

test('a click is called off when its press makes a field drop what it was given', async () => {
  await open(`<input aria-label=Quantity autofocus onblur="value = Math.min(10, value)">
    <button onclick="document.title = 'ordered'">Order</button>`);
  await h.text('type', 'textbox', '50');
  assert.match(await h.fails('ACTION_FAILED', 'click', 'button'), /changed from "50" to "10"/);
  assert.equal(await h.eval('document.title'), 'Test');
  await h.text('click', 'button');
  assert.equal(await h.eval('document.title'), 'ordered');
});

test('a slow switch is waited for, so that nobody tries again', async () => {
  await open(
    `<button role=switch aria-checked=false onclick="setTimeout(() => (this.ariaChecked = this.ariaChecked !== 'true'), 2600)">Sync</button>`,
  );
  assert.match(await h.text('check', 'switch'), /^checked/);
});

test('a request that an action set off, and that failed, is told', async () => {
  const refused = site.add((_, response) => response.writeHead(500).end());
  const dropped = site.add((request) => request.destroy());
  const button = (name, path) =>
    `<button onclick="fetch('${path}', { method: 'POST' }).catch(() => {})">${name}</button>`;
  await open(button('Save', refused) + button('Send', dropped) + button('Fine', site.add('')));
  assert.match(await h.text('click', 'button "Save"'), new RegExp(`! POST ${site.origin}${refused} failed: HTTP 500`));
  assert.match(await h.text('click', 'button "Send"'), new RegExp(`! POST ${site.origin}${dropped} failed: net::`));
  assert.doesNotMatch(await h.text('click', 'button "Fine"'), /failed/);
});

test('a drag that is interrupted drops nothing', async () => {
  let began;
  const moving = new Promise((resolve) => (began = resolve));
  const report = site.add((_, response) => began(response.end()));
  await open(`<button id=a>Card</button><p style="height: 200px"></p><button id=b>Bin</button><script>
    onpointermove = ({ buttons }) => { if (buttons) { fetch('${report}'); for (const end = Date.now() + 150; Date.now() < end;); } };
    onpointerup = ({ target }) => (document.title = target.id)</script>`);
  const client = spawn(program, ['drag', 'button "Card"', 'button "Bin"'], { env: h.env });
  await moving;
  client.kill('SIGINT');
  await once(client, 'exit');
  await eventually(async () => assert.equal(await h.eval('document.title'), 'a'));
});

test('what is transparent, or in a box that has shrunk to nothing, is not visible', async () => {
  await open(`<p id=toast style="opacity:0">Saved</p>
    <div id=drawer style="height:0;overflow:hidden"><button>Inside</button>
      <button style="position:fixed;top:200px">Floating</button></div>
    <label><input type=checkbox style="opacity:0"> Styled</label>`);
  const visible = (target) => h.data('is', target, 'visible');
  assert.deepEqual(await Promise.all(['"Inside"', '"Floating"', 'checkbox'].map(visible)), [false, true, true]);
  await h.fails('TIMEOUT', 'wait', '--text', 'Saved', '--timeout', '200');
  await h.fails('CHECK_FAILED', 'assert', '--text', 'Saved', '--timeout', '200');
  await h.text('assert', '"Inside"', '--gone');
  await h.eval('toast.style.opacity = 1; drawer.style.height = "auto"');
  await h.text('wait', '--text', 'Saved');
  assert.equal(await visible('"Inside"'), true);
});

test('a masked code counts as spread only if each box holds its own character', async () => {
  const boxes = (script) => `${'<input type=password aria-label=Digit>'.repeat(4)}<script>
    const all = [...document.querySelectorAll('input')];
    all[0].oninput = ({ target: { value } }) => all.forEach((box, at) => (box.value = ${script}))</script>`;
  await open(boxes('value[at] ?? ""'));
  assert.match(await h.text('fill', await h.ref('textbox', 'Digit'), '1234'), /spread/);
  await open(boxes('"0"'));
  await h.fails('ACTION_FAILED', 'fill', await h.ref('textbox', 'Digit'), '1234');
});
