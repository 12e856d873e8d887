// A page that has not changed is not walked again, so every kind of change must be noticed.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { body, lines, unnumbered, useHandrail } from './support.js';

const { h, site, open } = useHandrail();
const repeat = (count, make) => Array.from({ length: count }, (_, at) => make(at)).join('');
const now = async (...args) => unnumbered(body(await h.text('snapshot', ...args)));

test('a snapshot is never stale', async () => {
  const frame = site.add(
    '<p>old</p><script>onmessage = () => { document.body.innerHTML = "<p>new</p>"; parent.postMessage(0, "*") }</script>',
  );
  await open(
    `<style></style><input id=i aria-label=I><p id=p>gone</p><p id=q>rule</p><div id=pop popover>Popped</div><div id=host></div><iframe src="${site.otherOrigin}${frame}"></iframe>`,
  );
  await h.eval(`i.value = 'set'; pop.showPopover(); const sheet = document.styleSheets[0];
    sheet.insertRule('#p{display:none}'); sheet.insertRule('#q::before{content:"new "}');
    host.attachShadow({ mode: 'closed' }).innerHTML = '<button>Closed</button>';
    frames[0].postMessage(0, '*'); await new Promise((done) => onmessage = done); 0`);
  assert.equal(
    await now(),
    lines(
      '- textbox "I" [value="set"] [e]',
      '- text "new rule"',
      '- text "Popped"',
      '- button "Closed" [e]',
      '- iframe [e]',
      '  - text "new"',
    ),
  );
});

test('a large page that has been read and left alone still shows every kind of change', async () => {
  await open(`<style>#box:checked + p, #pointed:hover + p { display: none } @media (max-width: 700px) { #wide { display: none } }
    #inherits { visibility: var(--shown) } #outer { container-type: inline-size } @container (max-width: 99px) { #inner { display: none } }</style>
    <button id=pointed>Point</button><p>by hover</p><input type=checkbox id=box aria-label=Box><p>by state</p><p id=wide>by media</p>
    <p id=ruled>by rule</p><p id=inherits>by variable</p><p id=animated>by animation</p><p id=adopted>by adoption</p>
    <div id=outer><p id=inner>by container</p></div><div id=host>by root</div><div id=clicked>Listens</div><input id=field aria-label=F>
    <button id=named>Send <b aria-label=mail>M</b> <i>now</i></button>
    ${repeat(300, (at) => `<p>Line ${at}</p>`)}<div id=far><input type=checkbox id=distant aria-label=Far><p>by distance</p></div>`);
  const sheet = 'document.styleSheets[0]';
  for (const [change, shows] of [
    [['hover', 'button "Point"'], /^(?![^]*by hover)/],
    ['box.checked = true', /^(?![^]*by state)/],
    [['viewport', '600x720'], /^(?![^]*by media)/],
    [`${sheet}.insertRule('#ruled { text-transform: uppercase }')`, /BY RULE/],
    [`${sheet}.cssRules[0].style.cursor = 'pointer'`, /\[clickable\].*"BY RULE"/],
    [
      `CSS.registerProperty({ name: '--shown', syntax: '*', inherits: true, initialValue: 'hidden' })`,
      /^(?![^]*by variable)/,
    ],
    [`void animated.animate({ visibility: ['hidden', 'hidden'] }, 1e7).pause()`, /^(?![^]*by animation)/],
    [
      `const own = new CSSStyleSheet(); own.replaceSync('#adopted { display: none }'); document.adoptedStyleSheets = [own]; 0`,
      /^(?![^]*by adoption)/,
    ],
    [`${sheet}.insertRule('#outer { width: 50px }')`, /^(?![^]*by container)/],
    [`clicked.addEventListener('click', () => {})`, /"Listens" \[clickable\]/],
    [`${sheet}.insertRule('#named i { visibility: hidden }')`, /button "Send mail"/],
    [`${sheet}.insertRule('#named::before { content: "Re: " }')`, /button "Re: Send mail"/],
    [`field.value = 'typed'`, /value="typed"/],
    [`host.attachShadow({ mode: 'closed' }).textContent = 'only text'`, /only text/],
    [
      `far.style.contentVisibility = 'auto'; ${sheet}.insertRule('#distant:checked + p { display: none }')`,
      /by distance/,
    ],
    ['distant.checked = true', /^(?![^]*by distance)/],
  ]) {
    assert.equal(await now('--full'), await now('--full'));
    await h.text(...(Array.isArray(change) ? change : ['eval', change]));
    assert.match(await now('--full'), shows, String(change));
  }
  await h.text('viewport', '1280x720');
});

test('so does one whose changes need no restyle and no layout, in its frames too', async () => {
  const filler = repeat(300, (at) => `<p>Line ${at}</p>`);
  const frame = (text) => `<iframe srcdoc="<input type=checkbox aria-label=${text}>${filler}"></iframe>`;
  await open(`<input type=checkbox id=box aria-label=Box><select id=list multiple aria-label=L><option>One<option>Two</select>
    <input id=field aria-label=F value=abcdef><p id=words>Some words</p><div id=pane style="height:40px;overflow:auto"><p>Top</p>${filler}</div>
    ${frame('First')}${frame('Second')}<div id=host></div>${filler}
    <script>root = host.attachShadow({ mode: 'open' }); root.innerHTML = '<input type=checkbox aria-label=Inner>'</script>`);
  const show = async () => h.text('snapshot', '--full', '--bounds');
  for (const [change, shows] of [
    ['box.checked = true', /"Box" \[checked\]/],
    ['box.indeterminate = true', /"Box" \[mixed\]/],
    ['list.options[1].selected = true', /"Two" \[selected\]/],
    ['root.firstChild.checked = true', /"Inner" \[checked\]/],
    ['frames[1].document.querySelector("input").checked = true', /"Second" \[checked\]/],
    ['field.focus()', /"F".*\[focused\]/],
    ['field.setSelectionRange(1, 3)', /selection="bc"/],
    ['field.setSelectionRange(2, 2)', /caret=2/],
    ['history.pushState(0, "", "#moved")', /^page .*#moved/],
    ['pane.scrollTop = 500', /"Top" \[box=\d+,-/],
    ['scrollTo(0, 500)', /"Some words" \[box=\d+,-/],
  ]) {
    assert.equal(await show(), await show());
    assert.doesNotMatch(await show(), shows);
    await h.eval(`void (${change})`);
    assert.match(await show(), shows, change);
  }
});

test('many frames are all read, and one that did not load says so', async () => {
  const frames = repeat(12, (at) => `<iframe src="${site.add(`<button>Frame ${at}</button>`)}"></iframe>`);
  await open(`${frames}<iframe title=Lost src="http://127.0.0.1:1/"></iframe>`);
  assert.equal(
    await now('--full'),
    lines(
      repeat(12, (at) => `- iframe [e]\n  - button "Frame ${at}" [e]\n`) +
        '- iframe "Lost" [note="it did not load"] [e]',
    ),
  );
});
