import ace from 'ace-builds';
import 'ace-builds/src-noconflict/mode-python.js';
import { code } from './code.js';
import { main, report } from './report.js';

main.style.height = '400px';
const editor = ace.edit(main, { value: code, mode: 'ace/mode/python' });
editor.on('change', () => report(editor.getValue()));
report(editor.getValue());
