// Scrolling by a distance.
import { scrolls } from './boxes';
import { nextFrame } from './changes';
import { elementAt, ancestry } from './dom';

export interface Scrolled {
  moved: number;
  position: number;
  extent: number;
}

function canScroll(element: Element, vertical: boolean): boolean {
  if (element !== document.scrollingElement) return scrolls(element, getComputedStyle(element), vertical);
  return vertical ? element.scrollHeight > element.clientHeight : element.scrollWidth > element.clientWidth;
}

// With no element named: what a wheel in the middle of an open dialog would move, else the page, else the largest
// scroller, as in applications whose page never moves.
function scrollerFor(target: Node, vertical: boolean): Element {
  const page = document.scrollingElement ?? document.documentElement;
  const moves = (element: Element): boolean => canScroll(element, vertical);
  if (target !== document) return ancestry(target).find(moves) ?? page;
  const middle = ancestry(elementAt(innerWidth / 2, innerHeight / 2) ?? page);
  const inDialog = middle.some((element) => element.matches('dialog,[role=dialog],[role=alertdialog]'));
  if (moves(page) && !inDialog) return page;
  const area = (element: Element): number => element.clientWidth * element.clientHeight;
  return (
    middle.find(moves) ?? [...document.querySelectorAll('*')].filter(moves).sort((a, b) => area(b) - area(a))[0] ?? page
  );
}

/** `pixels` of 0 is most of a screenful. */
export async function scroll(target: Node, vertical: boolean, sign: number, pixels: number): Promise<Scrolled> {
  const scroller = scrollerFor(target, vertical);
  const position = (): number => Math.round(Math.abs(vertical ? scroller.scrollTop : scroller.scrollLeft));
  const screenful = vertical ? scroller.clientHeight : scroller.clientWidth;
  const before = position();
  scroller.scrollBy({
    [vertical ? 'top' : 'left']: sign * (pixels || Math.round(screenful * 0.85)),
    behavior: 'instant',
  });
  // Scroll events, and the rows that they bring in, come with the next frames.
  await nextFrame();
  await nextFrame();
  const extent = (vertical ? scroller.scrollHeight : scroller.scrollWidth) - screenful;
  return { moved: Math.abs(position() - before), position: position(), extent };
}
