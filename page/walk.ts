// One pass over what a document renders. Wrappers and inline formatting are left out here, where it is cheapest;
// the engine does the rest of the pruning.
import { Hint, reactsByAttribute, settleClickable } from './clickables';
import { describe } from './describe';
import {
  attribute,
  attributeNames,
  elementAt,
  firstChild,
  flatChildren,
  focusedElement,
  isElement,
  isRendered,
  keyword,
  lineage,
  nextSibling,
  nodeType,
  shadowOf,
  tagOf,
} from './dom';
import { Flag } from './flags';
import { generatedText, mayGenerate, transformed } from './generated';
import { hasTellingAttributes, labelledBy, nameOf, singleSpaced, unrenderedTags } from './names';
import { Ownership } from './ownership';
import { listening, pinned } from './registry';
import { controlRoles, isEditingHost, isSummary, namedByContent, roleOf } from './roles';
import type { Row } from './rows';
import { type Opening, Table } from './table';

export interface WalkOptions {
  bounds: boolean;
  urls: boolean;
  /** The first element that matches is marked, and gets a row whatever it is. */
  selector: string;
  /** An inline element with just this text, in lower case, gets a row of its own from now on. */
  isolate: string;
}

/** The same as `max_tree_depth` in the engine, which also counts the frames around this one. */
export const maxDepth = 2000;
export class TooDeep extends Error {}

/** What an element passes on to its children. */
const enum Around {
  pointer = 1,
  control = 2,
  label = 4,
  keepsSpace = 8,
  shadow = 16,
  disabled = 32,
  flexRow = 64,
  invisible = 128,
}

const childlessTags = new Set('input textarea img iframe frame video audio progress meter option hr'.split(' '));
const shapeTags = new Set('path circle rect line polygon polyline ellipse use'.split(' '));
const nativelyNamed = new Set('img area fieldset table optgroup svg progress meter output'.split(' '));
const inlineRoles = new Set('none code emphasis strong mark time subscript superscript rowgroup'.split(' '));
const fieldRoles = new Set(['textbox', 'searchbox']);
const iconGlyphs = /[\ue000-\uf8ff]/g;

export class Walker {
  /** Open modal dialogs, which make everything outside them inert. */
  readonly modals: Element[] = [];
  readonly shadowRoots: ShadowRoot[] = [];
  matchedHidden = false;
  private readonly table: Table;
  private readonly ownership = new Ownership();
  private readonly focused = focusedElement();
  private selected: Element | null = null;

  constructor(private readonly options: WalkOptions) {
    this.table = new Table(options.bounds);
  }

  walk(root: Element): Row[] {
    this.enterScope(document);
    const page = this.table.open('document', document, true);
    page.row.name = document.title;
    page.row.set('u', location.href);
    page.row.setBounds({ x: 0, y: 0, width: innerWidth, height: innerHeight });
    this.element(root, root.getRootNode() === document ? 0 : Around.shadow, 0);
    this.table.endRun();
    this.table.close(page, true, true);
    this.matchedHidden = this.selected !== null && !this.table.rows.some((row) => row.flags & Flag.selectorMatch);
    return this.table.rows;
  }

  private enterScope(scope: Document | ShadowRoot): void {
    this.ownership.add(scope);
    if (!this.options.selector || this.selected) return;
    const matches = [...scope.querySelectorAll(this.options.selector)];
    this.selected = matches.find((match) => match.checkVisibility()) ?? matches[0] ?? null;
  }

  private text(node: Text, style: CSSStyleDeclaration, around: number): void {
    if (around & Around.invisible) return;
    const keepsSpace = (around & Around.keepsSpace) !== 0;
    const text = keepsSpace ? node.data : singleSpaced(node.data);
    const flags = around & Around.label ? Flag.labelling : 0;
    this.table.addText(text === ' ' ? text : transformed(text, style.textTransform), node, flags, keepsSpace);
  }

