// One pass over what a document renders. Wrappers and inline formatting are left out here, where it is cheapest;
// the engine does the rest of the pruning. Reading styles is most of the cost, so each is read only where it counts.
import { boundsOf, scrolls } from './boxes';
import { Hint, reactsByAttribute, settleClickable } from './clickables';
import { describe } from './describe';
import {
  attribute,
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
  styleOf,
  tagOf,
} from './dom';
import { Flag } from './flags';
import { generatedText, mayGenerate, transformed } from './generated';
import { Has, kindOfAttributes, kindOfTag, Tag } from './markup';
import { labelledBy, labelsOf, nameOf, singleSpaced, tidy } from './names';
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
const maxDepth = 2000;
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

const inlineRoles = new Set('none code emphasis strong mark time subscript superscript rowgroup'.split(' '));
const iconGlyphs = /[\ue000-\uf8ff]/g;
const meaningfulAria = ['label', 'labelledby', 'live', 'expanded', 'checked', 'selected', 'disabled', 'busy']
  .map((name) => `[aria-${name}]`)
  .join();

export class Walker {
  /** Open modal dialogs, which make everything outside them inert. */
  readonly modals: Element[] = [];
  readonly shadowRoots: ShadowRoot[] = [];
  matchedHidden = false;
  private readonly table: Table;
  private readonly ownership = new Ownership();
  private readonly focused = focusedElement();
  private selected: Element | null = null;
  /** Counts the things met that a name reads differently from the walk. While it stands still, text is name. */
  private oddities = 0;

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

  private generated(element: Element, pseudo: '::before' | '::after', around: number): void {
    const generated = generatedText(element, pseudo);
    if (generated === '') return;
    this.oddities++;
    const text = singleSpaced(generated.replace(iconGlyphs, ''));
    this.table.addText(text, element, around & Around.label ? Flag.labelling : 0, false);
  }

  private content(
    element: Element,
    tag: string,
    kind: number,
    style: CSSStyleDeclaration,
    around: number,
    depth: number,
  ): void {
    const shadow = kind & Tag.phrase ? null : shadowOf(element);
    if (shadow) {
      this.shadowRoots.push(shadow);
      this.enterScope(shadow);
      around |= Around.shadow;
    }
    const generates = (around & Around.shadow) !== 0 || mayGenerate(element);
    if (generates) this.generated(element, '::before', around);
    const listed = kind & Tag.special ? listedChildren(element, tag) : null;
    const { ownerOf, ownedBy } = this.ownership;
    const keepsSpace = (around & Around.keepsSpace) !== 0;
    let transform = '';
    let at = 0;
    for (
      let node = listed ? listed[0] : firstChild(shadow ?? element);
      node;
      node = listed ? listed[++at] : nextSibling(node)
    ) {
      const type = nodeType(node);
      if (type === 1) {
        if (ownerOf.size === 0 || !ownerOf.has(node as Element)) this.element(node as Element, around, depth + 1);
      } else if ((type === 3 || type === 4) && !(around & Around.invisible)) {
        let text = keepsSpace ? (node as Text).data : singleSpaced((node as Text).data);
        if (text !== ' ') text = transformed(text, (transform ||= style.textTransform));
        this.table.addText(text, node, around & Around.label ? Flag.labelling : 0, keepsSpace);
      }
    }
    if (generates) this.generated(element, '::after', around);
    if (ownedBy.size === 0) return;
    for (const owned of ownedBy.get(element) ?? []) this.element(owned, around & Around.shadow, depth + 1);
  }

  /** Options and image-map areas have no boxes of their own, so styles say little about them. */
  private parts(parent: Element): void {
    for (const part of parent.querySelectorAll(':scope>*')) {
      const tag = tagOf(part);
      const role = roleOf(part, tag, false);
      if (tag !== 'area' && (tag === 'button' || styleOf(part).display === 'none')) continue;
      const opening = this.table.open(role || 'generic', part, true);
      const isPart = role === 'option' || role === 'group' || role === 'link';
      if (isPart) this.name(opening.row, part, kindOfAttributes(part));
      if (isPart) this.describe(opening.row, part, tag, kindOfAttributes(part));
      if (part === this.selected) opening.row.flags |= Flag.selectorMatch;
      if (tag !== 'option') this.parts(part);
      this.table.close(opening, isPart, true);
    }
  }

  private name(row: Row, element: Element, has: number): void {
    const { name, description, descriptionShown } = nameOf(element, row.role, has !== 0);
    row.name = name;
    row.set('d', description);
    if (descriptionShown) row.flags |= Flag.descriptionShown;
  }

