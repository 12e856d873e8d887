// Finds a point at which the pointer really reaches an element, scrolling to it if need be.
import { boundsOf } from './boxes';
import { isChanging, liveAnimations, nextFrame } from './changes';
import { boxesOf, elementAt, flatParent, isElement, isHtml, isTag, ancestry, scopeOf, tagOf } from './dom';
import { editorOf } from './editors';
import { labelsOf } from './names';
import { idOf, listening, pinned } from './registry';
import { controlRoles, roleOf } from './roles';
import { isOutside } from './sight';

export interface Point {
  x: number;
  y: number;
}

/** A place that the caller has named: an offset in the element, or else a point in its document's viewport. */
export interface Spot extends Point {
  isOffset: boolean;
}

/** Why nothing was sent. The names are those of `Obstacle` in src/engine/backend.hpp. */
export interface Obstacle {
  obstacle: 'changed' | 'moving' | 'covered' | 'unreachable' | 'unfocusable' | 'refused';
  cover?: number;
  detail?: string;
}

const maxBoxHeight = 120;
const maxStickyLayers = 5;
const positions = [0.5, 0.25, 0.75, 0.08, 0.92];
const alignments: ScrollLogicalPosition[] = ['center', 'end', 'start'];

const isControl = (element: Element): boolean => controlRoles.has(roleOf(element, tagOf(element), true));

/** The boxes that are drawn around a combobox's field, and that take its clicks. The innermost is first. */
function boxesAround(field: Element): Element[] {
  if (!field.matches('input[role=combobox]')) return [];
  const isOwn = (box: Element): boolean =>
    !box.matches('html,body,form') &&
    box.getBoundingClientRect().height <= maxBoxHeight &&
    box.querySelectorAll('[role=combobox]').length === 1;
  return ancestry(field).slice(1, 4).filter(isOwn);
}

/** A switch may be an input of no size, in a box that holds nothing else but its drawing. */
function trackOf(field: Element): Element[] {
  const box = isTag(field, 'input') && field.type === 'checkbox' && field.offsetWidth === 0 ? flatParent(field) : null;
  const isTrack =
    box?.matches('div,span') === true &&
    box.textContent.trim() === '' &&
    box.querySelectorAll('input,button,a').length === 1 &&
    box.getBoundingClientRect().height <= maxBoxHeight;
  return isTrack ? [box] : [];
}

/** What a click on any of these does, a click on the target does. */
function surfacesOf(target: Node): Node[] {
  if (!isElement(target)) return [target];
  // A field that only holds the focus may be anywhere.
  const editor = editorOf(target);
  if (editor) return [editor.box];
  const box = boxesAround(target).slice(0, getComputedStyle(target).opacity === '0' ? 1 : 0);
  const labels = labelsOf(target);
  return [target, ...box, ...(labels.length > 0 ? labels : trackOf(target))];
}

/** `strictly` also avoids things inside the target that listen for clicks of their own. */
export function reaches(hit: Element, target: Node, strictly = false): boolean {
  if (!isElement(target)) return ancestry(target).includes(hit);
  const surfaces = [...surfacesOf(target), ...boxesAround(target)];
  for (const element of ancestry(hit)) {
    if (surfaces.includes(element)) return true;
    if (strictly && listening.has(element)) return false;
    if (isControl(element) && !isPartOf(element, target)) return false;
  }
  return false;
}

// A tab or a menu item whose only child is a link is operated through that link.
function isPartOf(inner: Element, target: Element): boolean {
  if (isTag(inner, 'input') && isTag(target, 'label')) return target.control === inner;
  const text = inner.textContent.trim();
  return text !== '' && !isTag(target, 'input') && text === target.textContent.trim();
}

function areaBoxes(area: HTMLAreaElement): DOMRect[] {
  const image = [...document.images].find(({ useMap }) => useMap === `#${area.closest('map')?.name ?? ''}`);
  if (!image) return [];
  const { x, y } = image.getBoundingClientRect();
  const numbers = area.coords.split(/[\s,]+/).map(Number);
  if (area.shape.startsWith('circ')) return [new DOMRect(x + (numbers[0] ?? 0) - 2, y + (numbers[1] ?? 0) - 2, 4, 4)];
  const [xs = [], ys = []] = [0, 1].map((axis) => numbers.filter((_, at) => at % 2 === axis));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return [new DOMRect(x + left, y + top, Math.max(...xs) - left, Math.max(...ys) - top)];
}

