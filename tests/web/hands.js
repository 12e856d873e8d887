// Places, selections and dropped files, for every protocol.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

export async function pointAndSelect(h, site, open) {
  const inner = site.add(
    '<body style="margin: 0"><button style="width: 90px; height: 40px" onclick="this.textContent = event.offsetX + this.clientLeft">In</button>',
  );
  await open(`<body style="margin: 0"><canvas id=c data-testid=board width=300 height=100 style="display: block"></canvas>
    <iframe src="${site.otherOrigin}${inner}" style="display: block; border: 10px solid; height: 60px"></iframe>
    <p>Order <b>K-17</b> is late</p><textarea aria-label=Note></textarea>
    <div id=zone ondragover="return false" ondrop="this.textContent = event.dataTransfer.files[0].name; return false">Drop here</div>
    <script>seen = []; c.onmousedown = c.onmouseup = (event) => seen.push(event.offsetX + ',' + event.offsetY)</script>`);
  const seen = () => h.eval('seen.splice(0).join(" ")');
  for (const target of ['10,20', 'canvas@10,20', 'css:#c@10,20', 'id:board@10,20']) {
    assert.match(await h.text('click', target), /^clicked canvas \[e\d+\](@| at )10,20/);
    assert.equal(await seen(), '10,20 10,20');
  }
  await h.text('drag', '10,20', '--by', '30,-5');
  await h.text('drag', 'canvas@5,5', '200,90', '--via', '250,10');
  assert.equal(await seen(), '10,20 40,15 5,5 200,90');
  assert.match(await h.text('click', '40,130'), /^clicked button "In" \[e\d+\] at 40,130\n.*button "30"/s);

  assert.match(await h.text('select-text', 'css:p', 'K-17 is'), /^selected "K-17 is"/);
  assert.match(await h.text('copy'), /the clipboard has 7 characters/);
  await h.text('paste', 'textbox');
  await h.text('press', 'Backspace', '--count', '3');
  await h.text('select-text', 'textbox', 'K', '--before');
  await h.text('paste', 'No. ');
  assert.equal(await h.text('get', 'textbox', 'value'), 'No. K-17');

  writeFileSync(join(h.folder, 'plan.txt'), 'Plan');
  assert.match(await h.text('upload', 'text "Drop here"', 'plan.txt'), /^dropped 1 file[^]*text "plan.txt"/);
  await h.fails('ACTION_FAILED', 'upload', 'css:p', 'plan.txt');
}
