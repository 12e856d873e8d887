// Decides whether to read what is aria-hidden. A person sees it, so it is read, unless it says nothing or lies behind
// a popup.
import { ancestry, elementAt, flatParent, focusedElement, styleOf } from './dom';
import { isIconWord } from './hints';
import { listening } from './registry';
import { isTextField } from './values';

const popups = 'dialog[open],[role=dialog],[role=alertdialog],[role=menu],[role=listbox]';
const operable = 'canvas,button,input,select,textarea,[role=button],[onclick]';
const separator = /^[|·•/›»>\-–—:,]$/;

/** The ancestors of the open popups and of the focus. A page that opens one hides their other children. */
let aroundPopups: Set<Element> | undefined;
export const forgetPopups = (): void => (aroundPopups = undefined);

function isOpenPopup(popup: Element): boolean {
  const floats = (box: Element): boolean => /fixed|absolute/.test(styleOf(box).position);
  return (
    popup.checkVisibility({ visibilityProperty: true }) &&
    popup.closest('[aria-hidden=true]') === null &&
    ancestry(popup).some(floats)
  );
}

function isBehindPopup(element: Element, box: DOMRect): boolean {
  if (!aroundPopups) {
    const open = [...document.querySelectorAll(popups)].filter(isOpenPopup);
    const focused = open.length > 0 ? focusedElement() : null;
    aroundPopups = new Set([...open, ...(focused ? [focused] : [])].flatMap((each) => ancestry(each).slice(1)));
  }
  if (aroundPopups.has(flatParent(element) as Element)) return true;
  if (flatParent(element) !== document.body) return false;
  // A drawer or a popover may have no role, but its backdrop covers the page.
  const clamp = (value: number, most: number): number => Math.max(0, Math.min(value, most - 1));
  const hit = elementAt(clamp(box.left + box.width / 2, innerWidth), clamp(box.top + box.height / 2, innerHeight));
  const layers = hit && !element.contains(hit) ? ancestry(hit) : [];
  return layers.some((layer) => layer.clientHeight >= innerHeight - 1 && styleOf(layer).position === 'fixed');
}

/** As the other slides of a carousel are. */
function isClippedAway(element: Element, box: DOMRect): boolean {
  if (box.width === 0 || box.height === 0) return false;
  return ancestry(element).some((outer) => {
    const { overflowX } = styleOf(outer);
    if (outer === element || outer === document.documentElement || outer === document.body) return false;
    if (overflowX !== 'hidden' && overflowX !== 'clip') return false;
    const view = outer.getBoundingClientRect();
    const isAside = box.right <= view.left + 1 || box.left >= view.right - 1;
    return isAside || (styleOf(outer).overflowY === overflowX && (box.bottom <= view.top || box.top >= view.bottom));
  });
}

/** A copy of a field's text that colours or measures it, or the line numbers beside an editor. */
function servesField(element: Element, text: string): boolean {
  return [element.previousElementSibling, element.nextElementSibling].some(
    (other) =>
      other !== null &&
      (isTextField(other)
        ? other.value.trim() === text
        : (other as HTMLElement).isContentEditable && !/\p{L}/u.test(text)),
  );
}

/** `isSought`: a caller has named it or something in it, so it counts even if it says nothing. */
export function isShownDespiteAria(element: Element, isInControl: boolean, isSought: boolean): boolean {
  const text = element.textContent.trim();
  const isMute = !isSought && (text === '' || separator.test(text) || isIconWord(element, text));
  if (isInControl) return isSought || (!isMute && /[\p{L}\p{N}]/u.test(text));
  if (isMute && !listening.has(element) && !element.matches(operable) && !element.querySelector(operable)) return false;
  if (!element.checkVisibility() && styleOf(element).display !== 'contents') return false;
  const box = element.getBoundingClientRect();
  return !servesField(element, text) && !isBehindPopup(element, box) && !isClippedAway(element, box);
}
