// Command lines and files as people really write them.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { useHandrail } from './support.js';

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
