// Focus, and the edits that no real input can make: pickers and native lists draw their own windows.
import type { Obstacle } from './aim';
import { attribute, focusedElement, isTag, ancestry } from './dom';
import { isSecret, isTextField, pickedTypes } from './values';

const formats = new Map(
  Object.entries({
    color: '#rrggbb',
    date: 'YYYY-MM-DD',
    'datetime-local': 'YYYY-MM-DDTHH:MM',
    month: 'YYYY-MM',
    time: 'HH:MM',
    week: 'YYYY-Www',
  }),
);

const refuse = (detail: string): Obstacle => ({ obstacle: 'refused', detail });

export const controlOf = (element: Element): Element =>
  isTag(element, 'label') ? (element.control ?? element) : element;

export function hasFocus(element: Element): boolean {
  const focused = focusedElement();
  return focused !== null && ancestry(focused).includes(controlOf(element));
}

export function takeFocus(element: Element): Obstacle | undefined {
  // The rows of a tree nest, and a key for an outer one must not go to an inner one.
  const isInInnerRow = element.matches('[role=treeitem]') && focusedElement()?.closest('[role=treeitem]') !== element;
  if (!hasFocus(element) || isInInnerRow || !document.hasFocus()) (element as HTMLElement).focus();
  return hasFocus(element) ? undefined : { obstacle: 'unfocusable' };
}

function announceEdit(element: Element): void {
  element.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  element.dispatchEvent(new Event('change', { bubbles: true }));
}

export const isPicked = (element: Element): boolean => isTag(element, 'input') && pickedTypes.has(element.type);

/** Why the field cannot hold `text`, found before anything in it is lost. */
export function checkFillable(element: Element, text: string): Obstacle | undefined {
  if (!isTextField(element)) return undefined;
  if (element.maxLength >= 0 && text.length > element.maxLength && element.type !== 'number') {
    return refuse(`it takes at most ${element.maxLength} characters${isSecret(element) ? '' : `, not ${text.length}`}`);
  }
  if (isTag(element, 'textarea')) return undefined;
  if (/[\r\n]/.test(text)) return refuse('it holds a single line');
  if (!isPicked(element) && element.type !== 'number') return undefined;
  const trial = element.cloneNode() as HTMLInputElement;
  trial.value = text;
  if (element.type === 'range') {
    const [min, max, step] = [
      attribute(element, 'min') ?? 0,
      attribute(element, 'max') ?? 100,
      attribute(element, 'step') ?? 1,
    ];
    return text !== '' && Number(trial.value) === Number(text)
      ? undefined
      : refuse(`it takes ${min} to ${max} in steps of ${step}`);
  }
  const isKept = element.type === 'color' ? trial.value === text.toLowerCase() : trial.value !== '' || text === '';
  return isKept ? undefined : refuse(`it takes ${formats.get(element.type) ?? 'a number'}`);
}

export function pick(input: Element, text: string): void {
  // Through the prototype, since React watches assignments to the element and would see no change.
  Reflect.set(HTMLInputElement.prototype, 'value', text, input);
  announceEdit(input);
}

export function selectAll(element: Element): void {
  if (isTextField(element)) element.select();
  else getSelection()?.selectAllChildren(element);
}

/** Says whether the page has taken the text. */
export function paste(field: Element, text: string): boolean {
  const clipboardData = new DataTransfer();
  const event = new ClipboardEvent('paste', { bubbles: true, cancelable: true, composed: true, clipboardData });
  // Firefox replaces the event's DataTransfer with its own.
  event.clipboardData?.setData('text/plain', text);
  return !field.dispatchEvent(event);
}

export function moveCaretToEnd(element: Element): void {
  if (!isTextField(element) && !(element as HTMLElement).isContentEditable) return;
  selectAll(element);
  // Unlike setSelectionRange(), this works in email and number fields too.
  getSelection()?.modify('move', 'forward', 'documentboundary');
}

export function choose(list: HTMLSelectElement, chosen: Node[]): void {
  list.focus();
  if (list.multiple) for (const option of list.options) option.selected = chosen.includes(option);
  else (chosen[0] as HTMLOptionElement).selected = true;
  announceEdit(list);
}
