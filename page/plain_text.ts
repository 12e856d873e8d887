// An element's text as an editor holds it: one line end for each block or break, and kept white space as it is.
import { childrenOf, isElement, keyword, nodeType, styleOf, tagOf } from './dom';

/** A stretch of the text that maps one to one onto a node's data. */
interface Piece {
  node: Text;
  offset: number;
  at: number;
  length: number;
}

export class PlainText {
  text = '';
  private readonly pieces: Piece[] = [];
  private needsBreak = false;
  private hasBegun = false;
  /** A collapsed space, which counts only if more text follows on its line. */
  private space: [Text, number] | undefined;
  private marked = -1;

  /** With `caret`, notes where in the text that place is. */
  constructor(
    private readonly root: Element,
    private readonly caret?: [Node, number],
  ) {
    this.read(root);
  }

  get caretAt(): number {
    return this.marked;
  }

  /** The place in the DOM that comes before the character at `at` or, with `isEnd`, after the one before it. */
  placeOf(at: number, isEnd: boolean): [Node, number] {
    const piece = isEnd
      ? this.pieces.findLast((each) => each.at < at)
      : this.pieces.find((each) => each.at + each.length > at);
    if (!piece) return [this.root, isEnd ? 0 : this.root.childNodes.length];
    return [piece.node, piece.offset + Math.max(0, Math.min(at - piece.at, piece.length))];
  }

  private append(node: Text, offset: number, text: string): void {
    this.pieces.push({ node, offset, at: this.text.length, length: text.length });
    this.text += text;
  }

  private add(node: Text, offset: number, text: string): void {
    if (this.needsBreak) this.text += '\n';
    else if (this.space && this.hasBegun) this.append(...this.space, ' ');
    [this.needsBreak, this.hasBegun, this.space] = [false, true, undefined];
    const [caretNode, caretOffset = 0] = this.caret ?? [];
    if (caretNode === node && caretOffset >= offset)
      this.marked = this.text.length + Math.min(caretOffset - offset, text.length);
    this.append(node, offset, text);
  }

  private readText(node: Text, keepsSpace: boolean): void {
    // Editors put characters of no width into what is empty.
    for (const { 0: part, index } of node.data.matchAll(
      keepsSpace ? /[^\u200b\ufeff]+/g : /[ \t\n\r]+|[^ \t\n\r\u200b\ufeff]+/g,
    )) {
      if (!keepsSpace && /^[ \t\n\r]/.test(part)) this.space ??= [node, index];
      else this.add(node, index, part.replaceAll('\u00a0', ' '));
    }
  }

  private mark(parent: Element, index: number): void {
    if (this.caret?.[0] === parent && this.caret[1] === index) this.marked = this.text.length + Number(this.needsBreak);
  }

  private read(element: Element): void {
    const { display, whiteSpaceCollapse, visibility } = styleOf(element);
    // A placeholder or a line's number is no part of the text.
    const isDecoration = keyword(element, 'aria-hidden') === 'true' || element.matches('[data-slate-placeholder]');
    if (element !== this.root && (display === 'none' || isDecoration)) return;
    const isBreak = tagOf(element) === 'br';
    if (isBreak && this.needsBreak) this.text += '\n';
    this.hasBegun ||= isBreak;
    const isBlock = isBreak || !/^(inline|contents|ruby)/.test(display);
    this.needsBreak ||= isBlock && this.hasBegun;
    const children = childrenOf(element);
    children.forEach((child, index) => {
      this.mark(element, index);
      if (isElement(child)) this.read(child);
      else if (nodeType(child) === 3 && visibility === 'visible')
        this.readText(child as Text, whiteSpaceCollapse !== 'collapse');
    });
    this.mark(element, children.length);
    this.needsBreak ||= isBlock && this.hasBegun;
  }
}
