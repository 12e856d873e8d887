import assert from 'node:assert/strict';
import { test } from 'node:test';
import { useHandrail } from './support.js';

const { h, site, open } = useHandrail();
const hits = () => h.eval('hits');

// Three slots that are reused for other people, in the markup of `slot`.
const recycling = (slot, outer = 'div') => `<${outer} id=list>${slot.repeat(3)}</${outer}><script>
  hits = [];
  show = (...people) => people.forEach((person, at) => {
    const who = document.querySelectorAll('.who')[at];
    who[who.localName === 'input' ? 'value' : 'textContent'] = person;
    document.querySelectorAll('.go')[at].onclick = () => hits.push(person);
  });
  show('Ada', 'Bob', 'Cy');
</script>`;

const shapes = {
  divs: recycling('<div><span class=who></span> <button class=go>Go</button></div>'),
  'nested cards': recycling(
    '<div><h3 class=who></h3><div><span>£4</span><div><button class=go>Go</button></div></div></div>',
  ),
  'a table with row numbers':
    recycling('<tr><td class=n><td class=who><td><button class=go>Go</button>', 'table') +
    '<script>document.querySelectorAll(".n").forEach((n, at) => n.textContent = at + 1)</script>',
  'a grid with no rows': recycling('<span class=who></span><button class=go>Go</button>'),
  'a grid with the button first': recycling('<button class=go>Go</button><span class=who></span>'),
  'rows of fields': recycling('<div><input class=who aria-label=Name><button class=go>Go</button></div>'),
  'rows of buttons': recycling(
    '<li><button>Star</button><button class=who></button><button class=go>Go</button>',
    'ul',
  ),
};

for (const [shape, markup] of Object.entries(shapes)) {
  test(`in ${shape}, a ref follows its row and dies with it`, async () => {
    await open(markup);
    const bob = await h.ref('button', 'Go', 1);
    await h.eval('show("Bob", "Cy", "Dan")');
    // A row's number is part of what it says, and that has changed.
    if (shape.endsWith('numbers')) return assert.match(await h.fails('STALE_REF', 'click', bob), /in "1 Bob Go"/);
    assert.match(await h.text('click', bob), /one element that fits/);
    await h.eval('show("Cy", "Dan", "Eve")');
    await h.text('snapshot');
    assert.match(await h.fails('STALE_REF', 'click', bob), /Nearest: button "Go" \[e\d+\]/);
    assert.deepEqual(await hits(), ['Bob']);
  });
}

test('a link that is recycled for another name gets another ref', async () => {
  await open(recycling('<li><a class="who go" href=#></a>', 'ul'));
  const bob = await h.ref('link', 'Bob');
  await h.eval('show("Dan", "Eve", "Flo")');
  assert.notEqual(await h.ref('link', 'Eve'), bob);
  await h.fails('STALE_REF', 'click', bob);
});

test('rows that differ only in a number are different rows', async () => {
  await open(shapes.divs);
  await h.eval('show("Order 17", "Order 18", "Order 19")');
  const ref = await h.ref('button', 'Go', 1);
  await h.eval('show("Order 20", "Order 21", "Order 22")');
  await h.fails('STALE_REF', 'click', ref);
});

test('a row is still itself when its price ticks, its own button changes it, or hovering adds a button', async () => {
  await open(
    `<style>li:not(:hover) .more{display:none}</style><ul>${['Tea', 'Oats', 'Rye']
      .map(
        (name) =>
          `<li><div>${name}</div><div class=p>1.00</div><div class=s>open</div><button onclick="hits.push('${name}'); this.previousSibling.textContent += ' more'">Buy</button><button class=more>More</button>`,
      )
      .join('')}</ul><script>hits = []</script>`,
  );
  const oats = await h.ref('button', 'Buy', 1);
  await h.eval('document.querySelectorAll(".p").forEach((price, at) => price.textContent = `${at + 2}.75`)');
  await h.text('click', oats);
  await h.text('click', oats);
  await h.eval('document.querySelectorAll(".s")[1].textContent = "another lot"');
  await h.fails('STALE_REF', 'click', oats);
  assert.deepEqual(await hits(), ['Oats', 'Oats']);
});

test('among identical buttons, a ref holds only as long as its own node', async () => {
  await open('<div id=box><button>Go</button><button>Go</button></div>');
  const second = await h.ref('button', 'Go', 1);
  await h.text('click', second);
  await h.eval('box.innerHTML = "<button>Go</button>"');
  await h.fails('STALE_REF', 'click', second);
});

test('a button that is reused under another heading, or in a dialog about something else, is refused', async () => {
  await open(
    '<h1 id=title>Spare draft</h1><button>Delete</button><div role=dialog><p id=ask>Remove Ada?</p><button>Yes</button></div>',
  );
  const [erase, yes] = [await h.ref('button', 'Delete'), await h.ref('button', 'Yes')];
  await h.eval('title.textContent = "Signed contract"; ask.textContent = "Remove Bob?"');
  await h.text('snapshot');
  await h.fails('STALE_REF', 'click', erase);
  await h.fails('STALE_REF', 'click', yes);
});

