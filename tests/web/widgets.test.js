// Widgets whose ARIA is only a front: what takes the input is not what is drawn.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fillEditor } from './editors.js';
import { bundle, packaged, useHandrail } from './support.js';

const { h, site, open } = useHandrail();

test('select works in boxes with a hidden field, with rows that have no role, and with a virtual list', async () => {
  const script = site.file('text/javascript; charset=utf-8', bundle('tests/web/apps/selects.jsx'));
  await open(
    `<style>${packaged('rc-select/assets/index.css')}</style><div id=app></div><script src="${script}"></script>`,
  );
  const select = (name, ...labels) => h.text('select', `combobox "${name}"`, ...labels, '--timeout', '30000');
  await select('Plain', 'Item 3');
  await select('Several', 'Item 1', 'Item 2');
  assert.match(await select('Several', 'Item 2'), /already/);
  assert.equal(await h.data('is', 'combobox "Several"', 'expanded'), false);
  await select('Long', 'Item 45');
  assert.equal(await h.eval('state.Long'), 45);
  await select('Long', 'Item 4');
  await h.fails('ELEMENT_NOT_FOUND', 'select', 'combobox "Long"', 'Item 60', '--timeout', '30000');
  await select('Searched', 'Item 50');
  await select('Searched', 'Item 5');
  assert.deepEqual(await h.eval('state'), { Plain: 3, Several: [1, 2], Long: 4, Searched: 5 });
});

test("fill replaces all of a code editor's text", () => fillEditor(h, site, open));

test('a reply waits for an animation inside a shadow root', async () => {
  await open(`<button onclick="leave()">Dismiss</button><div id=host></div><script>
    host.attachShadow({ mode: 'open' }).innerHTML = '<p>Toast</p>';
    const toast = host.shadowRoot.firstChild;
    leave = () => (toast.animate({ opacity: [1, 0] }, 400).onfinish = () => toast.remove())</script>`);
  assert.match(await h.text('click', 'button'), /^- text "Toast"/m);
});

test('an error that a page repeats is told once', async () => {
  await open(`<button onclick="for (const n of [1, 1, 2]) setTimeout(() => { throw Error('No. ' + n) })">Go</button>`);
  assert.deepEqual((await h.text('click', 'button')).match(/No\. \d/g), ['No. 1', 'No. 2']);
});

test('a space of no width is no part of a name or a value', async () => {
  await open(`<p id=label>Size</p>
    <div id=box role=combobox tabindex=0 aria-expanded=false aria-labelledby="label box"><span>&#8203;</span></div>`);
  assert.match(await h.text('snapshot'), /combobox "Size" \[collapsed\] \[e\d+\]$/m);
  assert.equal(await h.data('is', 'combobox "Size"', 'expanded'), false);
});

test('an option is chosen by its own text when a style adds a hint to it', async () => {
  await open(`<style>li::after { content: " Press to select" }</style>
    <ul role=listbox aria-label=Fruit onclick="event.target.ariaSelected = true">
    <li role=option aria-selected=false>Apple pie<li role=option aria-selected=false id=apple>Apple</ul>`);
  await h.text('select', 'listbox', 'Apple');
  assert.equal(await h.eval('[...document.querySelectorAll("[aria-selected=true]")].map((o) => o.id).join()'), 'apple');
});

test('a switch whose input has no size is clicked on its track, if the track holds nothing else', async () => {
  const input = (name) =>
    `<input id=${name} type=checkbox role=switch aria-label=${name} style="position:absolute;width:0;height:0;margin:0;opacity:0">`;
  await open(`<div style="width:40px;height:20px;background:gray" onclick="Wifi.checked = !Wifi.checked">${input('Wifi')}</div>
    <div onclick="window.deleted = true">${input('Sound')}Delete</div>`);
  await h.text('check', 'switch "Wifi"');
  assert.equal(await h.eval('Wifi.checked'), true);
  await h.run(['check', 'switch "Sound"', '--timeout', '500']);
  assert.equal(await h.eval('window.deleted === true'), false);
});

test('select works in a read-only text field that opens a list, and leaves a chosen option on', async () => {
  await open(`<div><span id=chips></span><input id=box readonly aria-label=Fruit aria-haspopup=listbox></div>
    <ul id=list role=listbox hidden><li role=option>Apple<li role=option>Pear<li role=option>Plum</ul>
    <input readonly aria-label=Total value=3><script>
    const show = (is) => { list.hidden = !is; is ? box.setAttribute('aria-controls', 'list') : box.removeAttribute('aria-controls') };
    box.onclick = () => show(list.hidden);
    onkeydown = ({ key }) => key === 'Escape' && show(false);
    chosen = () => [...list.querySelectorAll('[aria-selected=true]')].map((option) => option.innerText);
    list.onclick = ({ target }) => {
      target.ariaSelected = target.ariaSelected !== 'true';
      chips.innerHTML = chosen().map((label) => '<span style="display:inline-flex"><div>' + label + '</div></span>').join('');
    }</script>`);
  await h.text('select', 'textbox "Fruit"', 'Apple', 'Plum');
  assert.match(await h.text('select', 'textbox "Fruit"', 'Plum'), /already/);
  assert.deepEqual(await h.eval('[chosen(), list.hidden]'), [['Apple', 'Plum'], true]);
  assert.match(await h.fails('ELEMENT_NOT_FOUND', 'select', 'textbox "Total"', '4', '--timeout', '2000'), /no options/);
});

test('select does not say "selected" of a choice that a second click takes back', async () => {
  const page = (
    attributes,
  ) => `<p>Plum season</p><input id=box ${attributes} aria-label=Fruit aria-controls=list value=Plum>
    <ul id=list role=listbox hidden><li role=option>Pear<li role=option aria-selected=true>Plum</ul><script>
    box.onclick = () => (list.hidden = false);
    list.onclick = ({ target }) => { box.value = box.value === target.innerText ? '' : target.innerText; list.hidden = true }</script>`;
  await open(page('readonly'));
  assert.match(await h.text('select', 'textbox', 'Plum'), /already/);
  assert.equal(await h.eval('box.value'), 'Plum');
  await open(page('role=combobox'));
  await h.fails('ACTION_FAILED', 'select', 'combobox', 'Plum', '--timeout', '2000');
});

test('a box keeps its ref when its first chip takes it out of what looked like a row', async () => {
  const box = (name) => `<div style="cursor:pointer" id=${name} onclick="list.hidden = false"><input role=combobox
    readonly aria-label=${name} aria-controls=list style="cursor:pointer"><div>Select</div></div>`;
  await open(`${box('Main')}${box('Sides')}
    <ul id=list role=listbox aria-multiselectable=true hidden><li role=option>Pear<li role=option>Plum</ul><script>
    list.onclick = ({ target }) => {
      target.ariaSelected = true;
      Sides.lastChild.hidden = true;
      Sides.style.cursor = Sides.onclick = null;
      Sides.insertAdjacentHTML('afterbegin', '<div>' + target.innerText + '<button>Remove</button></div>');
    }</script>`);
  const ref = await h.ref('combobox', 'Sides');
  await h.text('select', ref, 'Pear', 'Plum');
  assert.equal(await h.ref('combobox', 'Sides'), ref);
});
