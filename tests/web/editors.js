// A code editor with a hidden field, for every protocol.
import assert from 'node:assert/strict';
import { packaged } from './support.js';

export async function fillEditor(h, site, open) {
  const script = site.file('text/javascript; charset=utf-8', packaged('codemirror/lib/codemirror.js'));
  await open(`<style>${packaged('codemirror/lib/codemirror.css')}</style><script src="${script}"></script>
    <body><script>editor = CodeMirror(document.body, { value: 'old one\\nold two', lineNumbers: true })</script>`);
  for (const text of ['new', 'if (a) {\n  b();\n}', '']) {
    await h.text('fill', 'textbox', text);
    assert.equal(await h.eval('editor.getValue()'), text);
  }
}
