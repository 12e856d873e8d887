// Who may call the server, its limits, and handrail's own commands over it.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { test } from 'node:test';
import { Validator } from '@seriousme/openapi-schema-validator';
import { eventually, useHandrail } from '../web/support.js';
import { serveFor } from './support.js';

const { h, site } = useHandrail();
const token = 'a-token-that-is-long-enough';

function statusForNobody(url, ...args) {
  const curl = [
    'curl',
    '-qs',
    '--noproxy',
    '*',
    '-o',
    '/dev/null',
    '-w',
    '%{http_code}',
    `${url}/openapi.json`,
    ...args,
  ];
  const [file, ...rest] = process.getuid() === 0 ? curl : ['sudo', '-u', 'nobody', ...curl];
  return execFileSync(file, rest, { encoding: 'utf8', cwd: '/', uid: process.getuid() === 0 ? 65534 : undefined });
}

test("every command is served on the command line's sessions, as JSON, text or an image", async (t) => {
  const server = await serveFor(t, h);
  const post = (command, body, accept = '*/*') => server.send(`/v1/${command}`, { body, headers: { accept } });
  await post('open', { url: site.origin + site.add('<input aria-label=Name>') });
  await h.text('fill', 'e1', 'Ada');
  assert.equal(
    (await post('get', { ref: 'e1', property: 'value' })).text,
    (await h.run(['--json', 'get', 'e1', 'value'])).out,
  );
  assert.equal((await post('snapshot', '', 'text/plain')).text, (await h.run(['snapshot'])).out);
  assert.equal((await post('screenshot', {}, 'image/png')).bytes.readUInt32BE(16), 1280);
  for (const [command, body, status, code] of [
    ['snapshot', { session: 'other' }, 422, 'NO_TARGET'],
    ['snapshot?session=other', {}, 400, 'INVALID_ARGS'],
    ['snapshot', { rooot: 'e1' }, 400, 'INVALID_ARGS'],
    ['snapshot', [], 400, 'INVALID_ARGS'],
    ['serve', {}, 400, 'INVALID_ARGS'],
    ['(lease)', {}, 404, 'INVALID_ARGS'],
    ['open', { url: '/etc/passwd' }, 403, 'POLICY_DENIED'],
  ]) {
    const reply = await post(command, body);
    assert.deepEqual([reply.status, reply.json().error.code], [status, code], command);
  }
  await post('close');
});

