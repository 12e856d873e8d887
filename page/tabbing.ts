// The start and the end of a walk through the page with the Tab key.
import { topmost } from './boxes';
import { attribute, focusedElement, isTag } from './dom';
import { idOf } from './registry';

let before: { focus: Element | null; x: number; y: number } | undefined;
let unmark: (() => void) | undefined;
/** An element may give the focus up at once, which is not the end of the page. */
let visited: Element | null = null;
const noteVisit = (event: Event): void => {
  const [target] = event.composedPath();
  if (target !== window) visited = target as Element;
};

// Tabbing must change nothing: an editor would take the key as text, and a field would validate or save on blur.
const shielded = ['keydown', 'blur', 'focusout', 'change'];
function shield(event: Event): void {
  const target = event.composedPath()[0] as HTMLElement;
  if (!(target instanceof Element)) return;
  const isEditor =
    isTag(target, 'textarea') || target.isContentEditable || !!(target as { editContext?: unknown }).editContext;
  if (isEditor || (event.type !== 'keydown' && target.matches('input,select'))) event.stopImmediatePropagation();
}

/** The first element with the lowest positive tabindex comes before all others. */
export function rewindFocus(): void {
  before = { focus: focusedElement(), x: scrollX, y: scrollY };
  const start = (topmost([...document.querySelectorAll('dialog:modal')]) ?? document.documentElement) as HTMLElement;
  const given = attribute(start, 'tabindex');
  for (const type of shielded) addEventListener(type, shield, true);
  start.setAttribute('tabindex', '1');
  start.focus({ preventScroll: true });
  addEventListener('focus', noteVisit, true);
  unmark = () => {
    unmark = undefined;
    if (given === null) start.removeAttribute('tabindex');
    else start.setAttribute('tabindex', given);
  };
}

/** Null if nothing in this document has the focus. */
export function focusedId(): number | null {
  unmark?.();
  const focused = focusedElement();
  const element = focused === document.body ? (visited ?? focused) : focused;
  visited = null;
  const isPage = element === document.body && document.designMode !== 'on' && !document.body.isContentEditable;
  return !element || isPage || element === document.documentElement ? null : idOf(element);
}

export function restoreFocus(): void {
  unmark?.();
  removeEventListener('focus', noteVisit, true);
  if (!before) return;
  (focusedElement() as HTMLElement | null)?.blur();
  for (const type of shielded) removeEventListener(type, shield, true);
  (before.focus as HTMLElement | null)?.focus({ preventScroll: true });
  scrollTo({ left: before.x, top: before.y, behavior: 'instant' });
  before = undefined;
}
