// Dumps of Android screens, read with no device. Each is shaped as its toolkit's are.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { Handrail } from '../web/support.js';

const h = new Handrail();
after(() => h.dispose());

/** `traits` are the attributes that are true, and `#id`. */
function view(name, traits, attributes = {}, ...children) {
  const all = { class: name.includes('.') ? name : `android.widget.${name}`, package: 'com.example', enabled: true };
  for (const word of traits.split(' ').filter(Boolean))
    Object.assign(all, word[0] === '#' ? { 'resource-id': `com.example:id/${word.slice(1)}` } : { [word]: true });
  const pairs = Object.entries({ ...all, bounds: '[0,0][100,100]', ...attributes });
  return `<node ${pairs.map(([key, value]) => `${key}="${value}"`).join(' ')}>${children.join('\n')}</node>`;
}
const text = (words, attributes) => view('TextView', '', { text: words, ...attributes });
const plain = (traits, attributes, ...children) => view('android.view.View', traits, attributes, ...children);
const root = (...children) => view('FrameLayout', '', { bounds: '[0,0][1080,2400]' }, ...children);
const dump = (...roots) =>
  `<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>\n<hierarchy rotation="0">${roots.join('')}</hierarchy>`;

let count = 0;
function file(bytes, ending = 'xml') {
  const path = join(h.folder, `${++count}.${ending}`);
  writeFileSync(path, bytes);
  return path;
}
const read = async (bytes, ending) =>
  (await h.text('snapshot', '--file', file(bytes, ending))).replace(/ \[e\d+\]/g, ' *');
const lines = async (...children) => (await read(dump(root(...children)))).split('\n').slice(1);

test('classic views have their roles and states, and a container the name of its content', async () => {
  const row = (...children) => view('LinearLayout', 'clickable focusable', {}, ...children);
  assert.deepEqual(
    await lines(
      view('ImageButton', 'clickable #fab', { NAF: true }),
      view('Button', 'clickable', { text: 'OK', 'content-desc': 'Confirm order', enabled: false }),
      view('EditText', 'clickable focusable focused', { text: 'Email', hint: 'Email' }),
      view('CheckedTextView', 'checkable checked clickable', { text: 'Daily' }),
      view('Spinner', 'clickable', {}, text('Small')),
      view('TextView', 'selected focusable', { text: 'A title that runs' }),
      view(
        'androidx.recyclerview.widget.RecyclerView',
        'scrollable focusable',
        {},
        row(view('ImageView', '', { 'content-desc': 'Ada' }), text('Ada'), text('Online')),
        row(text('Wi-Fi'), view('Switch', 'checkable checked')),
        row(text('Draft'), view('ImageButton', 'clickable', { 'content-desc': 'Delete' })),
      ),
      text('No area', { bounds: '[0,0][0,0]' }),
      text('Hidden', { 'visible-to-user': false }),
      view('FrameLayout', '', { bounds: '[0,0][0,0]' }, text('Spills out')),
    ),
    [
      '- button [description="fab"] *',
      '- button "Confirm order" [disabled] * > text "OK"',
      '- textbox "Email" [focused] *',
      '- checkbox "Daily" [checked] *',
      '- combobox [value="Small"] [collapsed] *',
      '- text "A title that runs"',
      '- list [scrollable] *',
      '  - listitem > button "Ada, Online" *',
      '  - listitem > switch "Wi-Fi" [checked] *',
      '  - listitem "Draft" [clickable] * > button "Delete" *',
      '- text "Spills out"',
    ],
  );
  for (const role of ['RecyclerView', 'androidx.recyclerview.widget.RecyclerView', 'list'])
    assert.equal((await h.data('find', '--role', role)).length, 1);
  assert.deepEqual(
    (await h.data('views', '--id', 'fab')).map((each) => each.class),
    ['android.widget.ImageButton'],
  );
  await h.fails('ACTION_NOT_SUPPORTED', 'click', '"Delete"');
});

test('Compose, Flutter, React Native and WebView read alike', async () => {
  assert.deepEqual(
    await lines(
      plain('clickable focusable', {}, text('Start'), view('Button', '')),
      plain('clickable checkable checked', {}, text('Express'), view('RadioButton', '')),
      view('EditText', 'clickable focusable', {}, text('Symptoms')),
      plain('', {}, plain('focusable selected', {}, text('Home')), plain('clickable', {}, text('Search'))),
      plain('focusable', { 'content-desc': 'Catalogue' }),
      view('Button', 'clickable', { 'content-desc': 'Julia&#10;2D' }),
      view('android.view.ViewGroup', 'focusable', { 'content-desc': 'loginBtn' }, text('Log in')),
      view(
        'android.webkit.WebView',
        'focusable',
        { text: 'News' },
        text('Today'),
        plain('clickable', { 'content-desc': 'More' }, text('More')),
      ),
    ),
    [
      '- button "Start" *',
      '- radio "Express" [checked] *',
      '- textbox "Symptoms" *',
      '- button "Home" [selected] *',
      '- button "Search" *',
      '- text "Catalogue"',
      '- button "Julia 2D" *',
      '- button "loginBtn" * > text "Log in"',
      '- document "News"',
      '  - text "Today"',
      '  - button "More" *',
    ],
  );
});

