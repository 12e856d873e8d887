import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { encode } from 'gpt-tokenizer';
import { body, lines, nodesOf, unnumbered, useHandrail } from './support.js';

const { h, site, open } = useHandrail();
const repeat = (count, make) => Array.from({ length: count }, (_, at) => make(at)).join('');
const shows = async (markup, ...expected) => assert.equal(unnumbered(await open(markup)), lines(...expected));
const now = async (...args) => unnumbered(body(await h.text('snapshot', ...args)));

test('wrappers vanish at any depth, and prose keeps its links on one line', () =>
  shows(
    `${'<div><span>'.repeat(100)}<p>See <b>the</b> <a href=#>terms</a>, 10<sup>2</sup> of them.</p><pre>a\n  b</pre>`,
    '- text "See the" link "terms" [e] ", 10^2 of them."',
    '- text "a\\n  b"',
  ));

test('no text is printed twice', () =>
  shows(
    `<section aria-labelledby=h><h2 id=h><a href=#>News</a></h2><fieldset><legend>Size</legend><label>Width <input></label>
    <span id=l>Height</span><input aria-labelledby=l></fieldset><button aria-label=Close>×</button><a href=#><img alt=Home></a></section>`,
    '- region [e]',
    '  - heading [level=2] [e] > link "News" [e]',
    '  - group "Size"',
    '    - textbox "Width" [e]',
    '    - textbox "Height" [e]',
    '  - button "Close" [e] > text "×"',
    '  - link "Home" [e]',
  ));

test('tables read as rows, and layout tables as their content', () =>
  shows(
    `<table><tr><th>Host<th>Note<th>Action<tr><td>birch<td><td><button>Stop</button></table><table><tr><td>Just<td>layout</table>`,
    '- table [e]',
    '  - row columnheader "Host" | "Note" | "Action"',
    '  - row "birch" | | button "Stop" [e]',
    '- text "Just"',
    '- text "layout"',
  ));

test('spans, list numbers and the layout of code show', () =>
  shows(
    `<table><tr><th>Item<th>Price<tr><td rowspan=2>Tea<td>5<tr><td>9</table><ol start=4 type=a><li>four<li>five</ol><pre>  f(\n<a href=#>g</a>\n  )</pre>`,
    '- table [e]',
    '  - row columnheader "Item" | "Price"',
    '  - row cell [span=2x1] "Tea" | "5"',
    '  - row "9"',
    '- list',
    '  - listitem #d "four"',
    '  - listitem #e "five"',
    '- text "  f("',
    '- link "g" [e]',
    '- text "  )"',
  ));

test('icon glyphs, a heading inside a link and a long closed list cost no tokens', () =>
  shows(
    `<style>i::before{content:"\\f00d"}</style><button title=Remove><i></i></button><a href=#><i></i> <h3>Title</h3></a><select>${repeat(70, (at) => `<option>${at}`)}</select>`,
    '- button "Remove" [e]',
    '- link "Title" [e] > heading [level=3] [e]',
    '- combobox [value="0"] [e] (70 options folded)',
  ));

