// Short replies, in a browser. tests/engine has the rules in full.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { body, lines, unnumbered, useHandrail } from './support.js';

const { h, site, open } = useHandrail();
const repeat = (count, make) => Array.from({ length: count }, (_, at) => make(at)).join('');

test('a clickable row is one line with one ref, whoever listens for it', async () => {
  const rows = (attributes) =>
    repeat(2, (at) => `<div class=mail ${attributes}><div>Sender ${at}</div><div>Subject ${at}</div></div>`);
  const expected = lines(...[0, 1].map((at) => `- generic [clickable] [e] > text "Sender ${at}" "Subject ${at}"`));
  assert.equal(unnumbered(await open(rows('style="cursor:pointer"'))), expected);
  assert.equal(unnumbered(await open(rows('onclick="0"'))), expected);
  assert.equal(unnumbered(await open(`<div onclick="0">${rows('')}</div>`)), expected);
});

test('a header and a footer that were seen are a line each on the next page, and their refs work', async () => {
  const links = (name) => repeat(3, (at) => `<a href="/${name}-${at}">${name} ${at}</a> `);
  for (const [top, bottom] of [
    ['header', 'footer'],
    ['div', 'div'],
  ]) {
    const page = (content) => `<${top}>${links('Area')}</${top}>${content}<${bottom}>${links('Legal')}</${bottom}>`;
    site.routes.set('/Legal-1', (_, response) => response.setHeader('content-type', 'text/html').end('<h1>Terms</h1>'));
    const first = await open(page(`<h1>One</h1><a href="${site.add(page('<h1>Two</h1>'))}">Next</a><p>End of one</p>`));
    const reply = await h.text('click', 'link "Next"');
    assert.match(
      body(body(reply)),
      /^- .* \(\d lines as before\)\n- heading "Two".*\n- .* \(\d lines as before\)\n! navigated/,
    );
    assert.match(await h.text('click', /"Legal 1" \[(e\d+)/.exec(first)[1]), /heading "Terms"/);
  }
});

test('a list that is drawn anew in another order keeps its refs', async () => {
  const first = await open(`<button onclick="draw(names.reverse())">Sort</button><ul id=list></ul><script>
    names = ['Ada', 'Bob', 'Cy', 'Di', 'Ed'];
    draw = () => list.innerHTML = names.map((name) => '<li>' + name + ' <button onclick="opened = \\'' + name + '\\'">Open</button>').join('');
    draw()</script>`);
  assert.equal(body(await h.text('click', 'button "Sort"')), '~ the order is now "Ed", "Di", "Cy", "Bob", "Ada"');
  assert.doesNotMatch(await h.text('click', /"Bob".*?\[(e\d+)/.exec(first)[1]), /!/);
  assert.equal(await h.eval('opened'), 'Bob');
});

test('going back within a document waits for the view to be drawn', async () => {
  await open(`<a href="#/other">Other</a><h1 id=view>First</h1><script>
    onhashchange = () => setTimeout(() => view.textContent = location.hash || 'First', 60)</script>`);
  await h.text('click', 'link');
  await h.text('wait', '--text', '#/other');
  assert.match(await h.text('back'), /heading "First"/);
});
