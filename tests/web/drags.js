// Drags that a page interrupts. Every protocol must get out of them.
import assert from 'node:assert/strict';

const page = (source) => `${source}
  <section aria-label=Bin style="height:90px" ondragover="return false" ondrop="log.push('drop'); return false">Bin</section>
  <button onclick="log.push('click')">Next</button>
  <script>log = []; held = false; asked = false; ask = () => asked || ((asked = true), alert('Sure?'))</script>`;

const sources = [
  `<div style="user-select:none" onpointerdown="held = true">Card</div>
   <script>onpointermove = () => held && ask(); onpointerup = () => (held = false)</script>`,
  '<div draggable=true ondragstart="ask()">Card</div>',
  '<div draggable=true ondrag="ask()" ondragover="ask()">Card</div>',
];

export async function interruptDrags(h, open) {
  for (const source of sources) {
    await open(page(source), '--discard');
    assert.match(await h.fails('DIALOG_OPEN', 'drag', '"Card"', 'region "Bin"'), /called off.*Sure\?/);
    await h.text('dialog', 'accept');
    assert.equal(await h.eval('held'), false, source);
    await h.text('click', 'button "Next"');
    assert.deepEqual(await h.eval('log'), ['click'], source);
    await h.text('drag', '"Card"', 'region "Bin"');
    assert.equal(await h.eval('log.includes("drop")'), source.includes('draggable'), source);

    await open(page(source), '--discard');
    await h.fails('DIALOG_OPEN', 'drag', '"Card"', 'region "Bin"');
    await open(page(source), '--discard');
    await h.text('click', 'button "Next"');
    assert.deepEqual(await h.eval('log'), ['click'], source);
  }
}
