import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { useHandrail } from './support.js';

const { h, open } = useHandrail();

test('fill works on every kind of field, in any script', async () => {
  const fields = [
    ['<input id=f value=old>', '你好 مرحبا 👩‍👩‍👧 "\\ </script>'],
    ['<input id=f value=old>', ''],
    ['<input id=f>', '-5 --x'],
    ['<textarea id=f>old</textarea>', 'one\n\ntwo'],
    ['<input id=f type=number value=1>', '-2.5'],
    ['<input id=f type=email>', 'a@b.example'],
    ['<input id=f type=date>', '2031-03-09'],
    ['<input id=f type=time>', '09:30'],
    ['<input id=f type=month>', '2031-03'],
    ['<input id=f type=datetime-local>', '2031-03-09T09:30'],
    ['<input id=f type=color>', '#ff8800'],
    ['<input id=f type=range>', '73'],
    ['<input id=f type=password value=old>', 'new'],
    ['<div id=f contenteditable><b>old</b></div>', 'one\ntwo'],
    ['<input id=f list=l><datalist id=l><option>tea</datalist>', 'te'],
  ];
  for (const [markup, text] of fields) {
    await open(markup.replace('id=f', 'id=f aria-label=F'));
    await h.text('fill', '"F"', text);
    assert.equal(await h.eval('f.value ?? f.innerText'), text, markup);
  }
});

test('a value that a field cannot hold is refused, and the old one kept', async () => {
  const fields = [
    ['<input id=f type=date value=2020-01-01>', '03/09/2031', /YYYY-MM-DD/],
    ['<input id=f type=number value=1>', 'many', /a number/],
    ['<input id=f type=range value=10 step=5>', '12', /steps of 5/],
    ['<input id=f value=ab maxlength=2>', 'abc', /at most 2/],
    ['<input id=f value=a>', 'b\nc', /single line/],
    ['<input id=f value=a readonly>', 'b', /read-only/],
    ['<input id=f value=a disabled>', 'b', /disabled/],
    ['<input id=f value=a oninput="setTimeout(() => this.value = \'a\', 200)">', 'b', /did not keep/],
    ['<input id=f value=a onfocus="g.focus()"><input id=g>', 'b', /focus/],
  ];
  for (const [markup, text, reason] of fields) {
    await open(markup.replace('id=f', 'id=f aria-label=F'));
    assert.match(await h.fails('ACTION_FAILED', 'fill', '"F"', text, '--timeout', '2500'), reason);
    assert.equal(await h.eval('f.value + (window.g?.value ?? "")'), /value=([^ >]+)/.exec(markup)[1]);
  }
});

test('a reformatted value is reported, and a mask that takes only keys is typed into', async () => {
  await open(
    `<input aria-label=Code oninput="this.value = this.value.toUpperCase()"><input aria-label=Pin id=pin onbeforeinput="return event.data.length === 1">`,
  );
  assert.match(await h.text('fill', '"Code"', 'ab-1'), /reformatted it as "AB-1"/);
  await h.text('fill', '"Pin"', '4711');
  assert.equal(await h.eval('pin.value'), '4711');
});

test('a password is not echoed, whether it is kept, refused or sent in an address', async () => {
  await open(
    '<form><input type=password name=p aria-label=P></form><input type=password aria-label=Q oninput="this.value = this.value.slice(0, 3)">',
  );
  assert.doesNotMatch(await h.fails('ACTION_FAILED', 'fill', '"Q"', 'heron-97'), /her/);
  assert.doesNotMatch(await h.text('fill', '"P"', 'heron 97!', '--json'), /heron/);
  assert.doesNotMatch(
    (await h.text('press', 'Enter')) + (await h.text('snapshot', '--json')) + (await h.text('tabs')),
    /heron/,
  );
});

test('a password stays masked in a field that takes its place', async () => {
  await open(
    `<div id=box><input type=password aria-label=P></div><button onclick="box.innerHTML = '<input aria-label=P value=' + box.firstChild.value + '>'">Show</button>`,
  );
  await h.text('fill', '"P"', 'heron-97');
  assert.doesNotMatch((await h.text('click', '"Show"')) + (await h.text('snapshot')), /heron/);
});

test('a field that judges on change does so once, before the value is read back', async () => {
  await open(
    '<input aria-label=Count id=f onchange="changes++; this.value = Math.min(10, this.value)"><script>changes = 0</script>',
  );
  await h.text('fill', '"Count"', '7');
  assert.deepEqual(await h.eval('[document.activeElement.id, f.blur(), changes]'), ['f', null, 1]);
  assert.match(await h.fails('ACTION_FAILED', 'fill', '"Count"', '100'), /holds "10"/);
});

