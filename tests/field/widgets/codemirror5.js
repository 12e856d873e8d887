import CodeMirror from 'codemirror5';
import 'codemirror5/addon/edit/closebrackets.js';
import 'codemirror5/lib/codemirror.css';
import 'codemirror5/mode/python/python.js';
import { code } from './code.js';
import { main, report } from './report.js';

const editor = CodeMirror(main, { value: code, mode: 'python', lineNumbers: true, autoCloseBrackets: true });
editor.on('change', () => report(editor.getValue()));
report(editor.getValue());
