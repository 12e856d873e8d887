// Runs in the page's main world, where an editor's own model is. It has the text that the editor does not draw.

interface Model {
  text(): string;
  /** Offsets are in UTF-16 units. */
  select(start: number, end: number): void;
}

interface CodeMirror5 {
  getValue(): string;
  posFromIndex(index: number): object;
  setSelection(from: object, to: object): void;
}

interface CodeMirror6 {
  state: { doc: { toString(): string } };
  dispatch(change: object): void;
}

interface Ace {
  session: { doc: { getAllLines(): string[] } };
  selection: { setRange(range: object): void };
  renderer: { scrollCursorIntoView(): void };
}

type Part = Element & {
  CodeMirror?: CodeMirror5;
  env?: { editor?: Ace };
  cmView?: { view?: CodeMirror6 };
  cmTile?: { view?: CodeMirror6 };
};

const isMac = navigator.userAgent.includes('Macintosh');

function aceModel(ace: Ace): Model {
  const text = (): string => ace.session.doc.getAllLines().join('\n');
  const place = (index: number): object => {
    const lines = text().slice(0, index).split('\n');
    return { row: lines.length - 1, column: lines.at(-1)?.length };
  };
  return {
    text,
    select(start, end) {
      ace.selection.setRange({ start: place(start), end: place(end) });
      ace.renderer.scrollCursorIntoView();
    },
  };
}

/** Monaco keeps its model to itself. It is asked as a person would: select all, copy, and undo the selection. */
function monacoModel(field: HTMLElement): Model {
  const press = (key: string, keyCode: number, held: EventModifierInit = {}): void => {
    const init = { key, keyCode, bubbles: true, cancelable: true, ...held };
    for (const type of ['keydown', 'keyup']) field.dispatchEvent(new KeyboardEvent(type, init));
  };
  const shortcut = isMac ? { metaKey: true } : { ctrlKey: true };
  const copy = (): string => {
    const event = new ClipboardEvent('copy', { bubbles: true, cancelable: true, clipboardData: new DataTransfer() });
    field.dispatchEvent(event);
    return event.clipboardData?.getData('text/plain').replaceAll('\r\n', '\n') ?? '';
  };
  function text(): string {
    const focused = document.activeElement as HTMLElement | null;
    field.focus({ preventScroll: true });
    const before = copy();
    press('a', 65, shortcut);
    const all = copy();
    // With no selection it copies a line, so the same text may be all of an editor that is now selected.
    press('u', 85, shortcut);
    if (copy() !== before) press('ArrowRight', 39);
    if (focused === document.body) field.blur();
    else focused?.focus({ preventScroll: true });
    return field.closest('.monaco-editor')?.querySelector('.view-lines')?.textContent === '' && all === '\n' ? '' : all;
  }
  return {
    text,
    select(start, end) {
      const all = text();
      const steps = (part: string): number => [...new Intl.Segmenter().segment(part)].length;
      if (isMac) press('ArrowUp', 38, shortcut);
      else press('Home', 36, shortcut);
      for (let left = steps(all.slice(0, start)); left > 0; left--) press('ArrowRight', 39);
      for (let left = steps(all.slice(start, end)); left > 0; left--) press('ArrowRight', 39, { shiftKey: true });
    },
  };
}

function modelOf(field: Part): Model | undefined {
  const view = (field.cmTile ?? field.cmView)?.view;
  if (view) {
    return {
      text: () => view.state.doc.toString(),
      select: (anchor, head) => view.dispatch({ selection: { anchor, head }, scrollIntoView: true }),
    };
  }
  const box: Part | null = field.closest('.CodeMirror,.ace_editor,.monaco-editor');
  const five = box?.CodeMirror;
  if (five) {
    return {
      text: () => five.getValue(),
      select: (start, end) => five.setSelection(five.posFromIndex(start), five.posFromIndex(end)),
    };
  }
  if (box?.env?.editor) return aceModel(box.env.editor);
  return box?.matches('.monaco-editor') ? monacoModel(field as HTMLElement) : undefined;
}

/** Gives the whole text; or, given a range, selects it and gives true. Null for an editor that it does not know. */
export default function askEditor(field: Element, range: [number, number] | null): string | true | null {
  const model = modelOf(field);
  if (!model) return null;
  if (!range) return model.text();
  model.select(...range);
  return true;
}
