// handrail's servers, and the official MCP clients.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { createInterface } from 'node:readline';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { program } from '../web/support.js';

export const stdioOptions = (h, args = []) => ({ command: program, args: ['mcp', ...args], env: h.env, cwd: h.folder });
export const textOf = (result) => result.content[0].text;

async function connect(t, transport) {
  const client = new Client({ name: 'test', version: '1' });
  const complaints = [];
  client.onerror = (error) => error.name === 'AbortError' || complaints.push(error.message);
  await client.connect(transport);
  t.after(() => client.close());
  const call = (name, args, options) => client.callTool({ name, arguments: args }, undefined, options);
  const expecting = (isError) => async (name, args) => {
    const result = await call(name, args);
    assert.equal(result.isError ?? false, isError, textOf(result));
    return textOf(result);
  };
  return { client, transport, complaints, call, text: expecting(false), fails: expecting(true) };
}

export const overStdio = (t, h, ...args) => connect(t, new StdioClientTransport(stdioOptions(h, args)));
export const overHttp = (t, server) => connect(t, new StreamableHTTPClientTransport(new URL('/mcp', server.url)));

/** `handrail serve`, on a free port unless the arguments name one. */
export async function serve(h, args = ['--port', '0'], env = {}, command = 'serve') {
  const child = spawn(program, [command, ...args], {
    env: { ...h.env, ...env },
    cwd: h.folder,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), exited]);
  const url = /^listening on (\S+)$/.exec(line)[1];
  // Not fetch, which will not send every header.
  const send = (path, { method = 'POST', headers = {}, body = '' } = {}) =>
    new Promise((resolve, reject) => {
      const outgoing = request(url + path, { method, headers, agent: false }, async (response) => {
        const bytes = Buffer.concat(await response.toArray());
        const text = bytes.toString();
        resolve({ status: response.statusCode, headers: response.headers, bytes, text, json: () => JSON.parse(text) });
      });
      outgoing.on('error', reject).end(typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body));
    });
  const attempt = async (action, params) => (await send('/command', { body: { action, params } })).json();
  return {
    url,
    port: Number(new URL(url).port),
    send,
    async action(action, params) {
      const reply = await attempt(action, params);
      assert.equal(reply.success, true, reply.error);
      return reply.data;
    },
    async refusal(action, params) {
      const reply = await attempt(action, params);
      assert.deepEqual(Object.keys(reply), ['success', 'error']);
      return reply.error;
    },
    async stop() {
      child.kill();
      assert.deepEqual(await exited, [0, null]);
    },
  };
}

export async function serveFor(t, h, args = [], env = {}) {
  const server = await serve(h, ['--port', '0', ...args], env);
  t.after(() => server.stop());
  return server;
}
