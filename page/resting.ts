// A real pointer moves on from where it rests. That matters where a list has opened under it: a menu may put off the
// item that it met until the pointer's next move, and would then take that one in place of the one that is clicked.
import type { Point } from './aim';
import { ancestry } from './dom';

let met: (Point & { element: Element }) | undefined;

addEventListener('mouseover', ({ x, y, target }) => (met = { x, y, element: target as Element }), { capture: true });
addEventListener('mousemove', () => (met = undefined), { capture: true, passive: true });

/** The pointer's place, if it has not moved since another item of the target's list came under it. */
export function restingBeside(target: Node): Point | undefined {
  const itemOf = (node: Node): Element | undefined =>
    ancestry(node).find((element) => element.matches('li,[role=option],[role=menuitem]'));
  const [other, own] = [met && itemOf(met.element), itemOf(target)];
  return met && other && other !== own && other.parentNode === own?.parentNode ? { x: met.x, y: met.y } : undefined;
}
