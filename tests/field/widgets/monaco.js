import { editor } from 'monaco-editor';
import { code } from './code.js';
import { main, report } from './report.js';

main.style.height = '400px';
const view = editor.create(main, { value: code, language: 'python' });
view.onDidChangeModelContent(() => report(view.getValue()));
report(view.getValue());