  private generated(element: Element, pseudo: '::before' | '::after', around: number): void {
    const text = singleSpaced(generatedText(element, pseudo).replace(iconGlyphs, ''));
    if (text) this.table.addText(text, element, around & Around.label ? Flag.labelling : 0, false);
  }

  private child(node: Node, style: CSSStyleDeclaration, around: number, depth: number): void {
    const type = nodeType(node);
    if (type === Node.TEXT_NODE || type === Node.CDATA_SECTION_NODE) this.text(node as Text, style, around);
    else if (
      type === Node.ELEMENT_NODE &&
      (this.ownership.ownerOf.size === 0 || !this.ownership.ownerOf.has(node as Element))
    ) {
      this.element(node as Element, around, depth + 1);
    }
  }

  private content(element: Element, tag: string, style: CSSStyleDeclaration, around: number, depth: number): void {
    const shadow = shadowOf(element);
    if (shadow) {
      this.shadowRoots.push(shadow);
      this.enterScope(shadow);
      around |= Around.shadow;
    }
    const generates = (around & Around.shadow) !== 0 || mayGenerate(element);
    if (generates) this.generated(element, '::before', around);
    if (tag === 'slot' || tag === 'details') {
      const isClosed = element instanceof HTMLDetailsElement && !element.open;
      for (const node of flatChildren(element)) {
        if (!isClosed || (isElement(node) && isSummary(node))) this.child(node, style, around, depth);
      }
    } else {
      for (let node = firstChild(shadow ?? element); node; node = nextSibling(node))
        this.child(node, style, around, depth);
    }
    if (generates) this.generated(element, '::after', around);
    if (this.ownership.ownedBy.size === 0) return;
    for (const owned of this.ownership.ownedBy.get(element) ?? [])
      this.element(owned, around & Around.shadow, depth + 1);
  }

  /** Options and image-map areas have no boxes of their own, so styles say little about them. */
  private parts(parent: Element): void {
    for (const part of parent.querySelectorAll(':scope>*')) {
      const tag = tagOf(part);
      const role = roleOf(part, tag, false);
      if (tag !== 'area' && (tag === 'button' || getComputedStyle(part).display === 'none')) continue;
      const opening = this.table.open(role || 'generic', part, true);
      const isPart = role === 'option' || role === 'group' || role === 'link';
      if (isPart) this.identify(opening.row, part, tag, hasTellingAttributes(attributeNames(part)));
      if (tag !== 'option') this.parts(part);
      this.table.close(opening, isPart, true);
    }
  }

  private identify(row: Row, element: Element, tag: string, isTelling: boolean): void {
    if (isTelling || controlRoles.has(row.role) || row.role === 'heading' || nativelyNamed.has(tag)) {
      const { name, description, descriptionShown } = nameOf(element, row.role, isTelling);
      row.name = name;
      row.set('d', description);
      if (descriptionShown) row.flags |= Flag.descriptionShown;
    }
    describe(row, element, tag, isTelling);
    if (this.options.urls && row.role === 'link')
      row.set('u', URL.parse(attribute(element, 'href') ?? '#', element.baseURI)?.href ?? '');
  }

  private isolates(element: Element): boolean {
    const wanted = this.options.isolate;
    if (wanted === '' || element.childElementCount > 2) return false;
    const isIt = singleSpaced(element.textContent).trim().toLowerCase() === wanted;
    if (isIt) pinned.add(element);
    return isIt;
  }

