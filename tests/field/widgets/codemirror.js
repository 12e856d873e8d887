import { python } from '@codemirror/lang-python';
import { basicSetup, EditorView } from 'codemirror';
import { code } from './code.js';
import { main, report } from './report.js';

const reporter = EditorView.updateListener.of(({ state }) => report(state.doc.toString()));
const height = EditorView.theme({ '&': { height: '300px' } });
new EditorView({ doc: code, extensions: [basicSetup, python(), height, reporter], parent: main });
