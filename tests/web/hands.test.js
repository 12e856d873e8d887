// What a person does with a pointer and keys: places, drags, selections, menus and files.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { it } from 'node:test';
import { addressOf } from '../cases.js';
import { body, eventually, lines, unnumbered, useHandrail } from './support.js';
import { pointAndSelect } from './hands.js';

const { h, site, open } = useHandrail();
const app = async (page) => unnumbered(body(await h.text('open', addressOf(site, `apps/${page}.html`))));
const status = () => h.text('get', 'status', 'text');

it('acts at points, offsets, selectors and ids, and selects, copies and drops', () => pointAndSelect(h, site, open));

it('refuses a target that is ambiguous, hidden, outside its element or malformed', async () => {
  await open('<button class=a>One</button><button class=a>Two</button><p id=off hidden>Gone</p>');
  assert.match(
    await h.fails('AMBIGUOUS_TARGET', 'click', 'css:.a'),
    /matches 2 elements[^]*button "One" \[e\d+\]; button "Two"/,
  );
  assert.match(await h.fails('ELEMENT_NOT_FOUND', 'get', 'css:#off', 'text'), /only what is hidden/);
  assert.match(await h.fails('ELEMENT_NOT_FOUND', 'get', '5000,10', 'text'), /Nothing is at 5000,10/);
  assert.match(await h.fails('ACTION_FAILED', 'click', 'button "One"@60,5'), /outside it: its size is \d+x\d+/);
  assert.match(await h.fails('INVALID_ARGS', 'click', 'css:a['), /not a valid CSS selector/);
  for (const rest of [[], ['9,9', '--by', '1,1'], ['--by', 'far'], ['--by', '1,1', '--before']])
    await h.fails('INVALID_ARGS', 'drag', 'button "One"', ...rest);
});

it('takes selectors and ids in every command that takes an element', async () => {
  await open(`<form data-testid=f><input aria-label=Name></form><button onclick="this.remove()">Go</button>`);
  assert.equal(await h.text('is', 'id:f', 'visible'), 'true');
  for (const command of [['form'], ['markdown'], ['snapshot', '--root'], ['find', 'Name', '--root']])
    assert.match(await h.text(...command, 'id:f'), /Name/);
  await h.text('audit', '--root', 'id:f');
  await h.text('click', 'css:button');
  await h.text('wait', 'css:button', '--gone');
  await h.text('assert', 'css:form input');
});

it('records and replays places', async () => {
  await app('drag-to-a-place');
  await h.text('record', 'start', 'places.flow');
  await h.text('drag', 'text "inject"', `${await h.ref('application', 'Sheet')}@100,50`);
  await h.text('drag', 'text "debug"', 'css:#sheet@300,80', '--via', '500,300');
  await h.text('record', 'stop');
  assert.match(readFileSync(join(h.folder, 'places.flow'), 'utf8'), /'application "Sheet"@100,50'/);
  await h.text('replay', 'places.flow');
  assert.equal(await status(), 'inject at 99,49. debug at 299,79.');
});

it('holds a card until it lifts, or for as long as it is told', async () => {
  await app('held-drag');
  await h.text('drag', 'button "Water the plants"', 'button "Finished"');
  assert.equal(await h.eval('document.title'), 'PASS');
  await open(
    `<p onpointerdown="began = Date.now()">Card</p><script>began = 0; onpointermove = () => began && (window.held ??= Date.now() - began)</script>`,
  );
  await h.text('drag', 'text "Card"', '--hold', '--by', '0,90');
  assert.ok((await h.eval('held')) >= 1000);
});

it('fails a drag before an item if the order stays', async () => {
  await open('<ul style="user-select: none"><li>One<li>Two<li>Three</ul>');
  assert.match(await h.fails('ACTION_FAILED', 'drag', 'text "Three"', 'text "One"', '--before'), /is not before/);
});

it('scrolls a target clear of sticky bars and frozen columns', async () => {
  const cells = Array.from({ length: 30 }, (_, n) => `<td><button onclick="document.title = ${n}">B${n}</button>`);
  await open(`<div style="width: 600px; overflow: auto"><table><tr><td style="position: sticky; left: 0; min-width: 420px; background: white">Name${cells.join('')}</table></div>
    <header style="position: fixed; z-index: 1; top: 100px; height: 330px; width: 100%"></header>
    <footer style="position: fixed; z-index: 1; bottom: 0; height: 150px; width: 100%"></footer>
    <div style="position: fixed; z-index: 1; top: 0; left: 700px; height: 100px; width: 100%"></div>
    <button style="margin: 2000px 0 2000px 800px" onclick="document.title = 'far'">Far</button>`);
  for (const [name, title] of [
    ['B29', '29'],
    ['B5', '5'],
    ['Far', 'far'],
  ]) {
    await h.text('click', `button "${name}"`);
    assert.equal(await h.eval('document.title'), title);
  }
});

