// The program, called through a link named agent-desktop.
import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { nodesOf, program } from '../web/support.js';
import { toolkits, useDesktop } from './support.js';

const { h, start, x } = useDesktop();
const bin = join(h.folder, 'bin');
mkdirSync(bin);
symlinkSync(program, join(bin, 'agent-desktop'));

async function call(...args) {
  const { status, out, err } = await h.run(args, { file: join(bin, 'agent-desktop') });
  assert.deepEqual([err, out.split('\n').length], ['', 2]);
  return { status, ...JSON.parse(out) };
}
async function data(...args) {
  const reply = await call(...args);
  assert.deepEqual(
    [reply.status, reply.version, reply.ok, reply.command],
    [0, '1.0', true, args[0]],
    JSON.stringify(reply.error),
  );
  return reply.data;
}
async function failure(...args) {
  const { status, command, error } = await call(...args);
  assert.ok(error.suggestion);
  return `${status} ${command} ${error.code}`;
}
const refOf = async (role, name) => (await data('find', '--role', role, '--name', name))[0].ref;

test('with no target, a ref is not found, and a look goes to the window with the focus', async (t) => {
  const app = await start(t, 'GTK 3');
  assert.equal(await failure('collapse', '@e5'), '1 collapse ELEMENT_NOT_FOUND');
  await h.text('open', 'about:blank');
  x('windowactivate', '--sync', app.window);
  const shot = await data('snapshot', '-i');
  assert.deepEqual([shot.app, shot.window.title, shot.tree.role], [app.name, 'Order form', 'window']);
  assert.equal(shot.ref_count, [...nodesOf(shot.tree)].filter((node) => node.ref_id).length);
  await app.stop();
  const next = await start(t, 'Qt');
  x('windowactivate', '--sync', next.window);
  assert.equal((await data('snapshot')).app, next.name);
});

for (const toolkit of Object.keys(toolkits)) {
  test(`${toolkit}: collapse, as its page describes it`, async (t) => {
    const app = await start(t, toolkit);
    await data('snapshot', '--app', app.name, '-i');
    const parent = await refOf('disclosure triangle', 'Documents');
    assert.equal(await refOf('row', 'Documents'), parent);
    await data('expand', parent);
    const child = await refOf('row', 'Reports');
    await data('expand', child);
    assert.equal(await data('is', child, 'expanded'), true);
    for (const [ref, name] of [
      [child, 'Reports'],
      [parent, 'Documents'],
    ]) {
      const { action, ref_id, post_state } = await data('collapse', ref);
      assert.deepEqual(
        [action, ref_id, post_state.states.includes('enabled'), post_state.states.includes('expanded')],
        ['collapse', ref, true, false],
      );
      await app.saw(`collapsed ${name}`);
    }
    assert.deepEqual((await data('collapse', parent)).changes, []);
    assert.equal(await data('is', parent, 'expanded'), false);
    assert.deepEqual(await data('wait', '200'), { waited_ms: 200 });
    assert.doesNotMatch(JSON.stringify(await data('snapshot', '-i')), /Reports/);
    assert.equal(await failure('collapse', child), '1 collapse STALE_REF');
    assert.equal(await failure('collapse', '@e999999'), '1 collapse ELEMENT_NOT_FOUND');
    assert.equal(await failure('collapse', await refOf('button', 'Save')), '1 collapse ACTION_NOT_SUPPORTED');

    for (const name of ['Documents', 'Pictures']) await data('expand', await refOf('row', name));
    const all = `REFS=$(agent-desktop find --role "disclosure triangle" | jq -r '.data[].ref'); for ref in $REFS; do agent-desktop collapse $ref; done`;
    await h.run(['-c', all], { file: 'sh', env: { PATH: `${bin}:${h.env.PATH}` } });
    assert.ok((await app.saw('collapsed Pictures')).includes('collapsed Documents'));
  });
}

test('a group and an outline collapse through what is in them, and a stubborn row fails', async (t) => {
  const app = await start(t, 'GTK 3');
  await data('snapshot', '--app', app.name);
  const group = await refOf('group', 'Advanced');
  await data('expand', group);
  const { ref_id, post_state } = await data('collapse', group);
  assert.deepEqual([ref_id, post_state.role, post_state.states], [group, 'group', ['enabled']]);
  await app.saw('collapsed Advanced');

  const row = await refOf('row', 'Pictures');
  await data('expand', row);
  await data('click', row);
  await data('collapse', (await data('find', '--role', 'outline', '--first')).match.ref);
  await app.saw('collapsed Pictures');

  await data('expand', row);
  await data('set-value', await refOf('textfield', 'Name'), 'keep rows open');
  assert.equal(await failure('collapse', row), '1 collapse ACTION_FAILED');
  // Once by its action, once by its triangle.
  assert.equal((await app.saw('kept Pictures')).filter((line) => line === 'kept Pictures').length, 2);
});

test('its other commands map onto handrail', async (t) => {
  const app = await start(t, 'GTK 3');
  const [window] = await data('list-windows', '--app', app.name);
  assert.equal((await data('focus-window', '--window-id', window.id)).focused.is_focused, true);
  assert.ok((await data('list-apps')).apps.some(({ pid }) => pid === app.pid));
  const name = await refOf('textfield', 'Name');
  assert.equal((await data('type', name, 'Ada')).action, 'type_text');
  await data('press', 'cmd+a');
  await data('press', 'backspace');
  await app.saw('Name ');
  const steps = [
    { command: 'set-value', args: { ref_id: name, value: 'Eve' } },
    { command: 'click', args: { ref_id: '@e999999' } },
    { command: 'get', args: { ref_id: name, property: 'value' } },
  ];
  const { results } = await data('batch', JSON.stringify(steps));
  assert.deepEqual([results.map(({ ok }) => ok), results[2].data.value], [[true, false, true], 'Eve']);
  assert.deepEqual(await data('find', '--value', 'eve', '--count'), { count: 1 });
  assert.equal(Buffer.from((await data('screenshot')).data, 'base64').readUInt32BE(16), window.bounds.width);
  await data('click', await refOf('button', 'More'));
  assert.equal((await data('wait', '--window', 'Second')).window.title, 'Second');
  assert.equal(await failure('is', name, '--property', 'tall'), '1 is INVALID_ARGS');
  assert.equal(await failure('colapse', name), '2 unknown INVALID_ARGS');
  assert.equal(await failure('collapse'), '2 unknown INVALID_ARGS');
  assert.equal(await failure('clipboard-get'), '1 clipboard-get PLATFORM_NOT_SUPPORTED');
  assert.equal(await failure('snapshot', '--app', 'Finder'), '1 snapshot APP_NOT_FOUND');
  await data('close-app', app.name);
  await app.exited;
});
