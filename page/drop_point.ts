// Where something that is dragged is let go.
import {
  beyondView,
  coveredBy,
  liesBeyondView,
  type Obstacle,
  type Point,
  pointsOn,
  search,
  type Spot,
  spotPoint,
} from './aim';
import { ancestry, boxesOf, kindOf, styleOf } from './dom';

export type Side = 'onto' | 'before' | 'after';

const items = 'li,tr,[role=row],[role=listitem],[role=option],[role=treeitem],[role=tab],[aria-roledescription]';
/** How far from an item's edge the pointer goes. */
const inset = 0.2;

const isInView = ({ x, y }: Point): boolean => x >= 0 && y >= 0 && x < innerWidth && y < innerHeight;

/** The entry of a list that a node is part of. */
function itemOf(node: Node): Element | undefined {
  const around = ancestry(node).filter((element) => styleOf(element).display !== 'inline');
  const hasTwin = (element: Element): boolean =>
    [element.previousElementSibling, element.nextElementSibling].some(
      (other) => other && kindOf(other) === kindOf(element),
    );
  const near = around.slice(0, 4);
  return near.find((element) => element.matches(`${items},[draggable]`)) ?? near.find(hasTwin) ?? around[0];
}

/** `via` is its middle: in a grid, a list may judge by the direction from which the pointer comes. */
function edgeOf(item: Element, isEnd: boolean): Point & { via?: Point } {
  const box = item.getBoundingClientRect();
  const neighbour = (item.nextElementSibling ?? item.previousElementSibling)?.getBoundingClientRect();
  const isAcross = neighbour !== undefined && Math.abs(neighbour.x - box.x) > Math.abs(neighbour.y - box.y);
  const share = isEnd ? 1 - inset : inset;
  return {
    x: Math.round(box.x + box.width * (isAcross ? share : 0.5)),
    y: Math.round(box.y + box.height * (isAcross ? 0.5 : share)),
    ...(isAcross && { via: { x: Math.round(box.x + box.width / 2), y: Math.round(box.y + box.height / 2) } }),
  };
}

let origin: { source: Node; neighbours: unknown[] } | undefined;

const neighboursOf = (source: Node): unknown[] => [itemOf(source)?.parentNode, itemOf(source)?.previousElementSibling];

export const forgetOrigin = (): void => (origin = undefined);

/** Whether its list has moved it in the DOM since the drag began. Other lists only shift how their items are drawn. */
export const hasBeenMoved = (source: Node): boolean =>
  neighboursOf(source).some((each, at) => each !== origin?.neighbours[at]);

/**
 * Some lists put what is dragged in the place of the item under the pointer, and some on the nearer side of it. Both
 * agree at the far edge of the last item that it must pass. Undefined if it is in that place already.
 */
export function pointBeside(target: Node, side: Side, source: Node | undefined): Point | undefined {
  if (source && origin?.source !== source) origin = { source, neighbours: neighboursOf(source) };
  let item = itemOf(target);
  // Two parts of one item, as the headers in a row, are a list of their own.
  if (source && item?.contains(source)) item = ancestry(target).find((each) => each.parentElement?.contains(source));
  if (!item) return undefined;
  const isItem = (each: Element): boolean => each.localName === item.localName && boxesOf(each).length > 0;
  const list = [...(item.parentElement?.children ?? [])].filter(isItem);
  const from = list.findIndex((each) => source !== undefined && each.contains(source));
  const gap = list.indexOf(item) + (side === 'after' ? 1 : 0);
  if (from < 0) return edgeOf(item, side === 'after');
  if (gap === from || gap === from + 1) return undefined;
  return edgeOf(list[gap > from ? gap - 1 : gap] as Element, gap > from);
}

/** No scrolling, and null if it is out of view. */
export function dropPoint(target: Node, spot: Spot | undefined, midDrag: boolean): Point | Obstacle | null {
  if (spot) return isInView(spotPoint(target, spot)) ? spotPoint(target, spot) : null;
  // What is being dragged may itself lie over the target.
  if (midDrag) return pointsOn(target).next().value ?? null;
  const { point, cover } = search(target);
  if (point) return point;
  if (cover && ancestry(cover).includes(target as Element)) return pointsOn(target).next().value ?? null;
  if (!cover && liesBeyondView(target))
    return { obstacle: 'refused', detail: `its destination is out of reach: ${beyondView.detail ?? ''}` };
  return cover && !ancestry(target).includes(cover) ? coveredBy(cover, target) : null;
}
