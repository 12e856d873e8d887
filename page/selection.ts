// Selected text and the caret.
import { ancestry, focusedElement, isElement, scopeOf } from './dom';
import { drawnText, editContextOf, editorOf, mayHaveMore } from './editors';
import { PlainText } from './plain_text';
import { isEditingHost } from './roles';
import type { Row } from './rows';
import { isSecret, isTextField, valueOf } from './values';

const maxSelected = 2000;

const characters = (text: string): number => Array.from(text).length;

function rangeIn(node: Node): Range | undefined {
  const selection = (scopeOf(node) as Partial<Document>).getSelection?.() ?? getSelection();
  return selection?.rangeCount ? selection.getRangeAt(0) : undefined;
}

function selectedIn(field: Element): string {
  const holder = isTextField(field) ? field : editContextOf(field);
  if (!holder)
    return ancestry(rangeIn(field)?.startContainer ?? document.documentElement).includes(field)
      ? String(getSelection())
      : '';
  const [start, end] = [holder.selectionStart ?? 0, holder.selectionEnd ?? 0].sort((one, other) => one - other);
  return isSecret(field) ? '' : ('value' in holder ? holder.value : holder.text).slice(start, end);
}

/** How many characters come before it, where that is known. */
function caretIn(field: Element): number | undefined {
  if (editorOf(field) || isSecret(field) || field.querySelector('.cm-gap')) return undefined;
  if (isTextField(field))
    return field.selectionEnd === null ? undefined : characters(field.value.slice(0, field.selectionEnd));
  const range = rangeIn(field);
  const plain = range && new PlainText(field, [range.endContainer, range.endOffset]);
  return plain && plain.caretAt >= 0 ? characters(plain.text.slice(0, plain.caretAt)) : undefined;
}

/** For the field that has the focus. */
export function describeSelection(row: Row, field: Element): void {
  const selected = editorOf(field)?.isTerminal ? '' : selectedIn(field);
  row.set('e', selected.slice(0, maxSelected));
  if (selected === '') row.set('a', String(caretIn(field) ?? ''));
}

/** What is selected outside any field. */
export function selectedOnPage(): string {
  const focused = focusedElement();
  if (getSelection()?.type !== 'Range' || (focused && (isTextField(focused) || isEditingHost(focused)))) return '';
  return String(getSelection()).slice(0, maxSelected);
}

export const holderOf = (node: Node): Element => (isElement(node) ? node : (node.parentElement ?? document.body));

/** The text in which select() counts. */
export function textOf(element: Element): { text: string; isWhole: boolean } {
  const editor = editorOf(element);
  if (isTextField(element) && !editor) return { text: valueOf(element, ''), isWhole: true };
  if (!editor) return { text: new PlainText(element).text, isWhole: element.querySelector('.cm-gap') === null };
  const [drawn, held] = [drawnText(element, editor), editContextOf(element)?.text ?? ''];
  return held.length > drawn.length && held.includes(drawn)
    ? { text: held, isWhole: true }
    : { text: drawn, isWhole: !mayHaveMore(editor) };
}

/** Offsets are in UTF-16 units. False where only keys can do it. */
export function select(element: Element, start: number, end: number): boolean {
  if (editorOf(element) || (isTextField(element) && element.selectionStart === null)) return false;
  if (isTextField(element)) {
    element.setSelectionRange(start, end);
    return true;
  }
  const plain = new PlainText(element);
  const isAtLineEnd = start === end && (plain.text[end] ?? '\n') === '\n';
  const from = plain.placeOf(start, isAtLineEnd);
  getSelection()?.setBaseAndExtent(...from, ...(start === end ? from : plain.placeOf(end, true)));
  holderOf(from[0]).scrollIntoView({ block: 'nearest', behavior: 'instant' });
  return true;
}

let copied = 0;

// After the page's own listeners, which may put other text there.
for (const type of ['copy', 'cut'] as const) {
  addEventListener(type, (event) => {
    const field = focusedElement();
    if (!event.isTrusted || (field && isSecret(field))) return;
    const given = event.defaultPrevented ? event.clipboardData?.getData('text/plain') : undefined;
    const text = given ?? (field && isTextField(field) ? selectedIn(field) : String(getSelection()));
    copied = characters(text);
  });
}

/** How many characters have been copied since the last call. What they are may be a secret. */
export const hasCopied = (): boolean => copied !== 0;

export function takeCopied(): number {
  const count = copied;
  copied = 0;
  return count;
}