  /** Most links, buttons and headings hold plain text, which the walk has just read. */
  private nameByContent(opening: Opening, element: Element, has: number, isPlain: boolean): void {
    const { row } = opening;
    const text = this.table.soleText(opening);
    if (isPlain && text !== null) {
      row.name = singleSpaced(text);
      const title = has & Has.title ? tidy(attribute(element, 'title') ?? '') : '';
      if (title !== row.name) row.set('d', title);
    } else {
      this.name(row, element, has);
    }
    if (text === row.name) this.table.empty(opening);
  }

  private describe(row: Row, element: Element, tag: string, has: number): void {
    describe(row, element, tag, (has & Has.aria) !== 0);
    if (this.options.urls && row.role === 'link') {
      row.set('u', URL.parse(attribute(element, 'href') ?? '#', element.baseURI)?.href ?? '');
    }
  }

  private isMarked(element: Element, isText: boolean): boolean {
    const wanted = this.options.isolate;
    const isSought =
      wanted !== '' && isText && element.childElementCount <= 2 && tidy(element.textContent).toLowerCase() === wanted;
    if (isSought || element === this.selected) pinned.add(element);
    return pinned.size > 0 && pinned.has(element);
  }

  private element(element: Element, outer: number, depth: number): void {
    const tag = tagOf(element);
    const kind = kindOfTag(tag);
    if (kind & Tag.unrendered) {
      // An SVG link is named by its title.
      this.oddities++;
      return;
    }
    const listens = listening.has(element);
    if (
      kind & Tag.shape &&
      !listens &&
      !firstChild(element) &&
      attribute(element, 'role') === null &&
      attribute(element, 'aria-label') === null
    )
      return;
    const has = kindOfAttributes(element);
    if (has & Has.aria && this.isSilenced(element, tag)) return;
    const style = styleOf(element);
    const display = style.display;
    if (display === 'none' || display === '') return;
    if (depth > maxDepth) throw new TooDeep();
    if (has !== 0 || kind & (Tag.replaced | Tag.special)) this.oddities++;

    const flows = display === 'inline' || display === 'contents';
    let around = outer & ~(Around.pointer | Around.invisible | (display === 'contents' ? 0 : Around.flexRow));
    const isVisible = style.visibility === 'visible';
    if (!isVisible) around |= Around.invisible;
    let role = !isVisible || (kind & Tag.phrase && has === 0) ? '' : roleOf(element, tag, (has & Has.aria) !== 0);
    if (role !== '' && inlineRoles.has(role)) role = '';

    let hint = Hint.none;
    const reacts = listens || ((has & Has.aria) !== 0 && reactsByAttribute(element));
    if ((reacts || !(outer & Around.control)) && (role === '' || !controlRoles.has(role))) {
      const isPointer = style.cursor === 'pointer';
      if (isPointer) around |= Around.pointer;
      if (reacts) hint = isPointer ? Hint.both : Hint.listener;
      else if (isPointer && !(outer & Around.pointer)) hint = Hint.cursor;
      if (!isVisible || role === 'iframe') hint = Hint.none;
    }
    if (kind & Tag.special) {
      if (tag === 'br') return this.table.breakLine();
      if (tag === 'dialog' && element.matches(':modal')) this.modals.push(element);
      if (tag === 'body' || tag === 'html') hint = Hint.none;
      if (tag === 'body' && document.designMode === 'on') role = 'textbox';
      // Without a mark, 10² would read as 102.
      if (tag === 'sup' && this.table.endsInDigit && /^[-−\d]/.test(element.textContent))
        this.table.addText('^', element, 0, false);
    }
    const isMarked = this.isMarked(element, flows && role === '');
    const hasMeaning =
      role !== '' || (has !== 0 && hint !== Hint.none) || ((has & Has.aria) !== 0 && element.matches(meaningfulAria));
    if (flows && !hasMeaning && hint === Hint.none && !isMarked && tag !== 'label') {
      if (!(kind & Tag.childless)) this.content(element, tag, kind, style, around, depth);
      return;
    }

    const isBlock = !flows && !(outer & Around.flexRow) && !display.startsWith('inline') && display !== 'math' && tag !== 'text';
    const opening = this.table.open(role || 'generic', element, isBlock);
    const { row } = opening;
    const namesLater = role !== '' && !(kind & Tag.named) && namedByContent.has(role);
    if (hasMeaning && isVisible) {
      if (!namesLater && (has !== 0 || kind & Tag.named)) this.name(row, element, has);
      this.describe(row, element, tag, has);
    }
    if (tag === 'label' && isVisible && (element as HTMLLabelElement).control) {
      around |= this.label(row, element as HTMLLabelElement);
      hint = Hint.none;
    }
    if (controlRoles.has(row.role)) {
      if (outer & Around.disabled) row.flags |= Flag.disabled;
      around = (around | Around.control) & ~Around.label;
    }
    if (row.flags & Flag.disabled) around |= Around.disabled;
    if (element === this.focused && tag !== 'body') row.flags |= Flag.focused;
    if (element === this.selected) row.flags |= Flag.selectorMatch;
    if (!flows) around = boxed(row, element, tag, style, display, around);

    const oddities = this.oddities;
    if (tag === 'select') this.parts(element);
    else if (!(kind & Tag.childless) && showsContent(row, element) && (flows || style.contentVisibility !== 'hidden')) {
      this.content(element, tag, kind, style, around, depth);
    }
    this.table.endRun();
    if (namesLater) {
      const isPlain =
        oddities === this.oddities && !(has & Has.aria) && (tag !== 'button' || labelsOf(element).length === 0);
      this.nameByContent(opening, element, has, isPlain);
    }
    if (hint !== Hint.none) settleClickable(this.table, opening, element, hint);
    // A wrapper around several things may be a row of a list, which refs need to know of.
    const keeps =
      row.role !== 'generic' ||
      this.table.children > 1 ||
      row.name !== '' ||
      (row.flags & ~Flag.joinsPrevious) !== 0 ||
      isMarked;
    if (keeps && this.options.bounds) row.setBounds(boundsOf(element));
    this.table.close(opening, keeps, isBlock);
    if (tag === 'img' && attribute(element, 'usemap')) this.imageMap(element as HTMLImageElement);
  }

