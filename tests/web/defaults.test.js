// Under default settings nothing is lost, and no secret is given away.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { addressOf } from '../cases.js';
import { useHandrail } from './support.js';

const { h, site, open } = useHandrail();
const other = () => site.origin + site.add('<h1>Other</h1>');
const read = (name) => readFileSync(join(h.folder, name), 'utf8');

async function editUnsaved() {
  await h.text('open', other(), '--discard');
  await h.text('open', addressOf(site, 'apps/unsaved-work.html'));
  await h.text('type', 'textbox "Code"', '!');
}

test('a page with unsaved work is left only once the caller has answered its question', async () => {
  await editUnsaved();
  for (const command of [['open', other()], ['reload'], ['back'], ['tab', 'close']]) {
    assert.match(await h.fails('DIALOG_OPEN', ...command), /unsaved work[^]*--discard/);
    assert.equal(await h.eval('c.value'), 'line one\nline two!');
  }
  assert.equal((await h.data('tabs')).length, 1);
  await h.text('dialog', 'dismiss');
  await h.fails('DIALOG_OPEN', 'back');
  assert.match(await h.text('dialog', 'accept'), /heading "Other"/);

  for (const command of [['reload'], ['tab', 'close']]) {
    await editUnsaved();
    await h.text(...command, '--discard');
    assert.doesNotMatch(await h.text('snapshot'), /two!/);
  }
});

test('open answers no question that the page is waiting on', async () => {
  await open(`<button onclick="document.title = confirm('Save first?')">Close</button>`);
  await h.text('click', 'button');
  assert.match(await h.fails('DIALOG_OPEN', 'open', other()), /Save first\?/);
  await h.text('dialog', 'accept');
  assert.equal(await h.eval('document.title'), 'true');
});

test('other options do not replace a running browser unasked', async () => {
  await open('<script>document.cookie = "login=1"</script>');
  await h.text('open', other(), '--browser', 'chromium');
  assert.match(await h.fails('ACTION_FAILED', 'open', other(), '--profile', 'profile'), /--discard/);
  assert.equal(await h.eval('document.cookie'), 'login=1');
  await h.text('open', other(), '--profile', 'profile', '--discard');
  assert.equal(await h.eval('document.cookie'), '');
  await h.text('close');
});

test('a file is replaced only by one of its own kind', async () => {
  const page = site.origin + site.add('<html lang=en><main><h1>Prices</h1><table><tr><th>A<tr><td>1</table></main>');
  await h.text('open', page);
  writeFileSync(join(h.folder, 'one.flow'), `handrail flow 1\nopen ${page}\n`);
  const writers = {
    'a.png': (file) => ['screenshot', file],
    'a.pdf': (file) => ['pdf', file],
    'a.csv': (file) => ['table', 'table', '--output', file],
    'table.json': (file) => ['table', 'table', '--output', file],
    'a.md': (file) => ['markdown', '--output', file],
    'state.json': (file) => ['state', 'save', file],
    'a.html': (file) => ['audit', '--output', file],
    'a.sarif': (file) => ['audit', '--output', file],
    'audit.json': (file) => ['audit', '--output', file],
    'audit.txt': (file) => ['audit', '--output', file],
    'map.json': (file) => ['explore', page, '--in-session', '--output', file],
    'a.xml': (file) => ['replay', 'one.flow', '--junit', file],
  };
  writeFileSync(join(h.folder, 'thesis.docx'), 'PK my thesis');
  for (const [file, command] of Object.entries(writers)) {
    assert.match(await h.fails('FILE_ERROR', ...command('thesis.docx')), /exists, and is not/);
    await h.text(...command(file));
    // A copy is one that this daemon has not written.
    writeFileSync(join(h.folder, `old-${file}`), readFileSync(join(h.folder, file)));
    await h.text(...command(`old-${file}`));
  }
  assert.equal(read('thesis.docx'), 'PK my thesis');
});

test('tab-order and audit change nothing in the page', async () => {
  let saves = 0;
  site.routes.set('/autosave', (_, response) => response.end(String(++saves)));
  await h.text('open', addressOf(site, 'apps/unsaved-work.html'));
  await h.eval('c.focus(); c.select()');
  const before = await h.text('snapshot');
  assert.match(await h.text('reader', 'tab-order'), /Code[^]*Email[^]*Last[^]*Save/);
  await h.text('audit');
  assert.equal(await h.text('snapshot'), before);
  assert.deepEqual([saves, await h.eval('c.selectionEnd - c.selectionStart')], [0, 17]);
});

test('explore follows no link that signs out or changes something', async () => {
  const page = addressOf(site, 'apps/harmful-links.html');
  site.routes.set('/apps/harmful-links.html', `${site.routes.get('/apps/harmful-links.html')}<a href=/about>About</a>`);
  const asked = [];
  const note = ({ url }) => asked.push(url);
  await h.text('open', page);
  site.server.on('request', note);
  await h.text('explore', page, '--in-session');
  site.server.off('request', note);
  assert.deepEqual(
    asked.filter((url) => url !== '/favicon.ico'),
    ['/apps/harmful-links.html', '/about'],
  );
});

test('cards, codes, passwords and tokens are in no reply, history or flow', async () => {
  const values = {
    'Card number': '4242424242424242',
    CVC: '7351',
    'One-time code': '482915',
    'API token': 'tok-a1b2c3',
    Password: 'hunter-two',
    Nummer: '5555 5555 5555 4444',
  };
  const page = addressOf(site, 'apps/card-form.html');
  site.routes.set('/apps/card-form.html', `${site.routes.get('/apps/card-form.html')}<input aria-label=Nummer>`);
  site.routes.set('/charge', '<a href="/next?api_key=key-998877">Next</a>');
  let said = await h.text('record', 'start', 'pay.flow');
  said += await h.text('open', `${page.replace('//', '//dev:letmein@')}?access_token=tok-112233&page=2`);
  for (const [name, value] of Object.entries(values)) said += await h.text('fill', `textbox "${name}"`, value);
  const reads = [
    ['form'],
    ['snapshot', '--urls'],
    ['source'],
    ['tabs'],
    ['sessions'],
    ['get', 'url'],
    ['history', '--json'],
  ];
  for (const command of [...reads, ['click', 'button "Pay"'], ...reads, ['record', 'stop']])
    said += await h.text(...command);
  // A time may have a code's digits in it.
  said = said.replace(/"time":\d+/g, '') + read('pay.flow');
  for (const secret of [...Object.values(values), 'letmein', 'tok-112233', 'key-998877'])
    assert.ok(
      !said.includes(secret),
      `${secret} is in ${said.slice(said.indexOf(secret) - 200, said.indexOf(secret) + 50)}`,
    );
  assert.match(read('pay.flow'), /access_token=\$\{ACCESS_TOKEN\}&page=2[^]*\$\{CARD_NUMBER\}/);
});