  private element(element: Element, outer: number, depth: number): void {
    const tag = tagOf(element);
    if (unrenderedTags.has(tag)) return;
    const isTelling = hasTellingAttributes(attributeNames(element));
    const listens = listening.has(element);
    if (!isTelling && !listens && shapeTags.has(tag) && !firstChild(element)) return;
    const style = getComputedStyle(element);
    const display = style.display;
    if (display === 'none' || display === '') return;
    if (depth > maxDepth) throw new TooDeep();
    if (isTelling && this.isSilenced(element, tag)) return;
    if (tag === 'br') {
      this.table.breakLine();
      return;
    }
    if (tag === 'dialog' && element.matches(':modal')) this.modals.push(element);

    const flows = display === 'inline' || display === 'contents';
    const isPointer = style.cursor === 'pointer';
    let around = outer & ~(Around.pointer | Around.invisible | (display === 'contents' ? 0 : Around.flexRow));
    if (isPointer) around |= Around.pointer;
    if (style.visibility !== 'visible') around |= Around.invisible;
    let role = around & Around.invisible ? '' : roleOf(element, tag, isTelling);
    if (inlineRoles.has(role)) role = '';
    if (tag === 'body' && document.designMode === 'on') role = 'textbox';

    let hint = Hint.none;
    if (
      !(around & Around.invisible) &&
      !controlRoles.has(role) &&
      tag !== 'body' &&
      tag !== 'html' &&
      role !== 'iframe'
    ) {
      if (isPointer && !(outer & (Around.pointer | Around.control))) hint = Hint.cursor;
      if (listens || (isTelling && reactsByAttribute(element))) hint = isPointer ? Hint.both : Hint.listener;
    }
    const isMarked =
      element === this.selected ||
      (pinned.size > 0 && pinned.has(element)) ||
      (flows && role === '' && this.isolates(element));
    if (
      flows &&
      role === '' &&
      hint === Hint.none &&
      !isMarked &&
      tag !== 'label' &&
      !(isTelling && saysSomething(element))
    ) {
      // Without a mark, 10² would read as 102.
      if (tag === 'sup' && this.table.endsInDigit && /^[-−\d]/.test(element.textContent))
        this.table.addText('^', element, 0, false);
      if (!childlessTags.has(tag)) this.content(element, tag, style, around, depth);
      return;
    }

    const isBlock = !flows && !display.startsWith('inline') && !(outer & Around.flexRow) && display !== 'math';
    const opening = this.table.open(role || 'generic', element, isBlock);
    const { row } = opening;
    if (!(around & Around.invisible)) {
      if (role !== '' || (isTelling && (hint !== Hint.none || saysSomething(element))))
        this.identify(row, element, tag, isTelling);
      if (element instanceof HTMLLabelElement && element.control) {
        around |= this.label(row, element.control);
        hint = Hint.none;
      }
    }
    if (controlRoles.has(row.role)) {
      if (outer & Around.disabled) row.flags |= Flag.disabled;
      around = (around | Around.control) & ~Around.label;
    }
    if (row.flags & Flag.disabled) around |= Around.disabled;
    if (element === this.focused && tag !== 'body') row.flags |= Flag.focused;
    if (element === this.selected) {
      row.flags |= Flag.selectorMatch;
      pinned.add(element);
    }
    if (!flows) around = this.box(row, element, tag, style, display, around);

    if (tag === 'select') this.parts(element);
    else if (this.showsContent(row, element, tag, flows ? 'visible' : style.contentVisibility))
      this.content(element, tag, style, around, depth);
    this.table.endRun();
    this.finish(opening, element, hint, isMarked, isBlock);
    if (element instanceof HTMLImageElement && element.useMap) this.imageMap(element);
  }

  private isSilenced(element: Element, tag: string): boolean {
    if (attribute(element, 'inert') !== null) return this.findModalsIn(element);
    if (keyword(element, 'aria-hidden') !== 'true' || tag === 'body' || tag === 'html') return false;
    // Browsers ignore aria-hidden around the focus.
    return !this.focused || !lineage(this.focused).includes(element);
  }

  // A modal dialog escapes the inertness of its ancestors.
  private findModalsIn(element: Element): true {
    this.modals.push(...element.querySelectorAll('dialog:modal'));
    return true;
  }

