// Keeps typed text in its intended field, and triggers the field's validation.
import { nextFrame } from './changes';
import { focusedElement, isTag, ancestry } from './dom';
import { isTextField } from './values';

/** Fields that have outlasted a loss of the focus. */
const lasting = new WeakSet<Element>();

/** The boxes of a code or a date hand the focus on as each is filled. */
function forwardsFocus(from: Element, to: Element): boolean {
  if (!isTag(from, 'input') || !isTag(to, 'input') || from.type !== to.type) return false;
  const isFull =
    from.value.length === from.maxLength || (from.value.length === 1 && to.offsetWidth === from.offsetWidth);
  return (
    isFull &&
    ancestry(to)
      .slice(0, 4)
      .some((box) => box.contains(from) && box !== document.body)
  );
}

/** Gives a test of whether the next key would still go where the last one did. */
export function followTyping(): (event?: Event) => boolean {
  let field = focusedElement();
  let mayMove = false;
  return (event) => {
    const now = focusedElement();
    const isField = field !== null && (isTextField(field) || (field as HTMLElement).isContentEditable);
    const isRedrawn = field?.isConnected === false && now?.localName === field.localName;
    if (now !== field && isField && !mayMove && !isRedrawn && !(field && now && forwardsFocus(field, now)))
      return false;
    field = now;
    if (event?.type === 'keydown') mayMove = ['Tab', 'Enter'].includes((event as KeyboardEvent).key);
    return true;
  };
}

/** A field that had the focus already may be an editor that closes when that leaves. */
export const mayLeave = (field: Element, hadFocus: boolean): boolean =>
  isTextField(field) && (!hadFocus || lasting.has(field));

/** The focus goes to the box around it, so that a popup that holds the field does not close. */
export async function leaveAndReturn(field: HTMLElement, hasPicker: boolean): Promise<void> {
  const box = field.parentElement;
  const given = box?.getAttribute('tabindex') ?? null;
  box?.setAttribute('tabindex', '-1');
  box?.focus({ preventScroll: true });
  if (focusedElement() === field) field.blur();
  if (hasPicker) {
    // Some pickers judge the text only when a press beside the field closes them.
    for (const type of ['mousedown', 'mouseup'])
      box?.dispatchEvent(new MouseEvent(type, { bubbles: true, composed: true }));
    await nextFrame();
  }
  field.focus({ preventScroll: true });
  if (given === null) box?.removeAttribute('tabindex');
  else box?.setAttribute('tabindex', given);
  lasting.add(field);
}

/** An editor learns of a new selection by an event, which text that is inserted at once would overtake. */
export function untilSelectionIsKnown(): Promise<void> {
  return new Promise((resolve) => {
    document.addEventListener('selectionchange', () => setTimeout(resolve), { once: true });
    setTimeout(resolve, 100);
  });
}
