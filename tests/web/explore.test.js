import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { addShelf } from '../webdriver/support.js';
import { useHandrail } from './support.js';

const { h, site } = useHandrail();
const pathsOf = (entries) => entries.map(({ url }) => url.replace(site.origin, ''));
const redirect = (to) => (_, response) => response.writeHead(302, { location: to }).end();

test('maps pages, forms and landmarks, and does nothing but follow links within the origin', async () => {
  const requests = [];
  site.server.on('request', ({ method, url, headers }) => requests.push(`${method} ${headers.host}${url}`));
  const links = [
    '/login#top',
    '/login/',
    '/list?b=2&a=1',
    '/list?a=1&b=2',
    '/moved',
    '/broken',
    '/slow',
    '/nag',
    '/paper.pdf',
    '/private/x',
    'mailto:a@example.org',
    'javascript:fetch(`/ran`)',
    `${site.otherOrigin}/list`,
  ];
  const pages = {
    '/': `<title>Home</title><nav aria-label="All">${links.map((to) => `<a href="${to}">x</a>`).join(' ')}</nav><ul hidden><a href="/tucked">y</a></ul>`,
    '/login': `<main><h1>Sign in</h1><form method="post" action="/session"><label>Mail <input required value="kept"></label>
      <label>Key <input type="password" value="hunter2"></label><button>Enter</button></form><input aria-label="Filter"></main>`,
    '/list': '<form role="search" action="/list"><input type="search" aria-label="Query"></form>',
    '/tucked': 'Tucked',
    '/nag': '<script>confirm("Sure?") && fetch("/ran")</script><a href="/list?a=1&b=2">z</a>',
    '/moved': redirect('/login'),
    '/slow': () => {},
  };
  for (const [path, route] of Object.entries(pages)) site.routes.set(path, route);
  const { status, out, err } = await h.run([
    'explore',
    site.origin,
    '--parallel',
    '2',
    '--exclude',
    '/private/',
    '--page-timeout',
    '3000',
    '--output',
    'map.json',
  ]);
  assert.equal(status, 0, err);
  assert.match(out, /^read 5 pages, 2 failed, 2 skipped; the map is in .*map.json\n- "Home" /);
  assert.match(out, /\n- failed: Cannot load .*\/broken: HTTP 404/);
  assert.match(err, /^1 of \d+: http/);
  const saved = readFileSync(join(h.folder, 'map.json'), 'utf8');
  const map = JSON.parse(saved);
  assert.deepEqual(pathsOf(map.pages), ['/', '/list?b=2&a=1', '/login', '/nag', '/tucked']);
  assert.deepEqual(pathsOf(map.failed), ['/broken', '/slow']);
  assert.deepEqual(map.redirects, [{ url: `${site.origin}/moved`, depth: 1, to: `${site.origin}/login` }]);
  assert.deepEqual(
    map.skipped.map(({ reason }) => reason),
    ['download', 'excluded'],
  );
  assert.deepEqual(map.pages[0].landmarks, [{ role: 'navigation', name: 'All' }]);
  assert.deepEqual(map.pages[1].forms[0].action, `${site.origin}/list`);
  assert.deepEqual(map.pages[2].forms, [
    {
      name: '',
      action: `${site.origin}/session`,
      fields: [
        { role: 'textbox', name: 'Mail', required: true },
        { role: 'textbox', name: 'Key', secure: true },
      ],
      buttons: ['Enter'],
    },
    { name: '', action: null, fields: [{ role: 'textbox', name: 'Filter' }], buttons: [] },
  ]);
  assert.doesNotMatch(saved, /kept|hunter2/);
  assert.doesNotMatch(requests.join('\n'), /POST|localhost|\/ran|\/session|private|pdf/);
  assert.equal(await h.text('sessions'), 'no sessions');
});

test('keeps to its limits, and resumes without reading a page again', async () => {
  const asked = [];
  const start = addShelf(site, 12, (number) => asked.push(number));
  const first = await h.data('explore', start, '--depth', '1');
  assert.deepEqual([first.pages.length, first.pending.length, first.complete], [3, 4, false]);
  assert.equal((await h.data('explore', start, '--resume', '--max-pages', '5')).pages.length, 5);
  writeFileSync(
    first.path,
    Buffer.from(`\ufeff${readFileSync(first.path, 'utf8').replaceAll('\n', '\r\n')}`, 'utf16le'),
  );
  const last = await h.data('explore', '--resume', '--output', first.path);
  assert.deepEqual([last.pages.map(({ depth }) => depth).join(''), last.complete], ['011222233333', true]);
  assert.equal(asked.length, 12);
});

test("uses the session's login when asked to, and does not log it out", async () => {
  site.routes.set('/enter', (_, response) => response.writeHead(200, { 'set-cookie': 'who=ada' }).end('in'));
  site.routes.set('/mine', ({ headers }, response) =>
    response.writeHead(headers.cookie ? 200 : 403, { 'content-type': 'text/html' }).end('<a href="/log-out">Out</a>'),
  );
  assert.match(await h.fails('NAVIGATION_FAILED', 'explore', `${site.origin}/mine`), /HTTP 403/);
  await h.text('open', `${site.origin}/enter`);
  const map = await h.data('explore', `${site.origin}/mine`, '--in-session');
  assert.deepEqual([pathsOf(map.pages), map.skipped[0].reason], [['/mine'], 'logout']);
});

test('refuses a wrong call, and leaves alone a file that is no map', async () => {
  const path = join(h.folder, 'other.json');
  for (const text of ['{"a":1}', '{"format":"handrail-map","version":2,"starts":["http://a/"]}', '{"format":']) {
    writeFileSync(path, text);
    await h.fails('FILE_ERROR', 'explore', site.origin, '--resume', '--output', path);
    assert.equal(readFileSync(path, 'utf8'), text);
  }
  for (const args of [
    [],
    ['about:blank'],
    [site.origin, '--parallel', '33'],
    [site.origin, '--in-session', '--parallel', '2'],
  ])
    await h.fails('INVALID_ARGS', 'explore', ...args);
  await h.fails('BROWSER_NOT_FOUND', 'explore', site.origin, '--browser', 'no-such-browser');
});
