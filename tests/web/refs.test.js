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
