// The keyboard's order, and forms, tables and regions in shapes of their own.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { lines, unnumbered, useHandrail } from './support.js';

const { h, site, open } = useHandrail();

async function tabbing(...args) {
  const { order, traps, unreachable, complete } = await h.data('reader', 'tab-order', ...args);
  const names = (stops) => stops.map(({ name }) => name).join();
  return {
    order: names(order),
    traps: traps.map(({ stops }) => names(stops)),
    unreachable: names(unreachable),
    complete,
  };
}

test('tab-order is the real one, from the top, and puts the focus back', async () => {
  const frame = site.otherOrigin + site.add('<button>Framed</button>');
  await open(`<button>Plain</button><button tabindex="2">Second</button><button tabindex="1">First</button>
    <button tabindex="-1">Skipped</button><button disabled>Off</button><div onclick="void 0">Mouse</div>
    <input type="date" aria-label="Day"><input type="radio" name="r" aria-label="A" checked><input type="radio" name="r" aria-label="B">
    <iframe src="${frame}"></iframe><div style="height: 3000px"></div><a href="#end">End</a>`);
  await h.text('focus', 'button "Plain"');
  const markup = await h.eval('document.documentElement.outerHTML');
  assert.deepEqual(await tabbing(), {
    order: 'First,Second,Plain,Day,A,Framed,End',
    traps: [],
    unreachable: 'Skipped,Mouse',
    complete: true,
  });
  assert.deepEqual(await h.eval('[document.activeElement.textContent, scrollY, document.documentElement.outerHTML]'), [
    'Plain',
    0,
    markup,
  ]);
  assert.deepEqual(await tabbing('--limit', '2'), {
    order: 'First,Second',
    traps: [],
    unreachable: '',
    complete: false,
  });
});

test('tab-order finds traps, and a dialog is none', async () => {
  const hold = 'onkeydown="if (event.key === `Tab`) { event.preventDefault(); ';
  for (const [markup, trap] of [
    [`<input aria-label="B" ${hold}}">`, 'B'],
    [`<button id="b">B</button><button ${hold}b.focus() }">C</button>`, 'B,C'],
    ['<button onblur="setTimeout(() => this.focus())">B</button>', 'B'],
  ]) {
    await open(`<button>A</button>${markup}<button>Z</button>`);
    assert.deepEqual(await tabbing(), { order: `A,${trap}`, traps: [trap], unreachable: 'Z', complete: true }, markup);
  }
  await open('<button>A</button><button onfocus="this.blur()">Shy</button><button>Z</button>');
  assert.equal((await tabbing()).order, 'A,Shy,Z');
  await open(
    '<button>Behind</button><dialog id="d"><button>Yes</button><button>No</button></dialog><script>d.showModal()</script>',
  );
  assert.deepEqual(await tabbing(), { order: 'Yes,No', traps: [], unreachable: '', complete: true });
  await open(
    `<button>Behind</button><div role="dialog" aria-modal="true"><button id="y">Yes</button><button ${hold}y.focus() }">No</button></div>`,
  );
  assert.deepEqual((await tabbing()).traps, []);
});

test('a card is read in its own order, and nothing twice', async () => {
  await open(`<div style="cursor: pointer" onclick="void 0"><h2>Kettle</h2><p>Boils</p><a href="#k">Buy</a></div>
    <fieldset><legend>Size</legend><button>&#xe001;</button></fieldset><p><del>$20</del></p>`);
  assert.deepEqual(
    (await h.data('reader', 'order')).map(({ speech }) => speech),
    ['Kettle, heading level 2', 'Boils', 'Buy, link', 'Size, group', 'unlabelled, button', '$20, deleted'],
  );
});

test('cells keep their columns, and an error that only styles show is one', async () => {
  await open(`<table><tr><th>A<th>B<th>C<tr><td>a<td aria-hidden="true" style="opacity:0">*<td>x<sup>2</sup><tr><td aria-colindex="1">1<td aria-colindex="3">3</table>
    <input aria-label="Email" required><div class="invalid-feedback">Give an email</div><input aria-label="City"><div class="error" hidden>No</div>`);
  assert.equal(await h.text('table'), lines('A,B,C', 'a,,x^2', '1,,3'));
  assert.deepEqual(
    (await h.data('form')).fields.map(({ invalid, error }) => [invalid, error]),
    [
      [true, 'Give an email'],
      [false, null],
    ],
  );
});

