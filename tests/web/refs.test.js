import assert from 'node:assert/strict';
import { test } from 'node:test';
import { alone, eventually, useHandrail } from './support.js';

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
  test(`in ${shape}, a ref is refused once its node shows another row, and is told where its own went`, async () => {
    await open(markup);
    const bob = await h.ref('button', 'Go', 1);
    await h.eval('show("Bob", "Cy", "Dan")');
    const refusal = await h.fails('STALE_REF', 'click', bob);
    assert.match(refusal, /"Bob" is now "Cy"|holds "Cy" instead of "Bob"/);
    // A row's number is part of what it says, and that has changed.
    if (!shape.endsWith('numbers')) await h.text('click', /has moved to .*?\[(e\d+)\]/.exec(refusal)[1]);
    await h.text('snapshot');
    await h.fails('STALE_REF', 'click', bob);
    assert.deepEqual(await hits(), shape.endsWith('numbers') ? [] : ['Bob']);
  });
}

test('a row is still itself when its own button changes it or hovering adds one, but not with another price', async () => {
  await open(
    `<style>li:not(:hover) .more{display:none}</style><ul>${['Tea', 'Oats', 'Rye']
      .map(
        (name) =>
          `<li><div>${name}</div><div class=p>1.00</div><div class=s>open</div><button onclick="hits.push('${name}'); this.previousSibling.textContent += ' more'">Buy</button><button class=more>More</button>`,
      )
      .join('')}</ul><script>hits = []</script>`,
  );
  const oats = await h.ref('button', 'Buy', 1);
  await h.text('click', oats);
  await h.text('click', oats);
  await h.eval('document.querySelectorAll(".p")[1].textContent = "900.00"');
  assert.match(await h.fails('STALE_REF', 'click', oats), /"1.00" is now "900.00"/);
  await h.text('snapshot');
  await h.text('click', oats);
  assert.deepEqual(await hits(), ['Oats', 'Oats', 'Oats']);
});

for (const [what, everyMs, draw] of [
  ['whose prices tick at every frame', 16, `rows.forEach((row) => (row.cells[1].textContent = price()))`],
  ['that is rebuilt each second', 1000, 'build()'],
]) {
  test(`in a table ${what}, a ref acts on its own row`, async () => {
    await open(`<table id=t></table><script>
      hits = [];
      let count = 0;
      const price = () => (100 + count++ * 0.37).toFixed(2);
      const build = () => {
        t.innerHTML = ['Order 17', 'Order 18', 'Order 19'].map((name) =>
          '<tr><td>' + name + '<td>' + price() + '<td><button onclick="hits.push(this.name)" name="' + name + '">Sell</button>').join('');
        rows = [...t.rows];
      };
      build();
      setInterval(() => ${draw}, ${everyMs});</script>`);
    const sell = await h.ref('button', 'Sell', 1);
    await h.text('wait', '1.1s');
    await h.text('click', sell);
    await h.text('click', sell);
    assert.deepEqual(await hits(), ['Order 18', 'Order 18']);
  });
}

test('where words never rest, a ref is refused once and the one that it is offered works', async () => {
  await open(`<div role=dialog aria-label=Indexing><p id=p>Reading a.c</p><button onclick="hits.push('cancel')">Cancel</button></div>
    <script>hits = []; n = 0; setInterval(() => (p.textContent = 'Reading ' + (++n).toString(26).replace(/\\d/g, (d) => 'qrstuvwxyz'[d]) + '.h'), 150)</script>`);
  const cancel = await h.ref('button', 'Cancel');
  await h.text('wait', '200');
  const [, offered] = /It is now .*?\[(e\d+)\]/.exec(await h.fails('STALE_REF', 'click', cancel));
  await h.text('wait', '400');
  await h.text('click', offered);
  assert.deepEqual(await hits(), ['cancel']);
});

test('a hidden element does not hand its ref to a visible twin', async () => {
  await open('<div id=a><button>Save</button></div><div id=b hidden><button>Save</button></div>');
  const first = await h.ref('button', 'Save');
  await h.eval('a.hidden = true; b.hidden = false');
  assert.notEqual(await h.ref('button', 'Save'), first);
  assert.match(await h.fails('STALE_REF', 'click', first), /hidden/);
  assert.equal(await h.data('is', first, 'visible'), false);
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

test('a number is not given again by the next daemon, even after a crash', async (t) => {
  const own = alone(t);
  await own.text('open', site.origin + site.add('<button>Post</button>'));
  const post = await own.ref('button', 'Post');
  const { pid } = await own.data('daemon', 'status');
  process.kill(pid, 'SIGKILL');
  await eventually(() => own.text('open', site.origin + site.add('<button>Delete</button>')));
  assert.notEqual(await own.ref('button', 'Delete'), post);
  await own.fails('STALE_REF', 'click', post);
});
