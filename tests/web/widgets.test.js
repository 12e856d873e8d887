// Widgets whose ARIA is only a front: what takes the input is not what is drawn.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fillEditor } from './editors.js';
import { bundle, packaged, useHandrail } from './support.js';

const { h, site, open } = useHandrail();

test('select works in boxes with a hidden field, with rows that have no role, and with a virtual list', async () => {
  const script = site.file('text/javascript; charset=utf-8', bundle('tests/web/apps/selects.jsx'));
  await open(
    `<style>${packaged('rc-select/assets/index.css')}</style><div id=app></div><script src="${script}"></script>`,
  );
  const select = (name, ...labels) => h.text('select', `combobox "${name}"`, ...labels, '--timeout', '30000');
  await select('Plain', 'Item 3');
  await select('Several', 'Item 1', 'Item 2');
  assert.match(await select('Several', 'Item 2'), /already/);
  assert.equal(await h.data('is', 'combobox "Several"', 'expanded'), false);
  await select('Long', 'Item 45');
  assert.equal(await h.eval('state.Long'), 45);
  await select('Long', 'Item 4');
  await h.fails('ELEMENT_NOT_FOUND', 'select', 'combobox "Long"', 'Item 60', '--timeout', '30000');
  await select('Searched', 'Item 50');
  await select('Searched', 'Item 5');
  assert.deepEqual(await h.eval('state'), { Plain: 3, Several: [1, 2], Long: 4, Searched: 5 });
});

test("fill replaces all of a code editor's text", () => fillEditor(h, site, open));

test('a reply waits for an animation inside a shadow root', async () => {
  await open(`<button onclick="leave()">Dismiss</button><div id=host></div><script>
    host.attachShadow({ mode: 'open' }).innerHTML = '<p>Toast</p>';
    const toast = host.shadowRoot.firstChild;
    leave = () => (toast.animate({ opacity: [1, 0] }, 400).onfinish = () => toast.remove())</script>`);
  assert.match(await h.text('click', 'button'), /^- text "Toast"/m);
});

test('an error that a page repeats is told once', async () => {
  await open(`<button onclick="for (const n of [1, 1, 2]) setTimeout(() => { throw Error('No. ' + n) })">Go</button>`);
  assert.deepEqual((await h.text('click', 'button')).match(/No\. \d/g), ['No. 1', 'No. 2']);
});
