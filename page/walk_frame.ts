// The walk's stack frame for one element, and the checks on that element alone.
import { boundsOf, scrolls } from './boxes';
import { Hint, reactsByAttribute } from './clickables';
import { attribute, firstChild, flatChildren, isElement } from './dom';
import { editorOf, isCodeHost } from './editors';
import { Flag } from './flags';
import type { CachedStyle } from './style_cache';
import { Has, Tag } from './markup';
import { ownedBy, ownerOf } from './ownership';
import { listening } from './registry';
import { controlRoles, isEditingHost, isSummary } from './roles';
import type { Row } from './rows';
import {
  type Area,
  areaAround,
  areaInside,
  escapes,
  isCutOff,
  isOutside,
  isPresent,
  isTransparent,
  namesIcon,
  pageArea,
} from './sight';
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
  /** By `visibility`. */
  hidden = 128,
  /** Under aria-hidden. */
  silent = 256,
  transparent = 512,
  /** In a box that has shrunk to nothing, or that is off the screen. */
  cutOff = 1024,
  /** In an SVG that is larger than an icon. */
  drawing = 2048,
  richText = 4096,
  codeEditor = 8192,
  grab = 16384,
  svg = 32768,
}

export class WalkFrame {
  next: Node | null | undefined = null;
  /** The children still to come, last first, where they are not simply the element's own. */
  listed: Node[] | undefined = undefined;
  /** Its row, unless it is only part of a run of text. */
  opening: Opening | undefined = undefined;
  hint = Hint.none;
  /** Where its own box, and where its content, must lie to be seen. */
  ownArea: Area;
  area: Area;
  /** The element, this or an outer one, that makes it transparent or cuts it off. */
  concealer: Element | undefined;

  /** The nearest element with a box of its own, in whose lines its text lies. */
  block: WalkFrame;
  private isInside: boolean | undefined = undefined;

  generates = false;
  isBlock = false;
  isMarked = false;
  hasPlacedRows = false;
  namesLater = false;
  nonPlainCount = 0;

  constructor(
    readonly element: Element,
    readonly tag: string,
    readonly kind: number,
    readonly has: number,
    readonly style: CachedStyle,
    public around: number,
    outer: WalkFrame | undefined,
  ) {
    this.ownArea = this.area = outer?.area ?? pageArea();
    this.concealer = outer?.concealer;
    const isInLine = (style.display === 'inline' && style.position === 'static') || style.display === 'contents';
    this.block = outer && isInLine && !(kind & Tag.replaced) && !(around & Around.svg) ? outer.block : this;
    if (tag === 'svg') this.around |= Around.svg;
  }

  /** Whether all of its box can be seen, and so its lines too. That spares measuring each text and link in them. */
  liesInside(): boolean {
    if (this.isInside !== undefined) return this.isInside;
    const { left, top, right, bottom } = this.element.getBoundingClientRect();
    const area = this.ownArea;
    const isInside =
      right > left &&
      bottom > top &&
      left >= area.left &&
      top >= area.top &&
      right <= area.right &&
      bottom <= area.bottom;
    return (this.isInside = isInside && (this.style.display === 'inline' || this.style.textIndent === '0px'));
  }
}

const maxIconSide = 48;
const maxShapes = 2000;
const grabbing = /^(move|grab|grabbing|crosshair|all-scroll|.*-resize)$/;

/** Drawings have thousands of these, and only one with a class or a style may have a cursor of its own. */
export function isMereShape(shape: Element, around: number): boolean {
  if (firstChild(shape) || listening.has(shape)) return false;
  const has = (name: string): boolean => attribute(shape, name) !== null;
  return (
    !has('role') &&
    !has('aria-label') &&
    !(around & Around.drawing && ['class', 'style', 'cursor', 'tabindex'].some(has))
  );
}

