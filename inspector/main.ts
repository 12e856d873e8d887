// Ties the panes together, and keeps them current.
import { addActions } from './actions';
import { type Action, ask, type Inspection, type TreeNode } from './api';
import { Details } from './details';
import { byId, setText } from './elements';
import type { Listener } from './rows';
import { Screen } from './screen';
import { Tree } from './tree';

const pollMs = 300;
const blank: Inspection = {
  title: '',
  url: '',
  area: { x: 0, y: 0, width: 0, height: 0 },
  nodes: [],
  order: [],
  findings: [],
};

const picker = byId('session') as HTMLSelectElement;
let session = document.body.dataset.session ?? '';
let hasChosen = false;
let shown = blank;
let selected: TreeNode | undefined;
let latest: Action | undefined;
let isStale = true;

const listener: Listener = {
  select(node) {
    selected = shown.nodes[node];
    for (const pane of [tree, screen, details]) pane.select(node);
  },
  hover(node) {
    for (const pane of [tree, screen]) pane.hover(node);
  },
};
const tree = new Tree(listener);
const screen = new Screen(listener);
const details = new Details(listener);

function show(inspection: Inspection): void {
  shown = inspection;
  setText('target', [inspection.title, inspection.url].filter(Boolean).join(' · '));
  tree.show(inspection.nodes);
  screen.show(inspection);
  details.show(inspection);
  const was = selected;
  const isSame = (node: TreeNode): boolean =>
    was?.ref ? node.ref === was.ref : node.role === was?.role && node.name === was.name;
  const same = inspection.nodes.flatMap((node, at) => (isSame(node) ? at : []));
  listener.select(same.length === 1 ? (same[0] ?? -1) : -1);
}

function turnTo(name: string): void {
  session = name;
  latest = selected = undefined;
  isStale = true;
  addActions([], true);
}

/** Returns whether the session has something open. */
async function listSessions(): Promise<boolean> {
  const open = (await ask('sessions')).map(({ name }) => name);
  // An MCP server's session has a name that nobody knows.
  if (!hasChosen && !latest && open.length === 1 && session === 'default' && open[0] !== session) turnTo(open[0] ?? '');
  const names = [...new Set([session, ...open])].sort();
  if (names.join('\n') !== [...picker.options].map(({ value }) => value).join('\n'))
    picker.replaceChildren(...names.map((name) => new Option(name, name)));
  picker.value = session;
  return open.includes(session);
}

async function readActions(): Promise<void> {
  // The last one is asked for again: without it, this is another session of the same name.
  const actions = await ask('history', { session, after: String((latest?.number ?? 1) - 1) });
  const goesOn = actions[0]?.time === latest?.time;
  if (goesOn && actions.length <= 1) return;
  addActions(goesOn ? actions.slice(1) : actions, !goesOn);
  latest = actions.at(-1);
  isStale ||= (byId('follow') as HTMLInputElement).checked;
}

async function poll(): Promise<void> {
  try {
    const isOpen = await listSessions();
    await readActions();
    if (!isOpen) {
      if (shown !== blank) show(blank);
      isStale = true;
      throw new Error(`The session ${session} has nothing open. Run \`handrail open URL\`, or choose another session.`);
    }
    if (isStale) {
      isStale = false;
      show(await ask('inspection', { session }));
      setText('problem', '');
    }
  } catch (error) {
    setText('problem', (error as Error).message);
  }
  setTimeout(() => void poll(), pollMs);
}

picker.addEventListener('change', () => {
  hasChosen = true;
  turnTo(picker.value);
});
for (const id of ['refresh', 'follow']) byId(id).addEventListener('click', () => (isStale = true));
show(blank);
void poll();