  /** A label speaks through its control; where styles hide the control, the label stands in for it. */
  private label(row: Row, control: HTMLElement): number {
    if (isRendered(control) && keyword(control, 'aria-hidden') !== 'true') {
      const isNamedOtherwise = attribute(control, 'aria-label')?.trim() ?? labelledBy(control)[0];
      return isNamedOtherwise ? 0 : Around.label;
    }
    if (!control.matches('[type=checkbox],[type=radio],[type=file]') || row.role !== 'generic') return 0;
    row.role = roleOf(control, 'input', true);
    row.name = nameOf(row.node as Element, row.role, false).name;
    describe(row, control, 'input', true);
    return 0;
  }

  private box(
    row: Row,
    element: Element,
    tag: string,
    style: CSSStyleDeclaration,
    display: string,
    around: number,
  ): number {
    const overflow = style.overflowY;
    if (overflow !== 'visible' && tag !== 'html' && !controlRoles.has(row.role) && scrolls(element, style)) {
      row.flags |= Flag.scrollable;
    }
    if (display.endsWith('flex') && style.flexDirection.startsWith('row')) around |= Around.flexRow;
    const keepsSpace = style.whiteSpaceCollapse !== 'collapse';
    return keepsSpace ? around | Around.keepsSpace : around & ~Around.keepsSpace;
  }

  private showsContent(row: Row, element: Element, tag: string, contentVisibility: string): boolean {
    if (childlessTags.has(tag) || contentVisibility === 'hidden' || row.role === 'iframe') return false;
    if (row.role === 'img') return row.name === '';
    // What a field holds is its value.
    return (
      !(row.flags & Flag.editable && isEditingHost(element)) &&
      !(fieldRoles.has(row.role) && !element.querySelector('input,textarea'))
    );
  }

  private imageMap(image: HTMLImageElement): void {
    const map = [...document.querySelectorAll('map')].find(({ name }) => `#${name}` === image.useMap);
    if (map) this.parts(map);
  }

  private finish(opening: Opening, element: Element, hint: Hint, isMarked: boolean, isBlock: boolean): void {
    const { row } = opening;
    if (hint !== Hint.none) settleClickable(this.table, opening, element, hint);
    if (namedByContent.has(row.role) && this.table.soleText(opening) === row.name) this.table.empty(opening);
    const hasMeaning = row.role !== 'generic' || row.name !== '' || (row.flags & ~Flag.joinsPrevious) !== 0;
    // A wrapper around several things may be a row of a list, which refs need to know of.
    const keeps = hasMeaning || isMarked || this.table.children > 1;
    if (keeps && this.options.bounds) row.setBounds(boundsOf(element));
    this.table.close(opening, keeps, isBlock);
  }
}

function saysSomething(element: Element): boolean {
  return element.matches(
    '[aria-label],[aria-labelledby],[aria-live],[aria-expanded],[aria-checked],[aria-selected],[aria-disabled],[aria-busy]',
  );
}

function scrolls(element: Element, style: CSSStyleDeclaration): boolean {
  const allows = (overflow: string): boolean => overflow === 'auto' || overflow === 'scroll';
  if (element === document.body && getComputedStyle(document.documentElement).overflowY === 'visible') return false;
  return (
    (allows(style.overflowY) && element.scrollHeight > element.clientHeight + 1) ||
    (allows(style.overflowX) && element.scrollWidth > element.clientWidth + 1 && tagOf(element) !== 'pre')
  );
}

/** A frame's box is that of its content, where its own coordinates start. */
export function boundsOf(element: Element): DOMRect {
  const box = element.getBoundingClientRect();
  if (element instanceof HTMLIFrameElement) {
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

/** Of several modal dialogs only the last one opened is live, and its backdrop covers the others. */
export function topmost(modals: Element[]): Element | undefined {
  const inFront = [elementAt(0, 0), focusedElement()].flatMap((element) => (element ? lineage(element) : []));
  return inFront.find((element) => modals.includes(element)) ?? modals.at(-1);
}