export function* pointsOn(surface: Node): Generator<Point, undefined> {
  const boxes = isTag(surface, 'area') ? areaBoxes(surface) : boxesOf(surface);
  let used = 0;
  for (const box of boxes) {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    if (width <= 0 || height <= 0 || used++ > 8) continue;
    for (const down of positions) {
      for (const across of positions)
        yield { x: Math.floor(left + width * across), y: Math.floor(top + height * down) };
    }
  }
  yield* pointsAlong(surface);
}

/** A curve fills little of its box. */
function* pointsAlong(surface: Node): Generator<Point, undefined> {
  const shape = surface as Partial<SVGGeometryElement>;
  const matrix = shape.getTotalLength ? shape.getScreenCTM?.() : null;
  for (const share of matrix ? positions : []) {
    const point = shape
      .getPointAtLength?.(share * (shape.getTotalLength?.() ?? 0))
      .matrixTransform(matrix ?? undefined);
    if (point) yield { x: Math.round(point.x), y: Math.round(point.y) };
  }
}

export function search(target: Node): { point?: Point; cover?: Element } {
  let cover: Element | undefined;
  let fallback: Point | undefined;
  for (const surface of surfacesOf(target)) {
    for (const point of pointsOn(surface)) {
      const hit = elementAt(point.x, point.y);
      if (!hit) continue;
      // Text that is scrolled out of its box leaves an outer ancestor under the point.
      const isHit = isElement(target) ? reaches(hit, target) : hit === textHolder(target);
      if (isHit && reaches(hit, target, true)) return { point };
      if (isHit) fallback ??= point;
      else cover ??= hit;
    }
  }
  return { point: fallback, cover };
}

function textHolder(text: Node): Element | undefined {
  return ancestry(text).find((element) => {
    const style = getComputedStyle(element);
    return style.display !== 'contents' && style.pointerEvents !== 'none';
  });
}

export function scrollTo(target: Node, block: ScrollLogicalPosition): void {
  const anchor = [...surfacesOf(target).reverse(), ...ancestry(target)].find(
    (node) => isElement(node) && node.getClientRects().length > 0,
  ) as Element | undefined;
  anchor?.scrollIntoView({ block, inline: block === 'center' ? 'center' : 'nearest', behavior: 'instant' });
  // Text may be a small part of the element that was scrolled to.
  const box = isElement(target) ? undefined : boxesOf(target)[0];
  if (box && (box.bottom < 0 || box.top > innerHeight))
    scrollBy({ top: box.top - innerHeight / 2, behavior: 'instant' });
}

/** The thing that a person would say is in the way: the layer that the hit element belongs to. */
export function coveredBy(hit: Element, target: Node): Obstacle {
  const around = ancestry(target);
  if (around.includes(hit)) return { obstacle: 'unreachable', detail: 'it is clipped away or ignores the pointer' };
  const apart = ancestry(hit).filter((element) => !around.includes(element));
  const cover = apart.findLast((element) => /fixed|sticky|absolute/.test(getComputedStyle(element).position)) ?? hit;
  pinned.add(cover);
  const mark = cover.id ? `#${cover.id}` : cover.classList[0] ? `.${cover.classList[0]}` : '';
  return { obstacle: 'covered', cover: idOf(cover), detail: tagOf(cover) + mark };
}

async function isMoving(target: Node): Promise<boolean> {
  const around = ancestry(target);
  const scopes = new Set(around.map(scopeOf));
  const animations = [...scopes].flatMap((scope) => liveAnimations(scope)).filter(({ leftMs }) => leftMs < 10_000);
  const movesTarget = ({ target: animated, animation }: (typeof animations)[number]): boolean =>
    around.includes(animated) && (animation as Partial<CSSTransition>).transitionProperty !== 'opacity';
  if (animations.some(movesTarget)) return true;
  if (animations.length === 0 && !isChanging()) return false;
  const place = (): string => JSON.stringify(boxesOf(target)[0] ?? null);
  const before = place();
  for (let frame = 0; frame < 3; frame++) {
    await nextFrame();
    if (place() !== before) return true;
  }
  return false;
}

