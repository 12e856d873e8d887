import 'prosemirror-menu/style/menu.css';
import 'prosemirror-view/style/prosemirror.css';
import { exampleSetup } from 'prosemirror-example-setup';
import { Schema } from 'prosemirror-model';
import { schema as basic } from 'prosemirror-schema-basic';
import { addListNodes } from 'prosemirror-schema-list';
import { EditorState, Plugin } from 'prosemirror-state';
import { EditorView } from 'prosemirror-view';
import { main, report } from './report.js';

const schema = new Schema({
  nodes: addListNodes(basic.spec.nodes, 'paragraph block*', 'block'),
  marks: basic.spec.marks,
});
const doc = schema.node('doc', null, [schema.node('paragraph', null, [schema.text('Old notes')])]);
const reporter = new Plugin({ view: () => ({ update: ({ state }) => report(state.doc.toString()) }) });
new EditorView(main, { state: EditorState.create({ doc, plugins: [...exampleSetup({ schema }), reporter] }) });