it('reads and fills an editor that draws a part of its text, and says that it is a part', async () => {
  assert.match(await app('code-editor-window'), /\[note="partial/);
  assert.match(await h.text('find', 'line 3'), /textbox "Editor content"/);
  assert.match(await h.text('get', 'textbox', 'value'), /^"old line 1 of sixty"[^]*^! partial/m);
  const text = Array.from({ length: 60 }, (_, n) => `new line ${n + 1} of sixty`).join('\n');
  assert.match(await h.text('fill', 'textbox', text), /not confirmed/);
  assert.match(await h.text('click', 'button'), /Stored 60 lines, the first is \\"new line 1 of/);
  await app('blank-line-doubled');
  assert.equal((await h.data('get', 'textbox', 'value')).value, 'a = 1\n\nb = 2');
});

it("shows rich text's marks, links and selection", async () => {
  await app('rich-text-blind');
  assert.match(await h.text('click', 'text "fresh"', '--double'), /^! selected "fresh"$/m);
  assert.equal(await h.text('markdown'), 'We sell **fresh** bread. See our [menu](https://example.org/menu).');
  assert.equal((await h.data('find', '--role', 'link')).length, 1);
  await h.text('select-text', 'textbox', 'bread');
  assert.match(await h.text('snapshot'), /\[selection="bread"\]/);
  assert.match(await h.text('press', 'Control+u'), /^\+ mark "bread" \[hint="underline"\]$/m);
  assert.match(await h.text('press', 'ArrowLeft', '--count', '2'), /^! the caret is after "We sell fresh"$/m);
  assert.match(await h.text('snapshot'), /\[caret=13\]/);
});

it('selects no text that is ambiguous, missing or secret', async () => {
  await open('<input aria-label=Line value="start art, art"><input type=password aria-label=Key value=hunter2>');
  assert.match(await h.fails('AMBIGUOUS_TARGET', 'select-text', 'textbox "Line"', 'art'), /2 times/);
  await h.fails('ELEMENT_NOT_FOUND', 'select-text', 'textbox "Line"', 'Start');
  await h.fails('ACTION_NOT_SUPPORTED', 'select-text', 'textbox "Key"', 'hunter');
  await h.fails('ACTION_NOT_SUPPORTED', 'copy', 'textbox "Key"');
  assert.doesNotMatch(
    (await h.text('press', 'textbox "Key"', 'Control+a')) + (await h.text('snapshot')),
    /hunter|caret/,
  );
});

it('chooses chips, links and the items of a list that has no roles', async () => {
  await app('select-chips-and-links');
  const [box] = await h.data('find', '--role', 'combobox');
  assert.match(
    await h.text('select', box.ref, 'Python', 'Node'),
    new RegExp(`^selected "Python", "Node" in .*${box.ref.slice(1)}`),
  );
  await app('select-chips-and-links');
  assert.match(await h.text('select', 'combobox "Labels"', 'bug'), /^selected "bug"/);
  assert.match(await h.eval('location.href'), /#$/);

  await open(`<div class=dropdown><div id=box style="cursor: pointer" onclick="list.hidden = !list.hidden">Low</div>
    <div id=list hidden onclick="box.textContent = event.target.textContent; list.hidden = true"><div>Low</div><div>High</div></div></div>
    <p><span><button onclick="document.title = 'WRONG'">Delete</button></span></p>`);
  assert.match(await h.fails('ELEMENT_NOT_FOUND', 'select', 'css:#box', 'Top'), /It has "Low", "High"/);
  assert.equal(await h.eval('list.hidden'), true);
  await h.text('select', 'css:#box', 'High');
  await h.text('click', 'css:#box');
  await h.text('select', 'css:#box', 'Low');
  assert.equal(await h.text('get', 'css:#box', 'text'), 'Low');
  await h.fails('ACTION_NOT_SUPPORTED', 'select', 'button', 'High');
  assert.equal(await h.eval('document.title'), 'Test');
});

it('follows a path through menus', async () => {
  await app('menubar-select');
  await h.text('select', 'menuitem "File"', 'Save');
  assert.equal(await status(), 'Save');
  assert.doesNotMatch(await h.text('click', 'menuitem "File"'), /listitem/);
  for (const path of [
    ['menubar', 'File > Export > PDF'],
    ['menuitem "File"', 'Export', 'PDF'],
  ]) {
    await open(`<div role=menubar><b role=menuitem aria-haspopup=true onclick="file.hidden = false">File</b></div>
      <div role=menu id=file hidden><p role=menuitem onmouseenter="kinds.hidden = false" onclick="out.textContent = 'WRONG'">Export</div>
      <div role=menu id=kinds hidden><p role=menuitem onclick="out.textContent += 'PDF'; file.hidden = kinds.hidden = true">PDF… <kbd style="float: right">F2</kbd></div>
      <p role=status id=out>Did `);
    await h.text('select', ...path);
    assert.equal(await status(), 'Did PDF');
  }
});

it('answers the pickers of the File System Access API', async () => {
  writeFileSync(join(h.folder, 'note.txt'), 'Hello');
  await open(`<button onclick="showOpenFilePicker().then(([file]) => file.getFile()).then((file) => file.text()).then((text) => out.textContent = text)">Open</button>
    <button onclick="showSaveFilePicker({ suggestedName: 'saved.txt' }).then((file) => file.createWritable()).then(async (to) => { await to.write('Bye'); await to.close() })">Save</button>
    <button onclick="showDirectoryPicker().catch(() => {})">Folder</button><p role=status id=out>`);
  await h.text('upload', 'button "Open"', 'note.txt');
  await eventually(async () => assert.equal(await status(), 'Hello'));
  const { path } = (await h.data('click', 'button "Save"')).events.find(({ type }) => type === 'download');
  assert.equal(readFileSync(path, 'utf8'), 'Bye');
  assert.match(
    await h.fails('ACTION_NOT_SUPPORTED', 'upload', 'button "Folder"', 'note.txt'),
    /no protocol can answer/,
  );
  assert.equal(await h.eval('String(showOpenFilePicker)'), lines('function showOpenFilePicker() { [native code] }'));
});