test('the OpenAPI document is valid, and has every command', async (t) => {
  const document = (await (await serveFor(t, h)).send('/openapi.json', { method: 'GET' })).json();
  assert.deepEqual(await new Validator().validate(document), { valid: true });
  const names = [...(await h.text('help', 'markdown')).matchAll(/^### (\w+)/gm)].map(([, name]) => name);
  assert.deepEqual(
    names.filter((name) => !document.paths[`/v1/${name}`]),
    ['inspect', 'mcp', 'serve'],
  );
});

test('foreign origins, hosts and users are refused on every path', async (t) => {
  const server = await serveFor(t, h);
  const status = async (path, headers) => (await server.send(path, { headers, body: { action: 'sessions' } })).status;
  for (const path of ['/command', '/mcp', '/v1/sessions', '/status']) {
    for (const origin of ['https://other.test', 'null', '', site.origin, `http://localhost.other.test:${server.port}`])
      assert.equal(await status(path, { origin }), 403, origin);
    for (const host of [
      'other.test',
      `localhost.other.test:${server.port}`,
      '127.0.0.1.other.test',
      'localhost:1@other.test',
    ])
      assert.equal(await status(path, { host }), 403, host);
    assert.equal(await status(path, { 'sec-fetch-site': 'cross-site' }), 403);
  }
  assert.equal(await status('/command', { origin: `http://localhost:${server.port}` }), 200);
  assert.equal(statusForNobody(server.url), '403');
});

test('a page in the browser cannot drive the server', async (t) => {
  const server = await serveFor(t, h);
  await h.text('open', site.origin + site.add('<h1>Page</h1>'));
  const close = `fetch('${server.url}/v1/close', { method: 'POST', mode: 'no-cors' }).then(() => {}, () => {})`;
  await h.eval(close);
  await h.text('open', `${server.url}/openapi.json`);
  assert.equal(await h.eval('origin'), 'null');
  await h.eval(close);
  assert.equal((await h.data('close')).closed, true);
});

test('a token is needed off loopback, and once set is needed by all', async (t) => {
  // An address that is reserved for documentation, so that nothing could listen even if the check failed.
  assert.match(await h.fails('INVALID_ARGS', 'serve', '--host', '192.0.2.1'), /needs a token/);
  writeFileSync(join(h.folder, 'short'), 'secret');
  assert.doesNotMatch(await h.fails('INVALID_ARGS', 'serve', '--token-file', 'short'), /secret/);
  writeFileSync(join(h.folder, 'token'), `\ufeff${token}\r\n`, 'utf16le');
  for (const server of [
    await serveFor(t, h, ['--token-file', 'token']),
    await serveFor(t, h, [], { HANDRAIL_TOKEN: token }),
  ]) {
    const status = async (authorization) => (await server.send('/v1/sessions', { headers: { authorization } })).status;
    for (const wrong of ['', token, 'Bearer ', `Bearer ${token}${token}`, `Bearer ${token.slice(1)}`])
      assert.equal(await status(wrong), 401);
    assert.equal(await status(`bearer ${token}`), 200);
    assert.equal(statusForNobody(server.url, '-H', `Authorization: Bearer ${token}`), '200');
  }
});

test('malformed and oversized requests are refused, and the server goes on', async (t) => {
  const server = await serveFor(t, h);
  for (const path of ['/command', '/mcp', '/v1/sessions']) {
    for (const body of [
      '{',
      '{"a":1,}',
      '{} {}',
      Buffer.from([34, 255, 34]),
      '['.repeat(65) + ']'.repeat(65),
      '['.repeat(1 << 20),
    ])
      assert.equal((await server.send(path, { body })).status, 400, `${path} ${body.slice(0, 20)}`);
    assert.equal((await server.send(path, { body: ' '.repeat(9 << 20) })).status, 413);
    assert.equal(
      (await server.send(path, { body: ' '.repeat(9 << 20), headers: { 'transfer-encoding': 'chunked' } })).status,
      413,
    );
    assert.equal((await server.send(path, { headers: { padding: 'x'.repeat(17 << 10) } })).status, 431);
    assert.equal((await server.send(path, { method: 'PUT' })).status, 405);
  }
  const raw = async (text) => Buffer.concat(await connect(server.port, '127.0.0.1').end(text).toArray()).toString();
  assert.match(await raw('\x16\x03\x01 hello\r\n\r\n'), /^HTTP\/1.1 400/);
  const request =
    'POST /v1/sessions HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n1\r\n{\r\n1\r\n}\r\n0\r\n\r\n';
  assert.equal((await raw(request + request)).match(/HTTP\/1.1 200/g).length, 2);
  assert.match(await h.fails('DAEMON_ERROR', 'serve', '--port', String(server.port)), /--port/);
});

test('connections and sessions have limits, and a client that hangs up frees its session', async (t) => {
  let server = await serveFor(t, h);
  const hold = async (text) => {
    const socket = connect(server.port, '127.0.0.1');
    await once(socket, 'connect');
    socket.write(text);
    return socket;
  };
  const idle = [];
  while (idle.length < 128) idle.push(await hold(''));
  assert.equal((await server.send('/v1/sessions')).status, 503);
  for (const socket of idle) socket.destroy();
  await eventually(async () => assert.equal((await server.send('/v1/sessions')).status, 200));

  // That one may still be letting go of connections, and 32 first commands would each start a daemon.
  server = await serveFor(t, h);
  await h.text('wait', '1');
  const busy = [];
  while (busy.length < 32) {
    const body = JSON.stringify({ ms: 600_000, session: `busy-${busy.length}` });
    busy.push(await hold(`POST /v1/wait HTTP/1.1\r\nHost: localhost\r\nContent-Length: ${body.length}\r\n\r\n${body}`));
  }
  for (const at of busy.keys())
    await eventually(() => h.fails('TIMEOUT', 'tabs', '--timeout', '1', '--session', `busy-${at}`));
  assert.match(await h.fails('LIMIT_EXCEEDED', 'tabs'), /32 sessions/);
  for (const socket of busy) socket.destroy();
  await eventually(() => h.fails('NO_TARGET', 'tabs', '--timeout', '1', '--session', 'busy-0'));
});