/** With the button down: a new point if the target has moved from under the old one. */
export function follow(target: Node, pressed: Point): Point | { gone: boolean } {
  const hit = elementAt(pressed.x, pressed.y);
  if (hit && reaches(hit, target)) return { gone: false };
  return search(target).point ?? { gone: boxesOf(target).length === 0 };
}

function scrollAround(target: Node, left: number, top: number): void {
  const page = document.scrollingElement ?? document.documentElement;
  for (const box of new Set([...ancestry(target), page])) {
    const [across, down] = [box.scrollLeft, box.scrollTop];
    box.scrollBy({ left, top, behavior: 'instant' });
    left -= box.scrollLeft - across;
    top -= box.scrollTop - down;
  }
}

/** The ways to scroll it into view, and out from under a sticky header or a frozen column. */
function* scrollings(target: Node, coverNow: () => Element | undefined): Generator<undefined> {
  for (const block of alignments) {
    scrollTo(target, block);
    yield;
  }
  const sticks = (element: Element): boolean => /fixed|sticky/.test(getComputedStyle(element).position);
  for (let side = 0; side < 4; side++) {
    scrollTo(target, 'center');
    for (let layer = 0; layer < maxStickyLayers; layer++) {
      const cover = ancestry(coverNow() ?? target)
        .find(sticks)
        ?.getBoundingClientRect();
      const [box] = boxesOf(target);
      if (!cover || !box) break;
      const distance =
        [box.top - cover.bottom, box.left - cover.right, box.bottom - cover.top, box.right - cover.left][side] ?? 0;
      scrollAround(target, side % 2 === 1 ? distance : 0, side % 2 === 0 ? distance : 0);
      yield;
    }
  }
}

/** Scrolling can recycle the row that was scrolled to, so the engine must capture again. */
async function afterScrolling(target: Node): Promise<Obstacle> {
  const place = (): string => JSON.stringify(boxesOf(target)[0] ?? null);
  const before = place();
  await nextFrame();
  await nextFrame();
  const isUndone =
    target.isConnected && place() !== before && !search(target).point && ancestry(target).some(isUnscrollable);
  return isUndone ? beyondView : { obstacle: 'changed' };
}

export const beyondView: Obstacle = {
  obstacle: 'unreachable',
  detail: 'it lies outside its view, which does not scroll: `drag` that --by X,Y',
};

/** Outside a box that a script pans, such as a map or a diagram. */
export function liesBeyondView(target: Node): boolean {
  const [box] = boxesOf(target);
  const around = ancestry(target);
  const view = around.find((each) => each !== target && getComputedStyle(each).overflowX !== 'visible');
  if (!box || !view || !isUnscrollable(view)) return false;
  const isPanned = around.slice(0, around.indexOf(view)).some((each) => getComputedStyle(each).transform !== 'none');
  return isPanned && isOutside(box, view.getBoundingClientRect());
}

const isUnscrollable = (box: Element): boolean =>
  getComputedStyle(box).overflowX === 'hidden' && box.scrollLeft + box.scrollTop === 0 && box !== document.body;

export async function aim(target: Node): Promise<Point | Obstacle> {
  if (await isMoving(target)) return { obstacle: 'moving' };
  const first = search(target);
  if (first.point) return first.point;
  let cover = first.cover;
  for (const tries = scrollings(target, () => search(target).cover); !tries.next().done;) {
    const found = search(target);
    if (found.point) return afterScrolling(target);
    if (!cover || ancestry(target).includes(cover)) cover = found.cover ?? cover;
  }
  if (cover) return coveredBy(cover, target);
  return {
    obstacle: 'unreachable',
    detail: boxesOf(target).length > 0 ? 'it lies outside the page' : 'it has no size',
  };
}

function boxOf(target: Node): DOMRect {
  if (target === document) return new DOMRect(0, 0, innerWidth, innerHeight);
  if (isElement(target)) return boundsOf(editorOf(target)?.box ?? target);
  const range = new Range();
  range.selectNodeContents(target);
  return range.getBoundingClientRect();
}