test('every window is read, in each form that lists several', async () => {
  const bar = view('FrameLayout', '', { package: 'com.android.systemui' }, text('9:41'));
  const expected = 'application "com.example"\n- text "Inbox"\n- window "com.android.systemui" * > text "9:41"';
  assert.equal(await read(dump(bar, root(text('Inbox')))), expected);
  const window = (type, content) => `<window type="${type}"><hierarchy>${content}</hierarchy></window>`;
  const windows = window('TYPE_SYSTEM', bar) + window('TYPE_APPLICATION', root(text('Inbox')));
  assert.equal(await read(`<displays><display id="0">${windows}</display></displays>`), expected);
  const appium = '<hierarchy><android.widget.Button package="com.example" text="Go" displayed="true"/></hierarchy>';
  assert.equal(await read(appium + dump(root(text('Second')))), 'application "com.example"\n- button "Go" *');
});

test('a dump reads the same however it was saved', async () => {
  const clean = dump(root(text('Zoë 已充满 &#128247; &lt;&amp;'), view('Button', 'clickable', { text: 'Go' })));
  const expected = await read(clean);
  assert.match(expected, /"Zoë 已充满 📷 <&"/);
  const windows = `\ufeff${clean.replaceAll('\n', '\r\n')}UI hierchary dumped to: /dev/tty\r\n`;
  for (const bytes of [
    windows,
    Buffer.from(windows, 'utf16le'),
    Buffer.from(windows, 'utf16le').swap16(),
    Buffer.from(clean, 'utf16le'),
    `$ adb exec-out uiautomator dump /dev/tty\njava.io.FileNotFoundException {x}\n\tat Theme.<init>(T.java)\n${clean}\n$ `,
    clean.replace('&#128247;', '&#55357;&#xdcf7;'),
    clean.replaceAll('\n', '\r\r\n'),
  ])
    assert.equal(await read(bytes, 'txt'), expected);
  assert.deepEqual(await lines(text('a&#55357;b&#0;c&#27;[2J')), ['- text "a�b�c\\u001b[2J"']);
});

test('a saved snapshot that speaks of <hierarchy> is still one', async () => {
  const saved = await h.text('snapshot', '--json', '--file', file(dump(root(text('&lt;hierarchy> Killed')))));
  assert.match(await read(saved, 'json'), /text "<hierarchy> Killed"/);
});

test('a password never leaves a dump', async () => {
  const path = file(
    dump(root(view('LinearLayout', 'clickable', {}, view('EditText', 'password', { text: 'hunter2' })))),
  );
  for (const args of [['snapshot'], ['views'], ['reader', 'order'], ['get', 'textbox', 'value']])
    assert.doesNotMatch(await h.text(...args, '--json', '--file', path), /hunter/);
  assert.equal(await h.text('get', 'textbox', 'value'), '••••');
});

test('what is not a whole dump is refused with the cause, and the target stays', async () => {
  const whole = dump(root(text('Kept')));
  await read(whole);
  for (const [bytes, cause] of [
    [whole.slice(0, -20), /is cut off/],
    [whole.slice(0, -40) + whole, /broken or cut off/],
    ['ERROR: could not get idle state.\n', /could not get idle state.*never kept still/],
    [
      Buffer.from('\ufeffERROR: null root node returned by UiTestAutomationBridge.\r\n', 'utf16le'),
      /null root node.*screen was off/,
    ],
    ['UI hierchary dumped to: /sdcard/window_dump.xml\n', /stayed on the device/],
    ['adb: no devices/emulators found\n', /no devices/],
    ['<hierarchy rotation="0" />', /shows no views/],
    ['<html></html>', /has no <hierarchy>/],
    ['', /is empty/],
  ])
    assert.match(await h.fails('FILE_ERROR', 'snapshot', '--file', file(bytes)), cause);
  await h.fails('LIMIT_EXCEEDED', 'snapshot', '--file', file(dump('<node>'.repeat(1e5) + '</node>'.repeat(1e5))));
  assert.match(await h.text('snapshot'), /Kept/);
});

test('the stops of a dump are an estimate, with a cursor of their own', async () => {
  const at = (top) => ({ bounds: `[0,${top}][1080,${top + 100}]` });
  const path = file(
    dump(
      root(
        view(
          'FrameLayout',
          '#overlay',
          { bounds: '[0,0][1080,2400]' },
          view('Button', 'clickable', { text: 'Last', ...at(2000) }),
        ),
        text('First', at(0)),
        view(
          'ListView',
          'focusable',
          { bounds: '[0,100][1080,500]' },
          view('LinearLayout', '', at(100), text('Ada', at(100)), text('Online', at(100))),
        ),
        view(
          'LinearLayout',
          'clickable',
          at(600),
          text('Card', at(600)),
          view('CheckBox', 'checkable clickable focusable', { text: 'Star', ...at(600) }),
        ),
      ),
    ),
  );
  assert.match(await h.text('reader', 'order', '--file', path), /\n! this order is an estimate/);
  const order = ['First', 'Ada, Online', 'Card', 'Star, check box, not checked', 'Last, button'];
  assert.deepEqual(
    (await h.data('reader', 'order')).map(({ speech }) => speech),
    order,
  );
  for (const speech of [...order, order.at(-1)]) assert.equal((await h.data('reader', 'next')).speech, speech);
  await h.text('reader', 'set', 'text "Online"');
  assert.equal((await h.data('reader', 'previous')).speech, 'First');
  assert.equal(await h.text('reader', 'clear'), 'the cursor is on nothing');
  await h.fails('INVALID_ARGS', 'reader', 'set');
});

test('keeps words that repeat or equal a hint, and no copy of a password', async () => {
  assert.deepEqual(
    await lines(
      view('LinearLayout', 'clickable', {}, text('5'), text('5')),
      text('Total', { hint: 'Total' }),
      view('EditText', 'password focusable', { text: 'hunter2', 'content-desc': 'PIN, hunter2' }, text('hunter2')),
    ),
    ['- button "5, 5" *', '- text "Total"', '- textbox [value="••••"] [secure] *'],
  );
});