test('cards fold whole, and a form after them keeps its place', async () => {
  const shown = await open(
    `${repeat(300, (at) => `<div><h3>Product ${at}</h3><p>$${at}.99</p><button>Add</button></div>`)}<form><input aria-label=Mail></form>`,
  );
  assert.match(shown, /textbox "Mail"/);
  assert.ok(
    shown.match(/folded/g).length <= 2 && shown.match(/heading "/g).length >= shown.match(/button "Add"/g).length,
    shown,
  );
  assert.equal(
    await now('--root', 'heading "Product 250"'),
    lines('- heading "Product 250" [level=3] [e]', '- text "$250.99"', '- button "Add" [e]'),
  );
});

test('values, states and descriptions show', () =>
  shows(
    `<input aria-label=Mail value=a@b.c required aria-invalid=true title="Work address"><input aria-label=Day type=date>
    <input aria-label=Find placeholder=Anything readonly><button disabled aria-pressed=true>Bold</button>
    <div role=slider aria-label=Heat aria-valuenow=2 aria-valuetext=warm></div><select aria-label=Size><option>S<option selected>M</select>`,
    '- textbox "Mail" [value="a@b.c"] [required] [invalid] [description="Work address"] [e]',
    '- textbox "Day" [type=date] [e]',
    '- textbox "Find" [placeholder="Anything"] [readonly] [e]',
    '- button "Bold" [pressed] [disabled] [e]',
    '- slider "Heat" [value="warm"] [e]',
    '- combobox "Size" [value="M"] [e]',
    '  - option "S" option "M" [selected]',
  ));

test('what is hidden or inert is left out', () =>
  shows(
    `<p hidden>no</p><p aria-hidden=true style="opacity:0">no</p><p inert>no</p><div hidden=until-found>no</div><noscript>no</noscript><dialog>no</dialog>
    <div style="visibility:hidden">no<p style="visibility:visible">yes</p></div><details><summary>More</summary>no</details><div popover>no</div>`,
    '- text "yes"',
    '- button "More" [collapsed] [e]',
  ));

test('only the topmost modal dialog shows', () =>
  shows(
    `<button>no</button><dialog id=b aria-label=Top><button>Yes</button></dialog><div inert><dialog id=a>no</dialog></div><script>a.showModal(); b.showModal()</script>`,
    '- dialog "Top" [modal] [e]',
    '  - button "Yes" [focused] [e]',
  ));

test('aria-owns moves elements, and a cycle of owners loses nothing', () =>
  shows(
    `<div role=listbox aria-label=L aria-owns=o></div><p>between</p><div role=option id=o>Owned</div><p id=a aria-owns=b>A</p><p id=b aria-owns=a>B</p>`,
    '- listbox "L" [e] > option "Owned" [e]',
    '- text "between"',
    '- text "A"',
    '- text "B"',
  ));

test('generated content shows, also from a style sheet that the page may not read', async () => {
  const inner = site.file('text/css', '.b::after{content:" imported"}');
  const outer = site.file('text/css', `@import url("${inner}"); .a::before{content:"linked "}`);
  await shows(
    `<link rel=stylesheet href="${site.otherOrigin}${outer}"><p class=a>one</p><p class=b>two</p>`,
    '- text "linked one"',
    '- text "two imported"',
  );
  for (let again = 0; again < 3; again++)
    assert.equal(await now(), lines('- text "linked one"', '- text "two imported"'));
});

test('clickables without a role get refs, and containers that only delegate do not', () =>
  shows(
    `<div id=a>Listens</div><div style="cursor:pointer">Points</div><span tabindex=0>Tabs</span><div id=b><p>Plain</p><button>Real</button></div>
    <label><input type=checkbox hidden checked>Styled</label><script>a.addEventListener('click', () => {}); b.onclick = () => {}</script>`,
    '- generic "Listens" [clickable] [e]',
    '- generic "Points" [clickable] [e]',
    '- generic "Tabs" [clickable] [e]',
    '- text "Plain"',
    '- button "Real" [e]',
    '- checkbox "Styled" [checked] [e]',
  ));

test('a form whose fields hide its members is read all the same', () =>
  shows(
    `<form aria-label=F>${repeat(6, (at) => `<input type=hidden name=${['firstChild', 'nextSibling', 'getAttribute', 'nodeType', 'parentNode', 'localName'][at]}>`)}<button>Go</button></form><p>after</p>`,
    '- form "F" [e]',
    '  - button "Go" [e]',
    '- text "after"',
  ));

test('closed roots are found however deep, and again after they are replaced', async () => {
  const host = '<div><template shadowrootmode=closed><button>Deep</button></template></div>';
  await shows(
    `${'<div>'.repeat(300)}${host}<pre>shadowrootmode="closed"</pre>`,
    '- button "Deep" [e]',
    '- text "shadowrootmode=\\"closed\\""',
  );
  await h.eval(`document.body.setHTMLUnsafe('${host.replace('Deep', 'Next')}<pre>shadowrootmode="closed"</pre>')`);
  assert.match(await now(), /button "Next"/);
});

test('listeners are found on both sides of a same-origin frame', async () => {
  const part = (name) =>
    `<div id=d>${name}</div><input aria-label=Field><script>d.addEventListener('click', () => {})</script>`;
  const shown = unnumbered(await open(`${part('Outer')}<iframe src="${site.add(part('Inner'))}"></iframe>`));
  assert.match(shown, /"Outer" \[clickable\].*\n- textbox.*\n.*\n.*"Inner" \[clickable\].*\n {2}- textbox/);
});

test('many snapshots of a page full of listeners do not crash it', async () => {
  await open(
    `${repeat(200, (at) => `<div>Item ${at}</div>`)}<script>for (const div of document.querySelectorAll('div')) div.onclick = () => {}</script>`,
  );
  for (let round = 0; round < 30; round++) assert.match(await now('--full'), /generic "Item 199" \[clickable\]/);
});

test('a frame that is stuck is marked, and costs nothing else', async () => {
  const frame = site.add(
    '<p>in</p><script>onmessage = () => { parent.postMessage(0, "*"); setTimeout(() => { for (const end = Date.now() + 4000; Date.now() < end; ); }) }</script>',
  );
  await open(`<iframe title=Ad src="${site.otherOrigin}${frame}"></iframe><button>Fine</button>`);
  await h.eval('frames[0].postMessage(0, "*"); await new Promise((done) => onmessage = () => setTimeout(done, 100))');
  assert.equal(
    await now(),
    lines('- iframe "Ad" [busy] [description="not read: it does not respond"] [e]', '- button "Fine" [e]'),
  );
});

test('--root, --selector, --depth, -i, --urls and --bounds', async () => {
  await open(
    '<main><div id=w><p>Intro</p><ul><li>Ada <button>Edit</button><li>Bob <a href=/bob>Page</a></ul></div></main><p>Outside</p><i hidden></i>',
  );
  assert.equal(await now('--root', 'list', '--depth', '1'), '- list [e] (1 link, 1 button, 2 words folded)');
  const depthOf = ({ children = [] }) => Math.max(-1, ...children.map(depthOf)) + 1;
  assert.equal(depthOf((await h.data('snapshot', '--depth', '3')).tree), 3);
  assert.equal((await h.data('snapshot', '--selector', '#w')).tree.role, 'generic');
  assert.doesNotMatch(await now('--selector', '#w'), /Outside|main/);
  assert.equal(
    await now('-i'),
    lines('- main [e]', '  - listitem "Ada" button "Edit" [e]', '  - listitem "Bob" link "Page" [e]'),
  );
  assert.ok((await now('--urls')).includes(`link "Page" [url="${site.origin}/bob"]`));
  assert.match(await now('--bounds'), /button "Edit" \[box=\d+,\d+,\d+,\d+\]/);
  assert.match(await h.fails('INVALID_ARGS', 'snapshot', '--selector', 'a[['), /not a valid CSS selector/);
  assert.match(await h.fails('ELEMENT_NOT_FOUND', 'snapshot', '--selector', 'i'), /hidden/);
  await h.fails('ELEMENT_NOT_FOUND', 'snapshot', '--selector', '"]\'); alert(1); ("'.replace(/./g, '\\$&'));
});

test('hundreds of language links cost neither the search form nor the footer its place', async () => {
  const shown =
    await open(`<main><h1>Wiki</h1><div>${repeat(300, (at) => `<a href=#${at}>Language ${at}</a> `)}</div><div style="height:2000px"></div>
    <form role=search><input type=search aria-label="Search Wiki"><button>Search</button></form></main><footer><a href=#>Terms of Use</a></footer>`);
  for (const part of ['searchbox "Search Wiki"', 'contentinfo', 'link "Terms of Use"', 'links folded'])
    assert.ok(shown.includes(part), part);
  assert.ok(shown.match(/\[e\d+\]/g).length <= 200);
  assert.equal((await h.data('find', '--name', 'Language 299')).length, 1);
});

test('the budget goes to a dialog, the focus and what is in view', async () => {
  await open(`${repeat(2000, (at) => `<p>Paragraph number ${at} of the text.</p>${at === 1500 ? '<input id=i aria-label=Focused>' : ''}`)}
    <div role=dialog aria-label=Late><button>Agree</button></div><script>i.focus(); document.querySelectorAll('p')[1000].scrollIntoView()</script>`);
  const shown = await now();
  for (const part of ['button "Agree"', 'textbox "Focused"', 'number 1000 ', 'number 1015 '])
    assert.ok(shown.includes(part), part);
});

test('a long article can be read to its end in budgeted pieces', async () => {
  let count = 0;
  const words = (length) => repeat(length, () => `w${count++} `);
  const pending = [
    await open(`<article>${repeat(12, (at) => `<section aria-label=S${at}><h2>${words(3)}</h2>${repeat(8, () => `<p>${words(50)}<a href=#>${words(2)}</a></p>`)}</section>`)}
    <p>${words(4000)}</p><textarea aria-label=Long>${words(1500)}</textarea></article>`),
  ];
  const seen = new Set();
  for (let piece, pieces = 0; (piece = pending.pop()) !== undefined; pieces++) {
    assert.ok(encode(piece).length <= 5000 && pieces < 80);
    for (const word of piece.match(/w\d+/g) ?? []) seen.add(word);
    for (const [, ref] of piece.matchAll(/\[(e\d+)\] \([^)]* folded\)/g))
      pending.push(await h.text('snapshot', '--root', ref));
  }
  assert.equal(seen.size, count);
});

test('the budget holds in every script, and for noise', async () => {
  let seed = 7;
  const noise = (first, count) =>
    repeat(18_000, (at) =>
      at % 9 === 8 ? ' ' : String.fromCodePoint(first + ((seed = (seed * 48271) % 2147483647) % count)),
    );
  const ranges = [
    [0x61, 26],
    [0x41, 26],
    [0x30, 10],
    [0x21, 94],
    [0xc0, 400],
    [0x410, 64],
    [0x627, 30],
    [0x905, 50],
    [0xe01, 46],
    [0x1200, 300],
    [0x3041, 80],
    [0x4e00, 20000],
    [0xac00, 11000],
    [0x1f300, 700],
    [0x1, 8],
  ];
  for (const [first, count] of ranges) {
    await open('<p id=p>');
    await h.eval(`void (p.textContent = ${JSON.stringify(noise(first, count))})`);
    const tokens = encode(await h.text('snapshot')).length;
    assert.ok(tokens > 1500 && tokens <= 5000, `${tokens} tokens from U+${first.toString(16)}`);
  }
});

test('text from the page cannot move the cursor, turn the line round or break the reply', async () => {
  await open('<button id=b></button>');
  await h.eval(String.raw`document.title = 'T\x1b[2J'; b.textContent = 'a\x1b[31m\x9b\u202e\u2028\ud83dz'; 0`);
  assert.equal(
    unnumbered(await h.text('snapshot')).replace(/ http.*/, ''),
    lines('page "T [2J"', String.raw`- button "a\u001b[31m\u009b\u202e\u2028�z" [e]`),
  );
});

test('a password stays masked when it is revealed, and out of other names', async () => {
  await open(
    '<input id=p type=password value=otter-41 aria-label=Secret><button aria-labelledby=p></button><label><input type=checkbox><input type=password value=otter-41></label>',
  );
  await h.eval('p.type = "text"');
  assert.doesNotMatch(await h.text('snapshot', '--json'), /otter/);
  assert.equal(await h.text('get', 'textbox "Secret"', 'value'), '••••');
  assert.deepEqual(await h.data('find', '--text', 'otter'), []);
});

test('depth has a stated limit', async () => {
  const nest = (depth) =>
    h.eval(
      `let at = document.body; at.replaceChildren(); for (let n = 0; n < ${depth}; n++) (at = at.appendChild(document.createElement('div'))).style.display = 'contents'; at.innerHTML = '<button>Deep</button>'`,
    );
  await open('');
  await nest(1500);
  assert.equal(await now(), '- button "Deep" [e]');
  await nest(2100);
  await h.fails('LIMIT_EXCEEDED', 'snapshot');
});

test('find searches by role, name and text, in document order', async () => {
  await open(
    '<h1>Save the date</h1><button>Save</button><button role=tab>Saved</button><p>Press <span>here</span> to <a href=#>save</a> it</p><details><summary>Sum</summary></details>',
  );
  const found = async (...args) => (await h.data('find', ...args)).map(({ role, name }) => `${role} ${name}`);
  assert.deepEqual(await found('--name', 'save'), ['heading Save the date', 'button Save', 'tab Saved', 'link save']);
  assert.deepEqual(await found('--name', 'Save', '--exact'), ['button Save']);
  assert.deepEqual(await found('--role', 'button', '--limit', '1'), ['button Save']);
  assert.deepEqual(await found('--role', 'summary'), ['button Sum']);
  assert.deepEqual(await found('--text', 'here'), ['text here']);
  assert.deepEqual(await found('--text', 'to save it'), ['paragraph ']);
  assert.deepEqual(await found('--text', 'absent'), []);
});

test('a saved snapshot reads like the page, however it was saved, and leaves the browser be', async () => {
  const live = unnumbered(
    await open(
      '<main><h1>Café</h1><p>See <a href=#>this</a>.</p><label><input type=checkbox checked> Milk</label><table><tr><th>A<tr><td>1</table><select><option>x</select></main><script>kept = 1</script>',
    ),
  );
  const json = await h.text('snapshot', '--full', '--json');
  const pretty = JSON.stringify(JSON.parse(json), null, 2).replaceAll('\n', '\r\n');
  const path = join(h.folder, 'saved.json');
  for (const bytes of [
    json,
    `\ufeff${pretty}`,
    Buffer.from(`\ufeff${pretty}`, 'utf16le'),
    Buffer.from(`\ufeff${json}`, 'utf16le').swap16(),
    json.replace('"role":"heading"', '"role":"Heading "').replace('"level":1', '"level":"1"').replace(/}$/, ',}'),
    `$ handrail snapshot\n${json}\n$ `,
  ]) {
    writeFileSync(path, bytes);
    assert.equal(await now('--file', 'saved.json'), live);
  }
  const [{ ref }] = await h.data('find', '--role', 'checkbox');
  assert.equal(await h.data('is', ref, 'checked', '--file', 'saved.json'), true);
  await h.fails('ACTION_NOT_SUPPORTED', 'click', ref);
  for (const bad of [json.slice(0, 200), '', '{"ok":false,"error":{"message":"no"}}', '[1]', '['.repeat(100_000)]) {
    writeFileSync(path, bad);
    assert.match(await h.fails('FILE_ERROR', 'snapshot', '--file', path), /saved\.json/);
  }
  await h.text('open', `${JSON.parse(json).data.url}#again`);
  assert.equal(await h.eval('kept'), 1);
});

test('JSON has whole names, bounds and refs', async () => {
  const name = repeat(200, (at) => `word${at} `).trim();
  await open(`<h2 style="margin:0;height:40px">${name}</h2>`);
  const heading = [...nodesOf((await h.data('snapshot')).tree)].find(({ role }) => role === 'heading');
  assert.deepEqual(
    [heading.name, heading.level, heading.bounds, heading.children],
    [name, 2, { x: 8, y: 8, width: 1264, height: 40 }, undefined],
  );
  assert.match(heading.ref_id, /^@e\d+$/);
});
