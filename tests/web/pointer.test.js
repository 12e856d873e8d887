import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { interruptDrags } from './drags.js';
import { useHandrail } from './support.js';

const { h, site, open } = useHandrail();
const logging = '<script>log = []</script>';
const log = () => h.eval('log.splice(0)');

test('clicks are real input, with their button, count and modifiers', async () => {
  await open(`<button id=b>Go</button>${logging}<script>for (const type of ['click', 'dblclick', 'auxclick', 'contextmenu'])
    b.addEventListener(type, (e) => log.push([type, e.button, e.isTrusted, e.ctrlKey && e.shiftKey].join()))</script>`);
  await h.text('click', 'button', '--modifiers', 'ctrl+shift');
  assert.deepEqual(await log(), ['click,0,true,true']);
  await h.text('click', 'button', '--double');
  assert.deepEqual(await log(), ['click,0,true,false', 'click,0,true,false', 'dblclick,0,true,false']);
  await h.text('click', 'button', '--middle');
  assert.deepEqual(await log(), ['auxclick,1,true,false']);
  await h.text('menu', 'button');
  assert.ok((await log()).includes('contextmenu,2,true,false'));
});

test('what covers an element is named, with a ref that works', async () => {
  await open(`<button>Buy</button><div id=veil style="position:fixed;inset:0" onclick="this.remove()"></div>`);
  const [, cover] = /covered by generic \[hint="veil"\] \[(e\d+)\] \(div#veil\)/.exec(
    await h.fails('ACTION_FAILED', 'click', 'button', '--timeout', '600'),
  );
  await h.text('click', cover);
  await h.text('click', 'button');
});

test('a click lands on a button that the press pushes away, and says when the element went instead', async () => {
  await open(`<input aria-label=Mail onblur="hint.hidden = false"><p id=hint hidden>Bad mail</p><br><button onclick="log.push('sent')">Send</button>
    <button onmousedown="this.hidden = true">Shy</button>${logging}`);
  await h.text('fill', 'textbox', 'x');
  await h.text('click', '"Send"');
  assert.deepEqual(await log(), ['sent']);
  assert.match(await h.text('click', '"Shy"'), /no click event reached it/);
});

test('a click on a card avoids the button at its centre', async () => {
  await open(`<div style="cursor:pointer;width:200px;height:200px;display:grid;place-items:center" onclick="log.push(event.target.localName)" aria-label=Card>
    <button style="position:absolute;width:120px;height:120px">Delete</button>text</div>${logging}`);
  await h.text('click', 'generic "Card"');
  assert.deepEqual(await log(), ['div']);
});

test('an overlay that appears as the pointer arrives gets no click', async () => {
  await open(
    `<button onpointerover="trap.hidden = false">Go</button><div id=trap hidden style="position:fixed;inset:0" onmousedown="log.push('trap')"></div>${logging}`,
  );
  await h.fails('ACTION_FAILED', 'click', 'button', '--timeout', '800');
  assert.deepEqual(await log(), []);
});

test('an element that a script is moving is clicked once it rests', async () => {
  await open(
    `<button id=b style="position:absolute" onclick="log.push(x)">Go</button>${logging}<script>x = 0; slide = () => { b.style.left = (x += 4) + 'px'; if (x < 200) requestAnimationFrame(slide) }</script>`,
  );
  await h.eval('slide()');
  await h.text('click', 'button');
  assert.deepEqual(await log(), [200]);
});

test('elements are reached in frames that are scrolled away, scaled or covered', async () => {
  const frame = site.add(
    '<div style="height:900px"></div><button onclick="parent.postMessage(1, \'*\')">Far</button><input aria-label=Note>',
  );
  for (const origin of [site.origin, site.otherOrigin]) {
    await open(`<div style="height:3000px"></div><iframe style="scale:0.6;padding:30px" src="${origin}${frame}"></iframe><div id=veil hidden style="position:fixed;inset:0"></div>
      ${logging}<script>onmessage = () => log.push('far')</script>`);
    await h.text('click', 'button "Far"');
    assert.deepEqual(await log(), ['far']);
    await h.eval('veil.hidden = false');
    assert.match(await h.fails('ACTION_FAILED', 'click', 'button "Far"', '--timeout', '1500'), /covered/);
    assert.match(await h.fails('ACTION_FAILED', 'fill', 'textbox', 'x', '--timeout', '600'), /covered/);
  }
});

test('a word in a line of text, and an area of an image map, can be clicked', async () => {
  await open(`<p onclick="log.push(event.target.id)"><span id=edit>Edit this very long thing</span> <span id=erase>Erase</span></p>
    <img usemap=#m width=200 height=100 alt=Map src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>"><map name=m><area href=# alt=East coords="150,0,200,100" onclick="log.push('east')"></map>${logging}`);
  await h.text('click', 'text "Erase"');
  await h.text('click', 'link "East"');
  assert.deepEqual(await log(), ['erase', 'east']);
});

