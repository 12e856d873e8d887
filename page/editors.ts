// Code editors and terminals. They take keys through a field that is out of sight and holds little or none of their
// text, and draw some of their lines beside it.
import { ancestry, attribute, isTag, keyword, styleOf } from './dom';
import { PlainText } from './plain_text';

export interface Editor {
  /** What a person takes for the field. */
  box: Element;
  lines: Element;
  /** Or anything else whose text cannot be read back or replaced, such as an editor on a canvas. */
  isTerminal: boolean;
}

type WithContext = Element & { editContext?: { text: string; selectionStart: number; selectionEnd: number } | null };

const maxLevels = 4;
// The usual editors say where their lines are. In others, they are what lies under the field.
const knownLines = '.view-lines,.CodeMirror-code,.ace_text-layer';

const editors = new Map<Element, Editor>();
/** The boxes of code editors, and the lines in them. The maps hold for one walk, and the calls that follow it. */
export const editorBoxes = new Set<Element>();
export const editorLines = new Set<Element>();

export const editorOf = (field: Node): Editor | undefined => editors.get(field as Element);
export const editContextOf = (field: Element): WithContext['editContext'] => (field as WithContext).editContext;

function isProxy(field: HTMLElement): boolean {
  if (keyword(field, 'aria-hidden') === 'true' || !field.checkVisibility()) return false;
  if (!isTag(field, 'textarea')) return Boolean(editContextOf(field)) && !field.isContentEditable;
  const isTiny = field.offsetWidth < 20 || field.offsetHeight < 4 || field.parentElement?.offsetHeight === 0;
  return isTiny || styleOf(field).opacity === '0';
}

function linesUnder(field: Element, box: Element): Element | undefined {
  const isDrawing = (part: Element): boolean =>
    !part.contains(field) &&
    part.checkVisibility() &&
    (keyword(part, 'aria-hidden') === 'true' || styleOf(part).whiteSpaceCollapse !== 'collapse');
  const parts = [...box.children].filter(isDrawing);
  const lines = parts.sort((one, other) => other.textContent.length - one.textContent.length)[0];
  const [own, outer] = [field.getBoundingClientRect(), box.getBoundingClientRect()];
  const isInside =
    own.right >= outer.left && own.left <= outer.right && own.bottom >= outer.top && own.top <= outer.bottom;
  return isInside && box !== document.body ? lines : undefined;
}

function editorAround(field: Element): Editor | undefined {
  const boxes = ancestry(field).slice(1, 1 + maxLevels);
  const terminal = boxes.find((box) => box.matches('.xterm'));
  if (terminal) return { box: terminal, lines: terminal, isTerminal: true };
  for (const box of boxes.filter((each) => each.matches('.monaco-editor,.CodeMirror,.ace_editor'))) {
    const lines = box.querySelector(knownLines);
    if (lines && field.closest('.find-widget,.ace_search') === null) return { box, lines, isTerminal: false };
  }
  for (const box of boxes.slice(0, 2)) {
    const lines = linesUnder(field, box);
    if (lines) return { box, lines, isTerminal: false };
    if (box !== document.body && box.querySelector('canvas')) return { box, lines: box, isTerminal: true };
  }
  return editContextOf(field) ? { box: field, lines: field, isTerminal: false } : undefined;
}

/** The document comes first, and starts afresh. */
export function readEditors(scope: Document | ShadowRoot): void {
  if (scope === document) for (const known of [editors, editorBoxes, editorLines]) known.clear();
  for (const field of scope.querySelectorAll<HTMLElement>('textarea,[role=textbox],canvas[tabindex]')) {
    const editor = isProxy(field) ? editorAround(field) : undefined;
    if (!editor) continue;
    editors.set(field, editor);
    if (editor.isTerminal || editor.box === field) continue;
    editorBoxes.add(editor.box);
    editorLines.add(editor.lines);
  }
}

const topOf = (line: Element): number => line.getBoundingClientRect().top;

function linesOf({ lines }: Editor): Element[] {
  if (!lines.matches(knownLines)) return lines.childElementCount > 1 ? [...lines.children] : [lines];
  return [...lines.children].sort((one, other) => topOf(one) - topOf(other));
}

/** The lines that it draws. */
export function drawnText(field: Element, editor: Editor): string {
  if (editor.isTerminal) return '';
  if (editor.lines === field) return editContextOf(field)?.text ?? '';
  if (!editor.lines.matches(knownLines)) return new PlainText(editor.lines).text;
  return linesOf(editor)
    .map((line) => new PlainText(line).text)
    .join('\n');
}

/** Whether it may have more lines than it draws. */
export function mayHaveMore(editor: Editor): boolean {
  if (editor.isTerminal || editor.lines === editor.box) return false;
  const lines = linesOf(editor);
  const [first, last] = [lines[0], lines.at(-1)].map((line) => line?.getBoundingClientRect());
  if (!first || !last) return false;
  const view = editor.box.getBoundingClientRect();
  const isScrolled = (part: Element): boolean => part.scrollTop > 0 && part.clientHeight > view.height / 2;
  const lineHeight = lines.length > 1 ? last.height : 0;
  return (
    last.bottom + lineHeight > view.bottom ||
    Math.min(first.top, topOf(editor.lines)) < view.top - 1 ||
    [...editor.box.children].some(isScrolled)
  );
}

/** An editable element that holds code, whose colours and weights are no marks. */
export const isCodeHost = (host: Element): boolean =>
  host.classList.contains('cm-content') ||
  attribute(host, 'contenteditable') === 'plaintext-only' ||
  /monospace/.test(styleOf(host).fontFamily);

/** The marks that an inline element of rich text adds to those around it. */
export function marksOf(element: Element): string[] {
  const [own, outer] = [styleOf(element), styleOf(element.parentElement as Element)];
  const marks = {
    strong: Number(own.fontWeight) >= 600 && Number(outer.fontWeight) < 600,
    emphasis: own.fontStyle === 'italic' && outer.fontStyle !== 'italic',
    deletion: own.textDecorationLine.includes('line-through'),
    code: /monospace/.test(own.fontFamily) && !/monospace/.test(outer.fontFamily),
    superscript: own.verticalAlign === 'super',
    subscript: own.verticalAlign === 'sub',
    underline: own.textDecorationLine.includes('underline'),
  };
  return Object.entries(marks).flatMap(([mark, holds]) => (holds ? [mark] : []));
}
