// Scrolling by a distance.
import { type Point, search, type Spot, spotPoint } from './aim';
import { scrolls } from './boxes';
import { nextFrame } from './changes';
import { ancestry, elementAt, isElement } from './dom';
import { editorOf } from './editors';
import { watchLooks } from './looks';
import { holderOf } from './selection';

export interface Scrolled {
  moved: number;
  position: number;
  extent: number;
}

const wheelPixels = 300;

function canScroll(element: Element, vertical: boolean): boolean {
  if (element !== document.scrollingElement) return scrolls(element, getComputedStyle(element), vertical);
  return vertical ? element.scrollHeight > element.clientHeight : element.scrollWidth > element.clientWidth;
}

// With no element named: what a wheel in the middle of an open dialog would move, else the page, else the largest
// scroller, as in applications whose page never moves.
function scrollerFor(target: Node, vertical: boolean): Element {
  const page = document.scrollingElement ?? document.documentElement;
  const moves = (element: Element): boolean => canScroll(element, vertical);
  const area = (element: Element): number => element.clientWidth * element.clientHeight;
  if (target !== document) {
    // A grid has its scroller inside it, under its headers.
    const parts =
      isElement(target) && !moves(target) ? [...target.querySelectorAll(':scope>*,:scope>*>*,:scope>*>*>*')] : [];
    const inner = parts.find((part) => 2 * area(part) > area(target as Element) && moves(part));
    return inner ?? ancestry(target).find(moves) ?? page;
  }
  const middle = ancestry(elementAt(innerWidth / 2, innerHeight / 2) ?? page);
  const inDialog = middle.some((element) => element.matches('dialog,[role=dialog],[role=alertdialog]'));
  if (moves(page) && !inDialog) return page;
  return (
    middle.find(moves) ?? [...document.querySelectorAll('*')].filter(moves).sort((a, b) => area(b) - area(a))[0] ?? page
  );
}

/** Says whether the page has taken it, as a map or a list that scrolls itself does. */
function turnWheel({ x, y }: Point, vertical: boolean, distance: number): boolean {
  const [deltaX, deltaY] = vertical ? [0, distance] : [distance, 0];
  const legacy = { wheelDeltaX: -deltaX * 1.2, wheelDeltaY: -deltaY * 1.2 };
  const init = {
    bubbles: true,
    cancelable: true,
    composed: true,
    clientX: x,
    clientY: y,
    deltaX,
    deltaY,
    view: window,
    ...legacy,
  };
  return elementAt(x, y)?.dispatchEvent(new WheelEvent('wheel', init)) === false;
}

/** `pixels` of 0 is most of a screenful. `isHasty` does not wait for rows that the page draws only later. */
export async function scroll(
  target: Node,
  spot: Spot | undefined,
  vertical: boolean,
  sign: number,
  pixels: number,
  isHasty: boolean,
): Promise<Scrolled> {
  const lines = editorOf(target)?.lines;
  const scroller = scrollerFor(
    lines ?? (spot ? (elementAt(spotPoint(target, spot).x, spotPoint(target, spot).y) ?? target) : target),
    vertical,
  );
  const isPage = scroller === (document.scrollingElement ?? document.documentElement);
  const point = spot
    ? spotPoint(target, spot)
    : (isPage && target !== document) || lines
      ? search(target).point
      : undefined;
  if (point) watchLooks(holderOf(target));
  if (point && turnWheel(point, vertical, sign * (pixels || wheelPixels))) {
    await nextFrame();
    await nextFrame();
    return { moved: -1, position: 0, extent: -1 };
  }
  const position = (): number => Math.round(Math.abs(vertical ? scroller.scrollTop : scroller.scrollLeft));
  const screenful = vertical ? scroller.clientHeight : scroller.clientWidth;
  const before = position();
  scroller.scrollBy({
    [vertical ? 'top' : 'left']: sign * (pixels || Math.round(screenful * 0.85)),
    behavior: 'instant',
  });
  // Scroll events, and the rows that they bring in, come with the next frames.
  if (isHasty) (isPage ? document : scroller).dispatchEvent(new Event('scroll', { bubbles: isPage }));
  for (let frames = isHasty ? 0 : 2; frames > 0; frames--) await nextFrame();
  const extent = (vertical ? scroller.scrollHeight : scroller.scrollWidth) - screenful;
  return { moved: Math.abs(position() - before), position: position(), extent };
}
