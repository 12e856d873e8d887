// The walk's result: a flat table, because deep replies overflow the protocol.
// src/backends/web/rows.cpp reads it.

// prettier-ignore
type Letter = 'a' | 'b' | 'c' | 'd' | 'e' | 'f' | 'h' | 'i' | 'k' | 'l' | 'n' | 'o' | 'p' | 'q' | 'r' | 's' | 't' | 'u' | 'v' | 'z';

export class Row {
  /** How many of the rows after it are inside it. */
  size = 0;
  dropped = false;
  flags = 0;
  name = '';
  /** What it cannot show, and what to try instead. */
  note = '';
  /** It is aria-hidden. */
  isSilent = false;
  /** Further fields, each a tab, a letter that says which, and its text. */
  extra = '';

  constructor(
    public role: string,
    readonly node: Node,
  ) {}

  set(letter: Letter, text: string): void {
    if (text) this.extra += `\t${letter}${escaped(text)}`;
  }

  setBounds(box: { x: number; y: number; width: number; height: number }): void {
    this.extra += `\tb${Math.round(box.x)},${Math.round(box.y)},${Math.round(box.width)},${Math.round(box.height)}`;
  }
}

const special = /[\t\n\\]/;

function escaped(text: string): string {
  return special.test(text) ? text.replaceAll('\\', '\\\\').replaceAll('\t', '\\t').replaceAll('\n', '\\n') : text;
}

/** One line per row: size, role, flags, id, name and the further fields, between tabs. */
export function serialize(rows: Row[], idOf: (node: Node) => number): string {
  let table = '';
  for (const row of rows) {
    if (row.dropped) continue;
    row.set('o', row.note);
    if (row.isSilent) row.set('q', '1');
    table += `${row.size}\t${row.role}\t${row.flags}\t${idOf(row.node)}\t${escaped(row.name)}${row.extra}\n`;
  }
  return table.toWellFormed();
}
