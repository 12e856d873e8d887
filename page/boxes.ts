// Where elements are drawn, and what is drawn on top.
import { elementAt, firstChild, focusedElement, isTag, ancestry } from './dom';

/** A frame's box is that of its content, where its own coordinates start. */
export function boundsOf(element: Element): DOMRect {
  const box = element.getBoundingClientRect();
  if (isTag(element, 'iframe')) {
    const style = getComputedStyle(element);
    const scale = element.offsetWidth > 0 ? box.width / element.offsetWidth : 1;
    const left = (element.clientLeft + parseFloat(style.paddingLeft)) * scale;
    const top = (element.clientTop + parseFloat(style.paddingTop)) * scale;
    return new DOMRect(box.x + left, box.y + top, box.width - 2 * left, box.height - 2 * top);
  }
  if (box.width > 0 || box.height > 0 || !firstChild(element)) return box;
  const range = new Range();
  range.selectNodeContents(element);
  return range.getBoundingClientRect();
}

/** Whether a person can scroll the element along that axis. The page's own scrolling is not its body's. */
export function scrolls(element: Element, style: CSSStyleDeclaration, vertical: boolean): boolean {
  const overflow = vertical ? style.overflowY : style.overflowX;
  if (overflow !== 'auto' && overflow !== 'scroll') return false;
  if (element === document.body && getComputedStyle(document.documentElement).overflowY === 'visible') return false;
  return vertical ? element.scrollHeight > element.clientHeight + 1 : element.scrollWidth > element.clientWidth + 1;
}

/** Of several modal dialogs only the last one opened is live, and its backdrop covers the others. */
export function topmost(modals: Element[]): Element | undefined {
  const inFront = [elementAt(0, 0), focusedElement()].flatMap((element) => (element ? ancestry(element) : []));
  return inFront.find((element) => modals.includes(element)) ?? modals.at(-1);
}
