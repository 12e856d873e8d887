// Rows in the order in which they are drawn. A virtual list reuses its nodes in any order, and a grid may keep its
// pinned columns in other containers. Both are put right as aria-owns would do it.
import { attribute, isRendered, styleOf } from './dom';
import { adopt } from './ownership';

export const tables = 'table:not([role=presentation],[role=none]),[role=table],[role=grid],[role=treegrid]';

const indexOf = (element: Element, name: string): number => Number(attribute(element, name));

/** A table's own rows, without those of a table inside it. */
export function rowsIn(table: Element, selector: string): Element[] {
  const isOwn = (row: Element): boolean => row.parentElement?.closest(tables) === table && row.checkVisibility();
  return [...table.querySelectorAll(selector)].filter(isOwn);
}

function groupBy<Key>(elements: Element[], keyOf: (element: Element) => Key): Map<Key, Element[]> {
  const groups = new Map<Key, Element[]>();
  for (const element of elements) {
    const group = groups.get(keyOf(element)) ?? [];
    if (group.push(element) === 1) groups.set(keyOf(element), group);
  }
  return groups;
}

/** Gives the widest part all the cells, each column once, and returns it. */
function join(parts: Element[]): Element {
  const widthOf = (part: Element): number => (isRendered(part) ? part.getBoundingClientRect().width : -1);
  const main = parts.reduce((widest, part) => (widthOf(part) > widthOf(widest) ? part : widest));
  const cells = parts.flatMap((part) => [...part.children]);
  const columns = cells.map((cell) => indexOf(cell, 'aria-colindex'));
  const isInOrder = columns.every((column, at) => column > (columns[at - 1] ?? 0));
  if (parts.length === 1 && (isInOrder || columns.includes(0))) return main;
  const byColumn = columns.includes(0) ? undefined : groupBy(cells, (cell) => indexOf(cell, 'aria-colindex'));
  const sorted = byColumn && [...byColumn].sort(([one], [other]) => one - other);
  const kept = sorted?.map(([, copies]) => copies.findLast(isRendered) ?? (copies[0] as Element)) ?? cells;
  adopt(main, kept, [...cells, ...parts.filter((part) => part !== main)]);
  return main;
}

/** For a table that numbers its rows. */
export function arrangeRows(table: Element): void {
  const all = rowsIn(table, 'tr[aria-rowindex],[role=row][aria-rowindex]');
  const byIndex = [...groupBy(all, (row) => indexOf(row, 'aria-rowindex'))].sort(([one], [other]) => one - other);
  // Rows that repeat a number under one parent are not parts of one: the numbers are wrong.
  if (byIndex.some(([, parts]) => new Set(parts.map((part) => part.parentElement)).size < parts.length)) return;
  const rows = byIndex.map(([, parts]) => join(parts));
  const mains = new Set(rows);
  if (all.filter((row) => mains.has(row)).every((row, at) => row === rows[at])) return;
  const homes = [...groupBy(rows, (row) => row.parentElement as Element)];
  const [home, own] = homes.reduce((most, each) => (each[1].length > most[1].length ? each : most));
  // Headers that come first already stay where they are, outside what scrolls.
  const precedes = (row: Element): boolean =>
    (home.compareDocumentPosition(row) & Node.DOCUMENT_POSITION_PRECEDING) !== 0;
  const first = rows.findIndex((row) => row === own[0] || !precedes(row));
  adopt(home, rows.slice(first));
}

const isPlaced = (element: Element | null): boolean =>
  /translate|\btop:/.test((element && attribute(element, 'style')) ?? '');

/** For a box whose children are each placed by a script, one under the other. Says whether it is such a box. */
export function arrangePlaced(box: Element): boolean {
  if (box.childElementCount < 3 || !isPlaced(box.firstElementChild)) return false;
  const rows = [...box.children].filter((row) => isPlaced(row) && styleOf(row).position === 'absolute');
  const places = rows.map((row) => ({ row, box: row.getBoundingClientRect() })).filter(({ box }) => box.height > 0);
  const left = places[0]?.box.left;
  if (places.length < Math.max(3, box.childElementCount - 2) || places.some(({ box }) => box.left !== left))
    return false;
  const sorted = places.toSorted((one, other) => one.box.top - other.box.top);
  if (sorted.some((place, at) => place !== places[at]))
    adopt(
      box,
      sorted.map(({ row }) => row),
    );
  return true;
}