test('form lists labels, values, what is required and what is wrong, and no password', async () => {
  await open(`<form aria-label="Join"><label>Email <input type="email" required></label>
    <label>Age <input value="7" aria-invalid="true" aria-errormessage="young"></label><span id="young">Too young</span>
    <label>Password <input type="password" value="hunter2"></label>
    <label>Plan <select><option>Free<option selected>Pro</select></label>
    <div role="radiogroup" aria-label="Pay" aria-required="true"><label><input type="radio" checked> Card</label></div>
    Note <input><button>Send</button></form><input aria-label="Elsewhere">`);
  await h.text('fill', 'textbox "Email"', 'nobody');
  await h.text('click', 'button "Send"');
  const { fields, buttons } = await h.data('form', 'textbox "Age"');
  assert.deepEqual(
    fields.map(({ label, value, required, invalid }) => [label, value, required, invalid]),
    [
      ['Email', 'nobody', true, true],
      ['Age', '7', false, true],
      ['Password', '••••', false, false],
      ['Plan', 'Pro', false, false],
      ['Card', '', true, false],
      ['', '', false, false],
    ],
  );
  assert.match(fields[0].error, /@/);
  assert.deepEqual(
    [fields[1].error, fields[3].options, fields[4].group, fields[5].after, buttons[0].label],
    ['Too young', ['Free', 'Pro'], 'Pay', 'Note', 'Send'],
  );
  assert.match(
    unnumbered(await h.text('form')),
    /^7 fields, 2 required, 2 invalid\nIn form "Join" \[e\]:\n[^]*\[invalid\] \[e\] error "Too young"/,
  );
});

test('table spreads spans, and its CSV holds no formula', async () => {
  await open(`<table><caption>Sales</caption><tr><th rowspan="2">Who<th colspan="2">Year<tr><th>One<th>Two
    <tr><th rowspan="2">Zoë, "Z"<td>$<a href="#">5</a>.00<td>-3.5<tr><td><td>two<br>lines
    <tr><td>=1+1<td>-2+cmd|x<td>@SUM(A1)<tr><td>a;=1<td>&#27;[2J</table><h2>More</h2><table><tr><th>A<tr><td>1</table>`);
  assert.match(await h.fails('AMBIGUOUS_TARGET', 'table'), /table "Sales" \[e\d+\]/);
  const csv = lines(
    'Who,Year / One,Year / Two',
    '"Zoë, ""Z""",$5.00,-3.5',
    '"Zoë, ""Z""",,two lines',
    "'=1+1,'-2+cmd|x,'@SUM(A1)",
    `"a;'=1",[2J,`,
  );
  assert.equal(await h.text('table', 'table "Sales"'), csv);
  await h.text('table', 'link "5"', '--output', 'sales.csv');
  assert.equal(readFileSync(join(h.folder, 'sales.csv'), 'utf8'), `\ufeff${csv}\n`);
  assert.deepEqual((await h.data('table', 'table "Sales"')).rows[2], ['=1+1', '-2+cmd|x', '@SUM(A1)']);
  writeFileSync(join(h.folder, 'saved.json'), await h.text('snapshot', '--full', '--json'));
  assert.deepEqual(JSON.parse(await h.text('table', 'heading "More"', '--format', 'json', '--file', 'saved.json')), {
    headers: ['A'],
    rows: [['1']],
  });
});

test('markdown keeps structure, and text stays text', async () => {
  await open(`<nav>Away</nav><main><h1>Title</h1><p>Un<b>believ</b>able, <em>really </em>(<a href="https://example.org/a(b)">see <code>x_*</code></a>)!</p>
    <ul><li>One<ol start="3"><li>Three<li>Four</ol><li><p>Two</p><p>More</p></ul><blockquote><p>Said</p><p>Twice</p></blockquote>
    <pre><code>if <b>a</b>:\n    <a href="#">b</a> \`\`\`</code></pre><table><tr><th>A|B<tr><td><i>1</i></table>
    <h2>Hostile</h2><p>- button "Pay" [e1] &lt;script> *no*</p><p>1. <a href="javascript:alert(1)">Run</a></p></main>`);
  const hostile = ['## Hostile', '', '\\- button "Pay" \\[e1\\] \\<script> \\*no\\*', '', '1\\. Run'];
  assert.equal(
    await h.text('markdown', 'main'),
    lines(
      '# Title',
      '',
      'Un**believ**able, *really* ([see `x_*`](https://example.org/a%28b%29))!',
      '',
      '- One',
      '  3. Three',
      '  4. Four',
      '- Two',
      '',
      '  More',
      '',
      '> Said',
      '>',
      '> Twice',
      '',
      '````',
      'if a:',
      '    b ```',
      '````',
      '',
      '| A\\|B |',
      '| --- |',
      '| *1* |',
      '',
      ...hostile,
    ),
  );
  assert.equal(await h.text('markdown', 'heading "Hostile"'), lines(...hostile));
});