test('counts, new headings and new twins elsewhere do not cost a ref', async () => {
  await open(
    '<main><h1 id=title>Basket (2)</h1><form id=form><p id=note>Idle</p><button>Pay</button></form></main><aside id=side></aside>',
  );
  const pay = await h.ref('button', 'Pay');
  await h.eval(`title.textContent = 'Basket (3)'; note.textContent = 'Ready'; form.insertAdjacentHTML('afterbegin', '<h2>Problem</h2>');
    side.innerHTML = '<button>Pay</button>'; form.onsubmit = () => { hits = ['form']; return false }; 0`);
  await h.text('click', pay);
  assert.deepEqual(await hits(), ['form']);
});

test('a hidden element does not hand its ref to a visible twin', async () => {
  await open('<div id=a><button>Save</button></div><div id=b hidden><button>Save</button></div>');
  const first = await h.ref('button', 'Save');
  await h.eval('a.hidden = true; b.hidden = false');
  assert.notEqual(await h.ref('button', 'Save'), first);
  assert.match(await h.fails('STALE_REF', 'click', first), /hidden/);
  assert.equal(await h.data('is', first, 'visible'), false);
});

test('a button that its own click renames keeps its ref; one that is renamed otherwise does not', async () => {
  await open(`<button id=b onclick="this.textContent = this.textContent === 'Play' ? 'Pause' : 'Play'">Play</button>`);
  const ref = await h.ref('button', 'Play');
  assert.ok((await h.text('click', ref)).includes(`~ button "Pause" [${ref.slice(1)}]`));
  await h.text('click', ref);
  await h.eval('b.textContent = "Erase all"');
  await h.fails('STALE_REF', 'click', ref);
});

test('the only row of a list is a row too, though a button may change the status beside it', async () => {
  await open(`<h1>Queue</h1><div><span id=who>Ada</span> <button>Approve</button></div>
    <div><span id=state>Idle</span> <button onclick="state.textContent += ' again'">Run</button></div>`);
  const [approve, run] = [await h.ref('button', 'Approve'), await h.ref('button', 'Run')];
  await h.eval('who.textContent = "Bob"');
  await h.fails('STALE_REF', 'click', approve);
  await h.text('click', run);
  await h.text('click', run);
});

test("filling a dialog's only field leaves its button's ref good", async () => {
  await open('<div role=dialog aria-label=Rename><input aria-label=Name><button>Save</button></div>');
  const save = await h.ref('button', 'Save');
  await h.text('fill', 'textbox', 'Taxes');
  await h.text('click', save);
});

test('filling one field of a blank row leaves the refs of its other fields good', async () => {
  await open(`<table>${'<tr><td><input aria-label=Item><td><input aria-label=Count>'.repeat(3)}</table>`);
  const [item, count] = [await h.ref('textbox', 'Item', 1), await h.ref('textbox', 'Count', 1)];
  await h.text('fill', item, 'Tea');
  await h.text('fill', count, '2');
  assert.deepEqual(await h.eval('[...document.querySelectorAll("input")].map((field) => field.value)'), [
    '',
    '',
    'Tea',
    '2',
    '',
    '',
  ]);
});

test('typing beside a button leaves its ref good, but not those of the rows that the typing filters', async () => {
  await open(
    `<div><input aria-label=Filter oninput="show('Dan', 'Eve', 'Flo')"><button>Apply</button></div>${shapes.divs}<button>Apply</button>`,
  );
  const [apply, ada] = [await h.ref('button', 'Apply'), await h.ref('button', 'Go')];
  await h.text('fill', 'textbox', 'x');
  await h.text('click', apply);
  await h.fails('STALE_REF', 'click', ada);
});

test('a row that is recycled as the pointer arrives is not clicked', async () => {
  await open(`${shapes.divs}<script>list.addEventListener('pointerover', () => show('Dan', 'Eve', 'Flo'))</script>`);
  await h.fails('STALE_REF', 'click', await h.ref('button', 'Go', 1));
  assert.deepEqual(await hits(), []);
});

test('a ref is good only in its own tab, and a number is never given twice', async () => {
  const page = site.origin + site.add('<button>Go</button>');
  await h.text('open', page);
  const ref = await h.ref('button', 'Go');
  await h.text('tab', 'new', page);
  assert.match(await h.fails('STALE_REF', 'click', ref), /another page or tab/);
  await h.text('tab', 'close');
  await h.text('click', ref);
  await h.text('close');
  await h.text('open', page);
  await h.fails('STALE_REF', 'click', ref);
  await h.fails('ELEMENT_NOT_FOUND', 'click', 'e99999999999999999999');
});

test('a locator must match exactly one element', async () => {
  await open(shapes['a table with row numbers'] + '<a href=#>Say "hi"</a>');
  assert.match(await h.fails('AMBIGUOUS_TARGET', 'click', 'button "Go"'), /in "2 Bob Go"/);
  assert.match(await h.fails('ELEMENT_NOT_FOUND', 'click', 'button "G"'), /Nearest: button "Go"/);
  await h.fails('INVALID_ARGS', 'click', '#go');
  await h.text('click', 'row "Cy" >> button "go"');
  await h.text('click', String.raw`link "Say \"hi\""`);
  assert.deepEqual(await hits(), ['Cy']);
});