test('an editor of paragraphs reads back its blank lines', async () => {
  await open('<div contenteditable aria-label=E><p>old</p></div>');
  assert.equal((await h.data('fill', '"E"', 'one\n\ntwo')).post_state.value, 'one\n\ntwo');
});

test('a list that only backs a widget, and a menu item that closes unchecked, are no success', async () => {
  await open(`<select aria-label=Store tabindex=-1 style="position:absolute;clip-path:inset(50%)"><option>A<option>B</select>
    <div role=menu id=menu><div role=menuitemcheckbox aria-checked=false onclick="menu.hidden = true">Locked</div></div>`);
  assert.match(await h.fails('ACTION_FAILED', 'select', '"Store"', 'B'), /widget/);
  await h.fails('ACTION_FAILED', 'check', '"Locked"');
});

test('fill reaches the field inside a combobox that only wraps it', async () => {
  await open('<div role=combobox aria-label=City aria-expanded=false><input id=f></div>');
  await h.text('fill', 'combobox', 'Oslo');
  assert.equal(await h.eval('f.value'), 'Oslo');
});

test('ARIA sliders and spin buttons are stepped to their value', async () => {
  const stepper = (role, up, down) => `<div role=${role} tabindex=0 aria-label=${role} aria-valuenow=10
    onkeydown="this.ariaValueNow = Math.min(90, +this.ariaValueNow + ({ ${up}: 5, ${down}: -5 }[event.key] ?? 0)); this.ariaValueText = this.ariaValueNow + ' degrees'">x</div>`;
  await open(stepper('slider', 'ArrowRight', 'ArrowLeft') + stepper('spinbutton', 'ArrowUp', 'ArrowDown'));
  assert.equal((await h.data('fill', 'slider', '75')).post_state.value, '75 degrees');
  assert.equal((await h.data('fill', 'spinbutton', '-20')).post_state.value, '-20 degrees');
  assert.match(await h.fails('ACTION_FAILED', 'fill', 'slider', '200'), /stops at 90/);
});

test('type sends keys one by one, and press takes chords', async () => {
  await open(
    '<input id=f aria-label=F value=a onkeydown="keys.push(event.code)"><input id=g aria-label=G><script>keys = []</script>',
  );
  await h.text('type', '"F"', 'B!é');
  assert.deepEqual(await h.eval('[f.value, ...keys]'), ['aB!é', 'KeyB', 'Digit1', '']);
  await h.text('press', 'ctrl+A');
  await h.text('type', 'z');
  assert.equal(await h.eval('f.value'), 'z');
  assert.match(await h.text('press', 'Tab'), /focus is on textbox "G"/);
  assert.match(await h.fails('INVALID_ARGS', 'press', 'Hello'), /not a key/);
  assert.match(await h.text('focus', '"G"'), /already focused/);
  await h.eval('g.onkeydown = () => false; 0');
  await h.fails('ACTION_FAILED', 'type', '"G"', 'abc');
});

test('native lists take several options, and refuse disabled and unknown ones', async () => {
  await open(`<select id=s multiple aria-label=Many onchange="changes++"><option selected>A<optgroup label=G><option>B<option value=c>See</optgroup><option disabled>D</select>
    <select aria-label=Stubborn onchange="this.selectedIndex = 0"><option>One<option>Two</select><script>changes = 0</script>`);
  await h.text('select', '"Many"', 'B', 'c');
  assert.match(await h.text('select', '"Many"', 'See', 'B'), /already/);
  assert.deepEqual(await h.eval('[changes, ...[...s.selectedOptions].map((option) => option.text)]'), [1, 'B', 'See']);
  await h.fails('ACTION_FAILED', 'select', '"Many"', 'D');
  assert.match(await h.fails('ELEMENT_NOT_FOUND', 'select', '"Many"', 'E'), /"A", "B", "See"/);
  await h.fails('ACTION_FAILED', 'select', '"Stubborn"', 'Two', '--timeout', '1000');
  await h.fails('ACTION_NOT_SUPPORTED', 'select', '"Stubborn"', 'One', 'Two');
});

test('an editable combobox is typed into until the option shows, and left alone if it never does', async () => {
  await open(`<input id=box role=combobox aria-label=City aria-expanded=false aria-controls=list value=Rome><ul id=list role=listbox hidden></ul><script>
    const show = (cities) => { list.innerHTML = cities.map((city) => '<li role=option>' + city).join(''); box.ariaExpanded = !(list.hidden = !cities.length) };
    box.oninput = () => setTimeout(() => show(['Oslo', 'Osaka'].filter((city) => city.startsWith(box.value))), 80);
    list.onclick = ({ target }) => { chosen = box.value = target.textContent; show([]) }</script>`);
  await h.text('select', 'combobox', 'Osaka');
  assert.equal(await h.eval('chosen'), 'Osaka');
  await h.fails('ELEMENT_NOT_FOUND', 'select', 'combobox', 'Atlantis');
  assert.equal(await h.eval('box.value'), 'Osaka');
});

