// The walk's stack frame for one element, and the checks on that element alone.
import { scrolls } from './boxes';
import { Hint, reactsByAttribute } from './clickables';
import { attribute, firstChild, flatChildren, isElement } from './dom';
import { Flag } from './flags';
import type { CachedStyle } from './style_cache';
import { Has } from './markup';
import { ownedBy, ownerOf } from './ownership';
import { listening } from './registry';
import { isEditingHost, isSummary } from './roles';
import type { Row } from './rows';
import type { Opening } from './table';

/** What an element passes on to its children. */
export const enum Around {
  pointer = 1,
  control = 2,
  label = 4,
  keepsSpace = 8,
  shadow = 16,
  disabled = 32,
  flexRow = 64,
  invisible = 128,
}

export class WalkFrame {
  next: Node | null | undefined = null;
  /** The children still to come, last first, where they are not simply the element's own. */
  listed: Node[] | undefined = undefined;
  /** Its row, unless it is only part of a run of text. */
  opening: Opening | undefined = undefined;
  hint = Hint.none;

  generates = false;
  isBlock = false;
  isMarked = false;
  namesLater = false;
  nonPlainCount = 0;

  constructor(
    readonly element: Element,
    readonly tag: string,
    readonly kind: number,
    readonly has: number,
    readonly style: CachedStyle,
    public around: number,
  ) {}
}

/** Drawings have thousands of these, and none is worth reading a style for. */
export function isMereShape(shape: Element): boolean {
  return (
    !firstChild(shape) &&
    !listening.has(shape) &&
    attribute(shape, 'role') === null &&
    attribute(shape, 'aria-label') === null
  );
}

export function noteClicks(visit: WalkFrame, outer: number): void {
  const reacts = listening.has(visit.element) || ((visit.has & Has.aria) !== 0 && reactsByAttribute(visit.element));
  if (!reacts && outer & Around.control) return;
  const isPointer = visit.style.cursor === 'pointer';
  if (isPointer) visit.around |= Around.pointer;
  if (visit.around & Around.invisible) return;
  if (reacts) visit.hint = isPointer ? Hint.both : Hint.listener;
  else if (isPointer && !(outer & Around.pointer)) visit.hint = Hint.cursor;
}

export function listedChildren(element: Element, tag: string): Node[] | undefined {
  const owned = ownedBy.get(element);
  const isClosed = tag === 'details' && attribute(element, 'open') === null;
  if (tag !== 'slot' && !isClosed && !owned) return undefined;
  const isShown = (node: Node): boolean =>
    isElement(node) ? !ownerOf.has(node) && (!isClosed || isSummary(node)) : !isClosed;
  return [...flatChildren(element).filter(isShown), ...(owned ?? [])];
}

/** Reads what only an element with a box can have. Returns what its children inherit. */
export function boxed(row: Row, { element, tag, style, around }: WalkFrame, display: string): number {
  if (!(around & (Around.control | Around.invisible)) || row.role === 'listbox') {
    const mayScroll = style.overflowY !== 'visible' && tag !== 'html';
    // Wide lines of code are all in the snapshot, so there is nothing to scroll to.
    if (mayScroll && (scrolls(element, style.live, true) || (tag !== 'pre' && scrolls(element, style.live, false))))
      row.flags |= Flag.scrollable;
  }
  if (display.endsWith('flex') && style.live.flexDirection.startsWith('row')) around |= Around.flexRow;
  return style.whiteSpaceCollapse === 'collapse' ? around & ~Around.keepsSpace : around | Around.keepsSpace;
}

export function showsContent(row: Row, element: Element): boolean {
  if (row.role === 'iframe' || (row.role === 'img' && row.name !== '')) return false;
  // What a field holds is its value.
  if (row.flags & Flag.editable && isEditingHost(element)) return false;
  return (row.role !== 'textbox' && row.role !== 'searchbox') || element.querySelector('input,textarea') !== null;
}