  private isSilenced(element: Element, tag: string): boolean {
    if (attribute(element, 'inert') !== null) {
      // A modal dialog escapes the inertness of its ancestors.
      this.modals.push(...element.querySelectorAll('dialog:modal'));
      return true;
    }
    if (keyword(element, 'aria-hidden') !== 'true' || tag === 'body' || tag === 'html') return false;
    // Browsers ignore aria-hidden around the focus.
    return !this.focused || !lineage(this.focused).includes(element);
  }

  /** A label speaks through its control; where styles hide the control, the label stands in for it. */
  private label(row: Row, label: HTMLLabelElement): number {
    const control = label.control as HTMLElement;
    if (isRendered(control) && keyword(control, 'aria-hidden') !== 'true') {
      const isNamedOtherwise = attribute(control, 'aria-label')?.trim() ?? labelledBy(control)[0];
      return isNamedOtherwise ? 0 : Around.label;
    }
    if (!control.matches('[type=checkbox],[type=radio],[type=file]') || row.role !== 'generic') return 0;
    row.role = roleOf(control, 'input', true);
    row.name = nameOf(label, row.role, false).name;
    describe(row, control, 'input', true);
    return 0;
  }

  private imageMap(image: HTMLImageElement): void {
    const map = [...document.querySelectorAll('map')].find(({ name }) => `#${name}` === image.useMap);
    if (map) this.parts(map);
  }
}

/** null where the element's own children are the ones shown. */
function listedChildren(element: Element, tag: string): Node[] | null {
  if (tag === 'slot') return flatChildren(element);
  if (tag !== 'details' || attribute(element, 'open') !== null) return null;
  return flatChildren(element).filter((node) => isElement(node) && isSummary(node));
}

function boxed(
  row: Row,
  element: Element,
  tag: string,
  style: CSSStyleDeclaration,
  display: string,
  around: number,
): number {
  if (!(around & (Around.control | Around.invisible)) || row.role === 'listbox') {
    const mayScroll = style.overflowY !== 'visible' && tag !== 'html';
    // Wide lines of code are all in the snapshot, so there is nothing to scroll to.
    if (mayScroll && (scrolls(element, style, true) || (tag !== 'pre' && scrolls(element, style, false))))
      row.flags |= Flag.scrollable;
  }
  if (display.endsWith('flex') && style.flexDirection.startsWith('row')) around |= Around.flexRow;
  return style.whiteSpaceCollapse === 'collapse' ? around & ~Around.keepsSpace : around | Around.keepsSpace;
}

function showsContent(row: Row, element: Element): boolean {
  if (row.role === 'iframe' || (row.role === 'img' && row.name !== '')) return false;
  // What a field holds is its value.
  if (row.flags & Flag.editable && isEditingHost(element)) return false;
  return (row.role !== 'textbox' && row.role !== 'searchbox') || element.querySelector('input,textarea') !== null;
}