export function noteClicks(visit: WalkFrame, outer: number): void {
  const reacts = listening.has(visit.element) || ((visit.has & Has.aria) !== 0 && reactsByAttribute(visit.element));
  if ((!reacts && outer & Around.control) || outer & Around.codeEditor) return;
  const { cursor } = visit.style;
  const invites = cursor === 'pointer' ? Around.pointer : cursor !== 'auto' && grabbing.test(cursor) ? Around.grab : 0;
  visit.around |= invites;
  if (visit.around & Around.hidden) return;
  if (reacts) visit.hint = invites ? Hint.both : Hint.listener;
  else if (invites & ~outer) visit.hint = Hint.cursor;
}

/** Notes what keeps it, and what is in it, from being seen. */
export function noteConcealment(visit: WalkFrame, hasBox: boolean): void {
  const { element, style } = visit;
  if (visit.around & Around.transparent) return;
  let kind = isTransparent(element, style) ? Around.transparent : 0;
  if (hasBox && !kind) {
    visit.ownArea = areaAround(element, style, visit.area);
    visit.area = areaInside(element, style, visit.ownArea);
    if (visit.concealer && escapes(element, style, visit.concealer)) {
      visit.around &= ~Around.cutOff;
      visit.concealer = undefined;
    }
    const isAway = visit.area !== visit.ownArea && isOutside(element.getBoundingClientRect(), visit.ownArea);
    if (!visit.concealer && (isAway || (isCutOff(element, style) && !namesIcon(element)))) kind = Around.cutOff;
  }
  visit.around |= kind;
  if (kind) visit.concealer = element;
}

/** Whether nobody can see its row. */
export function isUnseen({ element, concealer, ownArea, block }: WalkFrame, row: Row): boolean {
  const editor = editorOf(element);
  const isAway = (editor !== undefined || !block.liesInside()) && isOutside(boundsOf(editor?.box ?? element), ownArea);
  const cause = concealer ?? (isAway ? element : undefined);
  if (!cause || row.flags & Flag.focused) return false;
  const isControl = controlRoles.has(row.role) || (row.flags & Flag.clickable) !== 0;
  return row.isSilent || !isControl || !isPresent(element, row.role, cause);
}

const isSprite = (svg: Element): boolean => svg.childElementCount === 1 && svg.firstElementChild?.localName === 'use';

/** The size of a canvas or an SVG, unless it is no more than an icon. */
export function sizeOfPicture({ element, tag, around }: WalkFrame): string {
  if (around & (Around.control | Around.codeEditor | Around.hidden | Around.drawing)) return '';
  const { width, height } = element.getBoundingClientRect();
  const isIcon =
    tag === 'svg' ? Math.min(width, height) <= maxIconSide || isSprite(element) : Math.min(width, height) < 8;
  return isIcon ? '' : `${Math.round(width)}x${Math.round(height)}`;
}

export const hasFewShapes = (svg: Element): boolean => svg.getElementsByTagName('*').length <= maxShapes;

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
  if (!(around & (Around.control | Around.hidden | Around.codeEditor)) || row.role === 'listbox') {
    const mayScroll = style.overflowY !== 'visible' && tag !== 'html';
    // Wide lines of code are all in the snapshot, so there is nothing to scroll to.
    if (mayScroll && (scrolls(element, style.live, true) || (tag !== 'pre' && scrolls(element, style.live, false))))
      row.flags |= Flag.scrollable;
  }
  if (display.endsWith('flex') && style.live.flexDirection.startsWith('row')) around |= Around.flexRow;
  return style.whiteSpaceCollapse === 'collapse' ? around & ~Around.keepsSpace : around | Around.keepsSpace;
}

export function showsContent(row: Row, visit: WalkFrame): boolean {
  const { element } = visit;
  if (row.role === 'iframe' || editorOf(element)) return false;
  if (row.role === 'img' && row.name !== '') {
    // A screen reader says only the name, but a person sees a chart's labels and parts.
    visit.around |= Around.silent;
    return (visit.around & Around.drawing) !== 0 || element.querySelector('svg text,canvas') !== null;
  }
  // What a field holds is its value. Rich text has marks and links too.
  if (row.flags & Flag.editable && isEditingHost(element)) {
    visit.around |= Around.richText;
    return !isCodeHost(element);
  }
  return (row.role !== 'textbox' && row.role !== 'searchbox') || element.querySelector('input,textarea') !== null;
}
