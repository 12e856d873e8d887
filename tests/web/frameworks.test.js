import assert from 'node:assert/strict';
import { test } from 'node:test';
import { bundle, useHandrail } from './support.js';

const movedTo = async (...command) => /has moved to .*?\[(e\d+)\]/.exec(await h.fails('STALE_REF', ...command))[1];
const { h, site, open } = useHandrail();
const [react, vue] = [bundle('tests/web/apps/react.jsx'), bundle('tests/web/apps/vue.js')];
const start = (script) =>
  open(`<div id=app></div><script src="${site.file('text/javascript; charset=utf-8', script)}"></script>`);

test('React: fields and ARIA widgets reach the state that the application holds', async () => {
  await start(react);
  await h.text('fill', '"Name"', 'Zoë');
  await h.fails('ACTION_FAILED', 'fill', '"Name"', 'Zoë2');
  await h.text('fill', '"Day"', '2031-03-09');
  await h.text('select', 'combobox "Fruit"', 'Plum');
  assert.match(await h.text('select', 'combobox "Fruit"', 'Plum'), /already/);
  await h.fails('ELEMENT_NOT_FOUND', 'select', 'combobox "Fruit"', 'Kiwi');
  await h.text('check', '"Terms"');
  await h.text('toggle', '"Dark"');
  await h.text('select', '"Size"', 'Large');
  await h.text('fill', '"Volume"', '42');
  assert.match(await h.text('select', 'tab "Billing"'), /Your bills/);
  assert.match(await h.text('expand', 'button "Returns"'), /Within a fortnight/);
  await h.text('collapse', 'heading "Returns"');
  assert.match(await h.text('expand', '"Options"'), /menuitem "Rename"/);
  await h.text('click', '"Rename"');
  await h.text('expand', '"Options"');
  await h.text('check', '"Pinned"');
  assert.deepEqual(await h.eval('state'), {
    name: 'Zoë',
    day: '2031-03-09',
    fruit: 'plum',
    terms: true,
    dark: true,
    size: 'l',
    volume: [42],
    menu: 'rename',
    pinned: true,
    opened: [],
  });
});

test('React: a menu button collapses again, a context menu opens, and a dialog shuts out the page', async () => {
  await start(react);
  const [options, name] = [await h.ref('button', 'Options'), await h.ref('textbox', 'Name')];
  await h.text('expand', options);
  await h.text('collapse', options);
  assert.deepEqual(await h.data('find', '--role', 'menu'), []);
  assert.match(await h.text('menu', '"A file"'), /menuitem "Duplicate"/);
  await h.text('press', 'Escape');
  assert.match(await h.text('click', '"Invite"'), /dialog "Invitation"/);
  await h.fails('STALE_REF', 'fill', name, 'Bo');
  await h.text('click', '"Cancel"');
  await h.text('fill', name, 'Bo');
});

test('React: in a virtual list, a ref reaches its row, or is told where that has gone', async () => {
  await start(react);
  // Rendered, but below the fold: scrolling to it recycles its node.
  const twelfth = await h.ref('button', 'Open', 12);
  await h.text('click', twelfth);
  await h.text('scroll', '"Tickets"', 'down', '90');
  await h.text('click', await movedTo('click', twelfth));
  assert.match(await h.text('scroll', '"Tickets"', 'down', '6000'), /Ticket 21\d/);
  await h.fails('STALE_REF', 'click', twelfth);
  assert.deepEqual(await h.eval('state.opened'), [12, 12]);
});

test('Vue: in rows that are keyed by position, a refusal says where a row has gone', async () => {
  await start(vue);
  const add = (title) => h.text('type', '"New"', `${title}\n`);
  await add('Milk');
  const [done, remove] = [await h.ref('checkbox', 'Done'), await h.ref('button', 'Remove')];
  await add('Eggs');
  await add('Tea');
  await h.text('check', await movedTo('check', done));
  await h.text('check', '"Hide done"');
  await h.fails('STALE_REF', 'click', remove);
  assert.match(await h.text('check', 'listitem "Tea" >> checkbox'), /gone from the tree/);
  await h.text('uncheck', '"Hide done"');
  await h.text('click', 'listitem "Milk" >> button');
  assert.deepEqual(await h.eval('JSON.parse(JSON.stringify(state.todos))'), [
    { title: 'Tea', done: true },
    { title: 'Eggs', done: false },
  ]);
});

test('masks take their values, and sortable lists their drags', async () => {
  await start(vue);
  assert.match(await h.text('fill', '"Phone"', '4155550123'), /reformatted it as "\+1 \(415\) 555-0123"/);
  assert.match(await h.text('fill', '"Price"', '12345.5'), /"12,345.5"/);
  assert.deepEqual(await h.eval('[phone.unmaskedValue, price.typedValue]'), ['14155550123', 12345.5]);
  await h.text('drag', '"Ant"', '"Cat"');
  await h.text('drag', '"Fox"', '"Dog"');
  assert.deepEqual(await h.eval('[native.textContent, pointer.textContent]'), ['BeeCatAnt', 'FoxDogEel']);
});
