// Widget libraries, each on a small page of widgets/. The witness is the library's own model.
import assert from 'node:assert/strict';
import { jobsOf } from './job.js';
import { useWidgets } from './widgets.js';
import { code } from './widgets/code.js';

const { h, widget } = useWidgets();

/** Declares a job on a page of its own. `steps` begins with the page open; `witness` gets the model and the answer. */
const jobsOn =
  (software, file) =>
  (title, steps, witness, query = '') => {
    const page = widget(file);
    const openAndDo = async (caller) => {
      await caller.run('open', page.url() + query);
      return steps(caller);
    };
    jobsOf(software, h)(title, openAndDo, (answer) => witness(page.model(), answer));
  };

jobsOn('MUI', 'mui.jsx')(
  'edit one of three like orders in a dialog',
  async ({ run, ref }) => {
    await run('click', ref('button "EDIT"', '"Order 17"'));
    await run('fill', ref('textbox "Note"'), 'Ring twice');
    await run('select', ref(/combobox "Shipping[^"]*"/), 'Express');
    await run('select', ref('combobox "Country"'), 'Niger');
    await run('check', ref(/(?:switch|checkbox) "Gift wrap"/));
    await run('fill', ref('slider "Boxes"'), '4');
    await run('click', ref('button "SAVE"'));
  },
  (orders) => {
    const untouched = { note: '', shipping: 'Standard', country: 'France', gift: false, boxes: 1 };
    const edited = { note: 'Ring twice', shipping: 'Express', country: 'Niger', gift: true, boxes: 4 };
    assert.deepEqual(orders, [
      { id: 170, ...untouched },
      { id: 17, ...edited },
      { id: 1, ...untouched },
    ]);
  },
);

jobsOn('Radix', 'radix.jsx')(
  'change settings, and delete a branch through its menu',
  async ({ run, ref }) => {
    await run('select', ref('combobox "Visibility"'), 'Private');
    await run('check', ref('switch "Wiki"'));
    await run('select', ref('tab "Branches"'));
    await run('expand', ref('button "Actions"', '"release"'));
    await run('click', ref('menuitem "Delete"'));
    await run('click', ref('button "Delete"'));
  },
  (settings) => assert.deepEqual(settings, { visibility: 'Private', wiki: true, branches: ['release-old', 'main'] }),
);

const gridJob = jobsOn('AG Grid', 'ag-grid.js');

gridJob(
  'filter for a row that is not drawn, and edit it',
  async ({ run, ref }) => {
    await run('fill', ref('textbox "Code Filter Input"'), 'S417');
    await run('wait', '--text', 'Item 417');
    await run('click', 'row "S417" >> text "77"', '--double');
    await run('fill', ref(/spinbutton "[^"]*"/), '250');
    await run('press', 'Enter');
  },
  ({ all }) =>
    assert.deepEqual(
      all.filter(({ stock }) => stock > 100),
      [{ code: 'S417', item: 'Item 417', stock: 250 }],
    ),
);

gridJob(
  'sort, and read every row',
  async ({ run }) => {
    await run('click', 'text "Stock"');
    await run('click', 'text "Stock"');
    await run('wait', '--text', 'Item 30');
    return run('table', 'grid', '--all');
  },
  ({ shown }, table) => assert.deepEqual(table.match(/\bS\d+/g), shown),
);

for (const [software, file] of [
  ['CodeMirror', 'codemirror.js'],
  ['Monaco', 'monaco.js'],
]) {
  const job = jobsOn(software, file);

  job(
    'add a line at the end, with keys',
    async ({ run }) => {
      await run('focus', 'textbox');
      await run('press', 'Control+End');
      await run('type', 'total = 30');
      await run('press', 'Enter');
    },
    (text) => assert.equal(text, `${code}total = 30\n`),
  );

  job(
    'read the code, change a line and write it back',
    async ({ run }) => {
      await run('focus', 'textbox');
      const text = await run('get', 'textbox', 'value');
      await run('fill', 'textbox', text.replace('x + 27', 'x * 27'));
      await run('get', 'textbox', 'value');
    },
    (text) => assert.equal(text.trimEnd(), code.replace('x + 27', 'x * 27').trimEnd()),
  );
}

jobsOn('ProseMirror', 'prosemirror.js')(
  'replace the text with a bold line and a list',
  async ({ run, ref }) => {
    await run('fill', ref('textbox'), 'To ');
    await run('click', ref('button "Toggle strong style"'));
    await run('type', 'buy');
    await run('press', 'Enter');
    await run('click', ref('button "Wrap in bullet list"'));
    await run('type', 'Flour\nSalt');
  },
  (doc) =>
    assert.equal(
      doc,
      'doc(paragraph("To ", strong("buy")), bullet_list(list_item(paragraph("Flour")), list_item(paragraph("Salt"))))',
    ),
);

const boardJob = jobsOn('SortableJS', 'sortable.js');

async function moveCards({ run }) {
  await run('drag', 'text "Plan"', 'text "Sketch"');
  await run('drag', 'text "Build"', 'text "Ship"');
  await run('drag', 'text "Test"', 'text "Ship"');
  await run('snapshot');
}
const checkBoard = ([planned, done]) =>
  assert.deepEqual(
    [planned, done.toSorted()],
    [
      ['Ship', 'Test', 'Build'],
      ['Plan', 'Sketch'],
    ],
  );

boardJob('move cards within and between columns', moveCards, checkBoard);
boardJob('move cards that must be held first', moveCards, checkBoard, '?delay=200');