test('HTML5 and pointer drags arrive, also at a destination that is out of view', async () => {
  await open(`<div draggable=true ondragstart="event.dataTransfer.setData('text', 'card')">Card</div>
    <div style="user-select:none" onpointerdown="held = true">Knob</div><div style="height:2000px"></div>
    <section aria-label=Bin style="height:50px" ondragover="return false" ondrop="log.push(event.dataTransfer.getData('text')); return false" onpointerup="held && log.push('knob')">Drop here</section>${logging}<script>held = false</script>`);
  await h.text('drag', '"Card"', 'region "Bin"');
  await h.text('drag', '"Knob"', 'region "Bin"');
  assert.deepEqual(await log(), ['card', 'knob']);
  await h.eval('held = false');
  await h.fails('ELEMENT_NOT_FOUND', 'drag', '"Knob"', 'e99999');
  assert.equal(await h.eval('held'), false);
});

test('a drag that a dialog interrupts drops nothing, and lets go', () => interruptDrags(h, open));

test('scroll moves the page or an inner scroller, and says when the end is reached', async () => {
  await open(
    '<div aria-label=Box id=box style="height:100px;overflow:auto"><p style="height:400px;width:2000px;margin:0">Inside</p></div><p style="height:3000px"></p><p id=last>Last</p>',
  );
  assert.match(await h.text('scroll', 'up'), /already at the end/);
  assert.equal((await h.data('scroll', 'down', '300')).at_end, false);
  assert.equal(await h.eval('scrollY'), 300);
  assert.match(await h.text('scroll', '"Box"', 'down', '9999'), /reached the end/);
  await h.text('scroll', '--selector', '#box p', 'right', '50');
  assert.deepEqual(await h.eval('[scrollY, box.scrollTop, box.scrollLeft]'), [300, 300, 50]);
  await h.text('scroll', '--selector', '#last');
  assert.ok(await h.eval('last.getBoundingClientRect().bottom <= innerHeight'));
  await open('<main id=main style="position:fixed;inset:0;overflow:auto"><p style="height:3000px">App</p></main>');
  await h.text('scroll', 'down');
  assert.ok(await h.eval('main.scrollTop > 500'));
});

test('screenshots have the size of what they show, and annotations leave no trace', async () => {
  await open(
    '<button>Near</button><div style="height:2000px"></div><button style="width:120px;height:40px">Far</button>',
  );
  const size = async (...args) => {
    const png = readFileSync((await h.data('screenshot', ...args)).path);
    assert.equal(png.toString('latin1', 1, 4), 'PNG');
    return [png.readUInt32BE(16), png.readUInt32BE(20)];
  };
  assert.deepEqual(await size('plain.png'), [1280, 720]);
  const markup = await h.eval('document.documentElement.outerHTML');
  assert.match(await h.text('screenshot', 'marked.png', '--annotate'), /- button "Near" \[e\d+\]$/);
  assert.notDeepEqual(readFileSync(join(h.folder, 'marked.png')), readFileSync(join(h.folder, 'plain.png')));
  assert.equal(await h.eval('document.documentElement.outerHTML'), markup);
  assert.ok((await size('--full'))[1] > 2000);
  assert.deepEqual(await size('button "Far"'), [120, 40]);
});

test('a press that the page diverts as it arrives is reported, and the focus is given only once', async () => {
  await open(`<div id=box><button id=top onpointerdown="box.append(this)" onclick="log.push('top')">Top</button></div>
    <input aria-label=Shy onfocus="log.push('focus'); this.blur()">${logging}`);
  assert.match(await h.text('click', '"Top"'), /no click event reached it/);
  assert.match(await h.fails('ACTION_FAILED', 'focus', 'textbox'), /took the input but is not focused/);
  assert.deepEqual(await log(), ['focus']);
});

test('a modifier is held as a key, through a click and through a drag', async () => {
  await open(`<button>Pick</button>${logging}<script>
    for (const type of ['keydown', 'mousedown', 'mouseup', 'keyup']) addEventListener(type, (event) => log.push(type + (event.shiftKey ? '+' : '')))</script>`);
  await h.text('click', 'button', '--modifiers', 'Shift');
  await h.text('drag', 'button', '--by', '80,80', '--modifiers', 'Shift');
  assert.equal((await log()).join(' '), 'keydown+ mousedown+ mouseup+ keyup keydown+ mousedown+ mouseup+ keyup');
});

test('what lies outside a view that pans is not said to be scrolled to, and nothing is dragged towards it', async () => {
  await open(`<div style="overflow:hidden;height:200px" onscroll="this.scrollTo(0, 0)"><div style="transform:scale(1)">
    <button onmousedown="log.push('lifted')">Near</button><button style="position:absolute;left:3000px">Far</button></div></div>${logging}`);
  assert.match(await h.fails('ACTION_FAILED', 'scroll', '"Far"'), /does not scroll/);
  assert.match(await h.fails('ACTION_FAILED', 'drag', '"Near"', '"Far"'), /destination is out of reach/);
  assert.deepEqual(await log(), []);
});
