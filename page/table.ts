// Builds the table of rows: joins text into runs, nests rows, and takes back wrappers that turn out to be empty.
import { nodeType } from './dom';
import { Flag } from './flags';
import { Row } from './rows';
import { type Area, everywhere, isOutside } from './sight';

/** An element's row, from when it is opened until it is closed. */
export interface Opening {
  row: Row;
  index: number;
  liveBefore: number;
  outerChildren: number;
}

export class Table {
  readonly rows: Row[] = [];
  /** How many children the innermost open row has so far. */
  children = 0;
  /** Where the text that is being added must lie to be seen, unless it is known to lie there. */
  area: Area | undefined = everywhere;
  private live = 0;
  private joins = false;
  private run = '';
  private endsInSpace = false;
  private runKeepsSpace = false;
  private runFlags = 0;
  private runIsSilent = false;
  private runArea: Area | undefined = everywhere;
  private runFirst: Node | null = null;
  private runLast: Node | null = null;
  private readonly range = new Range();

  constructor(
    private readonly wantsBounds: boolean,
    private readonly keepsEnds: boolean,
  ) {}

  get endsInDigit(): boolean {
    return /\d$/.test(this.run);
  }

  /** `source` is the text node, or for generated text its element. */
  addText(text: string, source: Node, flags: number, keepsSpace: boolean, isSilent = false): void {
    const isOtherKind = isSilent !== this.runIsSilent || ((flags ^ this.runFlags) & Flag.invisible) !== 0;
    if (this.runFirst !== null && isOtherKind && text.trim() !== '') this.endRun();
    if (this.runFirst === null) {
      if ((text === ' ' || text.trim() === '') && !(this.keepsEnds && (this.joins || keepsSpace))) {
        if (keepsSpace) this.run += text;
        if (keepsSpace && text.includes('\n')) this.joins = false;
        return;
      }
      this.runFirst = source;
      this.endsInSpace = false;
      this.runFlags = flags;
      this.runIsSilent = isSilent;
      this.runArea = this.area;
      this.runKeepsSpace = keepsSpace || this.run !== '';
    }
    this.run += !keepsSpace && text.charCodeAt(0) === 32 && this.endsInSpace ? text.slice(1) : text;
    if (text !== '') this.endsInSpace = text.charCodeAt(text.length - 1) === 32;
    this.runLast = source;
  }

  endRun(): void {
    const first = this.runFirst;
    if (first !== null) {
      const row = new Row('text', first);
      row.name = this.run.trim();
      // Where white space is kept, a line end beside a link ends the line, and indentation is content.
      const lead = this.runKeepsSpace ? this.run.slice(0, this.run.length - this.run.trimStart().length) : '';
      if (lead.includes('\n') && !this.keepsEnds) this.joins = false;
      if (!this.joins) row.name = lead.slice(lead.lastIndexOf('\n') + 1) + row.name;
      if (this.keepsEnds) row.name = this.run;
      row.flags = this.runFlags | (this.joins ? Flag.joinsPrevious : 0);
      row.isSilent = this.runIsSilent;
      if (this.runArea ?? this.wantsBounds) this.place(row, first, this.runLast ?? first);
      this.rows.push(row);
      this.live++;
      this.children++;
      this.joins = this.keepsEnds || !this.runKeepsSpace || !this.run.includes('\n', this.run.trimEnd().length);
      this.runFirst = null;
    }
    this.run = '';
  }

  private place(row: Row, first: Node, last: Node): void {
    this.range.setStartBefore(first);
    this.range.setEndAfter(last === first || last.getRootNode() === first.getRootNode() ? last : first);
    const box = this.range.getBoundingClientRect();
    // Text that is scaled to nothing still has a place; a canvas's fallback has none.
    const isShrunk = box.height === 0 && nodeType(first) === 3 && (box.x !== 0 || box.y !== 0);
    if (this.runArea && (isShrunk || isOutside(box, this.runArea))) row.flags |= Flag.invisible;
    if (this.wantsBounds) row.setBounds(box);
  }

  breakLine(): void {
    this.endRun();
    this.joins = false;
  }

  open(role: string, element: Node, isBlock: boolean): Opening {
    if (isBlock) this.breakLine();
    else this.endRun();
    const row = new Row(role, element);
    if (this.joins) row.flags = Flag.joinsPrevious;
    const opening = { row, index: this.rows.length, liveBefore: this.live, outerChildren: this.children };
    this.rows.push(row);
    this.children = 0;
    return opening;
  }

  /** The rows inside one that is open. Its last run must have ended. */
  inside(opening: Opening): Row[] {
    return this.rows.slice(opening.index + 1).filter((row) => !row.dropped);
  }

  sizeOf(opening: Opening): number {
    return this.live - opening.liveBefore;
  }

  /** The row's text, if that is all that is in it. */
  soleText(opening: Opening): string | null {
    if (this.sizeOf(opening) !== 1) return null;
    const row = this.rows[opening.index + 1];
    const only = row?.dropped === false ? row : this.inside(opening)[0];
    return only?.role === 'text' ? only.name : null;
  }

  empty(opening: Opening): void {
    this.rows.length = opening.index + 1;
    this.live = opening.liveBefore;
    this.children = 0;
  }

  close(opening: Opening, keeps: boolean, isBlock: boolean): void {
    opening.row.size = this.sizeOf(opening);
    if (keeps) this.live++;
    else if (opening.row.size === 0) this.rows.length = opening.index;
    else opening.row.dropped = true;
    this.children = opening.outerChildren + (keeps ? 1 : this.children);
    if (isBlock) this.joins = false;
    else if (keeps) this.joins = true;
  }
}
