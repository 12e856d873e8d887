// Pages at and past the stated limits.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { encode } from 'gpt-tokenizer';
import { useHandrail } from '../web/support.js';

const { h, site, open } = useHandrail();
const slowly = ['--timeout', '50000'];
const built = (script) => `<body><script>${script}</script>`;
const assertSmall = (text) => assert.ok(text.length < 40_000 && encode(text).length <= 5000, text.slice(0, 500));

test('1,500 levels, each with a meaning', async () => {
  const script = `let at = document.body;
    for (let level = 0; level < 1500; level++) {
      at = at.appendChild(document.createElement('div'));
      Object.assign(at, { role: 'group', ariaLabel: 'Level ' + level });
    }
    at.innerHTML = '<button onclick="this.after(\`Pressed\`)">Deepest</button>'`;
  assertSmall(await open(built(script), ...slowly));
  assert.match(await h.text('click', 'button "Deepest"', ...slowly), /Pressed/);
  for (const command of [
    ['snapshot', '--full'],
    ['snapshot', '--full', '--json'],
    ['markdown'],
    ['reader', 'order', '--json'],
  ])
    assert.match(await h.text(...command, ...slowly), /Deepest/, command.join());
  await h.text('audit', ...slowly);
});

test('100,000 elements', async () => {
  const script = `document.body.innerHTML = '<ul>' + Array.from({ length: 33334 }, (_, at) =>
    '<li><a href=#>Order ' + at + '</a> <button onclick="document.title = ' + at + '">Open</button>').join('')`;
  assertSmall(await open(built(script), ...slowly));
  assertSmall(await h.text('click', 'button "Open" in "Order 33000"', ...slowly));
  assert.equal(await h.eval('document.title'), '33000');
  assert.equal((await h.text('snapshot', '--full', ...slowly)).match(/button "Open"/g).length, 33334);
});

test('5 MB of text in one node', async () => {
  const script = `const text = 'some words '.repeat(460000) + 'needle';
    document.body.innerHTML = '<p></p><button onclick="p.append(\` more\`)">Add</button>';
    window.p = document.querySelector('p');
    p.style = 'contain: strict; height: 50px';
    p.textContent = text;`;
  assertSmall(await open(built(script), ...slowly));
  assertSmall(await h.text('find', '--text', 'needle', ...slowly));
  assertSmall(await h.text('click', 'button', ...slowly));
  const whole = await h.text('snapshot', '--full', ...slowly);
  assert.ok(whole.length > 5_000_000 && whole.includes('needle more'));
});

test('lone surrogates, control characters and overrides, wherever text can be', async () => {
  const script = String.raw`const odd = 'a\ud800b\udc00\x1b[2J\x07\x9b\u202ec\0';
    document.title = odd;
    document.body.innerHTML = '<h1></h1><input><button onclick="this.after(document.title); alert(document.title)">Go</button><select><option></select>';
    for (const element of document.querySelectorAll('h1,option')) element.textContent = odd;
    Object.assign(document.querySelector('input'), { value: odd, ariaLabel: odd, title: odd + 1 });`;
  const replies = [await open(built(script))];
  for (const command of [
    'form',
    'markdown',
    'audit',
    'reader order',
    'get textbox value',
    'get text',
    'tabs',
    'sessions',
    'eval document.title',
    'click button',
    'dialog accept',
  ]) {
    replies.push(await h.text(...command.split(' ')));
    if (!/click|dialog/.test(command)) await h.data(...command.split(' '));
  }
  // eslint-disable-next-line no-control-regex -- they are what is sought.
  for (const reply of replies) assert.doesNotMatch(reply, /[\0-\b\v-\x1f\x7f-\x9f\u202e]/);
  assert.match(replies[0], /heading "a\ufffdb\ufffd/);
});

test('a hundred frames, of two sites', async () => {
  const inner = site.add(
    `<button onclick="this.after('Pressed')"></button><script>document.querySelector('button').append('In ' + location.search)</script>`,
  );
  const frames = Array.from(
    { length: 100 },
    (_, at) => `<iframe width=110 height=50 src="${at % 2 ? site.origin : site.otherOrigin}${inner}?${at}"></iframe>`,
  );
  await open(frames.join(''), ...slowly);
  await h.text('wait', '--load', ...slowly);
  assert.equal((await h.text('snapshot', '--full', ...slowly)).match(/button "In \?\d+"/g).length, 100);
  assert.match(await h.text('click', 'button "In ?98"', ...slowly), /Pressed/);
});

test('a page of too many nodes is refused, and the session goes on', async () => {
  await open('<div id=all hidden></div>');
  await h.text('eval', `void (all.innerHTML = '<br>'.repeat(500001))`, ...slowly);
  assert.match(await h.fails('LIMIT_EXCEEDED', 'snapshot', ...slowly), /500000 elements/);
  assert.match(await open('<p>Back</p>', ...slowly), /Back/);
});
