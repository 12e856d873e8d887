// Command lines and files as people really write them.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { root, unnumbered, useHandrail } from './support.js';

const { h, site, open } = useHandrail();
const write = (name, content) => writeFileSync(join(h.folder, name), content);

test("other tools' ways to write refs, times and the order of words are taken", async () => {
  await h.text('--viewport', '800x600', 'open', site.origin + site.add('<button>Save</button>'));
  const ref = (await h.ref('button', 'Save')).slice(1);
  for (const written of [`ref=${ref}`, `[ref=${ref}]`, ref.toUpperCase()])
    assert.equal(await h.text('get', written, 'text'), 'Save');
  assert.equal(await h.text('get', 'text', ref), 'Save');
  assert.equal(await h.text('is', 'visible', ref), 'true');
  assert.match(await h.text('wait', '0.05s', '--timeout', '5s'), /\b50 ms/);
  assert.match(await h.fails('INVALID_ARGS', 'goto', 'example.org'), /Did you mean open\?/);
});

test('text is not taken for an option or an escape without a word', async () => {
  await open('<input aria-label=Path id=p>');
  assert.match(await h.fails('INVALID_ARGS', 'fill', 'textbox', '-h'), /after `--`/);
  assert.match(await h.text('fill', '-h'), /Replace a field's value/);
  await h.text('batch', String.raw`fill textbox C:\Users\ada\ lovelace`);
  assert.equal(await h.eval('p.value'), String.raw`C:\Users\ada lovelace`);
  write('who.flow', 'handrail flow 1\nfill textbox "${WHO}"\n');
  assert.match(await h.fails('INVALID_ARGS', 'replay', 'who.flow', '--var', 'WHO=Ada'), /in quotes/);
});

test("an extension's cookies load, and a bad cookie is named", async () => {
  await open('');
  const cookie = {
    domain: '127.0.0.1',
    name: 'id',
    value: '7',
    path: '/',
    sameSite: 'unspecified',
    expirationDate: 4e9,
  };
  write('cookies.json', JSON.stringify([cookie]));
  await h.text('state', 'load', 'cookies.json');
  assert.equal(await h.eval('document.cookie'), 'id=7');
  write(
    'bad.json',
    JSON.stringify({
      cookies: [
        { name: 'a', value: '1', domain: 'localhost' },
        { name: 'lost', value: '2' },
      ],
    }),
  );
  assert.match(await h.fails('FILE_ERROR', 'state', 'load', 'bad.json'), /"lost", number 2/);
});

test('a local UTF-8 page without a charset reads rightly, however late its first accent', async () => {
  const padding = `<style>${'.a { color: red }\n'.repeat(25_000)}</style>`;
  writeFileSync(join(h.folder, 'late.html'), `${padding}<h1>Café €5</h1><script src=late.js></script>`);
  writeFileSync(join(h.folder, 'late.js'), 'document.title = "Loaded"');
  assert.match(await h.text('open', 'late.html'), /page "Loaded" file:[^]*heading "Café €5"/);
  assert.match(await h.text('reload'), /heading "Café €5"/);
  writeFileSync(join(h.folder, 'old.html'), Buffer.from(`${padding}<h1>Café au lait</h1>`, 'latin1'));
  assert.match(await h.text('open', 'old.html'), /heading "Café au lait"/);
});

test('a snapshot saved as text opens, and reads as it did', async () => {
  const pages = [
    join(root, 'examples/shop.html'),
    site.origin +
      site.add(`<main><h2><a href=/n>News</a></h2><p>See the <a href=/t>terms</a> "first" [now] | (1 link folded)</p>
        <ol start=4><li>Stir<li><a href=/b>Bake</a></ol><ul><li>Milk<li>Buy <a href=/e>eggs</a> today</ul>
        <table><tr><th>Tree<th>Age<th>Do<tr><td>birch<td><td><button>Stop</button><tr><td colspan=2>Tea<td>5</table>
        <label>Mail <input required value='a"b'></label><select aria-label=Size><option>S<option>M</select></main>`),
  ];
  for (const page of pages) {
    await h.text('open', page);
    const saved = await h.text('snapshot', '--full');
    writeFileSync(join(h.folder, 'saved.txt'), `$ handrail snapshot --full\r\n${saved.replaceAll('\n', '\r\n')}\r\n`);
    assert.equal(unnumbered(await h.text('snapshot', '--full', '--file', 'saved.txt')), unnumbered(saved));
  }
  assert.deepEqual((await h.data('table', 'table')).rows[0], ['birch', '', 'Stop']);
  writeFileSync(join(h.folder, 'cut.txt'), 'page "A" about:blank\n- button "Sa');
  assert.match(await h.fails('FILE_ERROR', 'snapshot', '--file', 'cut.txt'), /Line 2 of .*cut.txt/);
});