export function spotPoint(target: Node, { x, y, isOffset }: Spot): Point {
  const box = isOffset ? boxOf(target) : new DOMRect();
  return { x: Math.round(box.x) + x, y: Math.round(box.y) + y };
}

/** At a place that the caller has named, whatever is inside the target counts. */
export function isWithin(hit: Element | null, target: Node): boolean {
  if (!hit || target === document) return hit !== null;
  return isElement(target)
    ? surfacesOf(target).some((surface) => ancestry(hit).includes(surface as Element))
    : hit === textHolder(target);
}

export async function aimAt(target: Node, spot: Spot): Promise<Point | Obstacle> {
  if (spot.isOffset && target !== document && (await isMoving(target))) return { obstacle: 'moving' };
  const hitNow = (): Element | null => elementAt(spotPoint(target, spot).x, spotPoint(target, spot).y);
  if (isWithin(hitNow(), target)) return spotPoint(target, spot);
  if (!spot.isOffset) return { obstacle: 'changed' };
  const { width, height } = boxOf(target);
  if (spot.x < 0 || spot.y < 0 || spot.x >= width || spot.y >= height)
    return {
      obstacle: 'refused',
      detail: `that place is outside it: its size is ${Math.round(width)}x${Math.round(height)}`,
    };
  const first = hitNow();
  scrollTo(target, 'center');
  if (!isWithin(hitNow(), target)) {
    const holder = flatParent(target) ?? target;
    scrollAround(holder, spot.x - width / 2, spot.y - height / 2);
  }
  if (isWithin(hitNow(), target)) return afterScrolling(target);
  const cover = hitNow() ?? first;
  return cover ? coveredBy(cover, target) : { obstacle: 'unreachable', detail: 'that place lies outside the page' };
}

/** Turns a point in a frame into one in this document, if the frame is what the pointer reaches there. */
export async function lift(frame: Element, point: Point): Promise<Point | Obstacle> {
  if (await isMoving(frame)) return { obstacle: 'moving' };
  const box = boundsOf(frame);
  const scale = isHtml(frame) && frame.offsetWidth > 0 ? frame.getBoundingClientRect().width / frame.offsetWidth : 1;
  const outer = { x: Math.round(box.x + point.x * scale), y: Math.round(box.y + point.y * scale) };
  const hit = elementAt(outer.x, outer.y);
  if (hit === frame) return outer;
  return hit ? coveredBy(hit, frame) : { obstacle: 'unreachable', detail: 'its frame lies outside the page' };
}

/** Typing needs no free point, since placeholders and editors draw over their fields; but an overlay forbids it. */
export function overlayOn(field: Element): Obstacle | undefined {
  let { point, cover } = search(field);
  for (const block of alignments) {
    if (point) return undefined;
    scrollTo(field, block);
    ({ point, cover } = search(field));
  }
  if (point || !cover) return undefined;
  const around = ancestry(field);
  const layers = ancestry(cover).filter((element) => !around.includes(element));
  const shared = layers.length > 0 ? flatParent(layers.at(-1) as Element) : cover;
  const isNear = shared !== document.body && shared !== null && around.indexOf(shared) <= 3;
  const isFixed = layers.some((element) => getComputedStyle(element).position === 'fixed');
  return layers.length === 0 || (isNear && !isFixed) ? undefined : coveredBy(cover, field);
}

/** Whether a textarea is out of sight, as that of an editor which draws its text elsewhere. */
export function feedsEditor(field: Element): boolean {
  if (editorOf(field)) return true;
  if (!isTag(field, 'textarea')) return false;
  return field.offsetWidth < 20 || ![...pointsOn(field)].some(({ x, y }) => elementAt(x, y) === field);
}

/** A list that neither pointer nor keyboard reaches is only the store of a widget, which would not follow it. */
export function standInFor(list: HTMLSelectElement): Obstacle | undefined {
  const isReached = [...pointsOn(list)].some(({ x, y }) => list.contains(elementAt(x, y)));
  if (list.tabIndex >= 0 || (isReached && list.offsetWidth > 2)) return undefined;
  return { obstacle: 'refused', detail: 'it is hidden, and the widget beside it takes its place: select in that one' };
}