test('an ARIA listbox ends up with just the options asked for', async () => {
  await open(`<ul role=listbox aria-multiselectable=true onclick="event.target.ariaSelected = event.target.ariaSelected !== 'true'">
    <li role=option aria-selected=true>A<li role=option aria-selected=false>B<li role=option aria-selected=false>C</ul>`);
  await h.text('select', 'listbox', 'B', 'C');
  assert.deepEqual(await h.eval('[...document.querySelectorAll("li")].map((option) => option.ariaSelected)'), [
    'false',
    'true',
    'true',
  ]);
});

test('check reaches its state from mixed, and fails once where the page refuses', async () => {
  await open(`<div role=checkbox tabindex=0 aria-checked=mixed onclick="this.ariaChecked = { mixed: true, true: false, false: 'mixed' }[this.ariaChecked]">All</div>
    <label><input type=checkbox onclick="clicks++; return false">Stuck</label><label><input type=radio checked>Only</label><button>Plain</button><script>clicks = 0</script>`);
  assert.deepEqual((await h.data('uncheck', '"All"')).post_state.states, ['enabled', 'focused']);
  await h.text('check', '"All"');
  assert.equal(await h.data('is', '"All"', 'checked'), true);
  await h.fails('ACTION_FAILED', 'check', '"Stuck"', '--timeout', '1000');
  assert.equal(await h.eval('clicks'), 1);
  await h.fails('ACTION_NOT_SUPPORTED', 'uncheck', '"Only"');
  for (const action of ['check', 'toggle', 'expand', 'collapse'])
    await h.fails('ACTION_NOT_SUPPORTED', action, '"Plain"');
});

test('tree items expand by key or by click, without touching their children', async () => {
  const tree = (
    handlers,
  ) => `<style>[aria-expanded=false]>ul{display:none}</style><ul role=tree><li role=treeitem id=top_ tabindex=0 aria-expanded=false ${handlers}><span>Docs</span>
    <ul role=group>${'<li role=treeitem onclick="wrong = true">File'.repeat(5)}</ul></ul><script>wrong = false</script>`;
  for (const handlers of [
    `onkeydown="this.ariaExpanded = event.key === 'ArrowRight'"`,
    `onclick="this.ariaExpanded = this.ariaExpanded !== 'true'"`,
  ]) {
    await open(tree(handlers));
    assert.match(await h.text('expand', 'treeitem "Docs"'), /\+ +treeitem "File"/);
    const { action, post_state } = await h.data('collapse', 'treeitem "Docs"');
    assert.deepEqual(
      [action, post_state.states.includes('expanded'), await h.eval('wrong')],
      ['collapse', false, false],
    );
  }
});

test('files go to a field, to a button that asks for them, or to an open chooser', async () => {
  writeFileSync(join(h.folder, 'a b.txt'), 'hello');
  await open(
    `<input type=file aria-label=One id=one><input type=file id=unseen hidden multiple><button onclick="unseen.click()">Attach</button>`,
  );
  assert.match(await h.text('upload', '"One"', 'a b.txt'), /value="a b.txt"/);
  assert.equal(await h.eval('one.files[0].text()'), 'hello');
  await h.text('upload', '"Attach"', 'a b.txt', 'a b.txt');
  assert.equal(await h.eval('unseen.files.length'), 2);
  assert.match(await h.text('click', '"Attach"'), /file chooser is open/);
  await h.text('upload', 'a b.txt');
  assert.equal(await h.eval('unseen.files.length'), 1);
  await h.fails('FILE_ERROR', 'upload', '"One"', 'missing.txt');
  await h.fails('ACTION_NOT_SUPPORTED', 'upload', '"One"', 'a b.txt', 'a b.txt');
});

test('get reads text, value, bounds and actions', async () => {
  await open(
    '<main><p>One</p><p>- two</p></main><input aria-label=F value=v style="position:fixed;left:5px;top:6px;box-sizing:border-box;width:70px;height:20px">',
  );
  assert.equal((await h.data('get', 'main', 'text')).value, 'One\n- two');
  assert.equal(await h.text('get', 'main', 'text'), '"One"\n"- two"');
  assert.equal(await h.text('get', '"F"', 'value'), 'v');
  assert.deepEqual((await h.data('get', '"F"', 'bounds')).value, { x: 5, y: 6, width: 70, height: 20 });
  assert.match(await h.text('get', '"F"', 'actions'), /fill type/);
  assert.equal(await h.text('get', 'title'), 'Test');
  await h.fails('INVALID_ARGS', 'is', '"F"', 'happy');
});
