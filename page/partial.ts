// Notices tables and lists that draw only some of their rows.
import { attribute, boxesOf } from './dom';
import { rowsIn } from './drawn_order';
import type { Row } from './rows';

const advice = '`table --all` reads all';
export const tableRoles = new Set(['table', 'grid', 'treegrid']);
export const listRoles = new Set(['list', 'listbox', 'tree', 'feed']);
const itemRoles = new Set(['listitem', 'option', 'treeitem', 'article']);

/** Most documents never have one, and need not be searched for it. */
let hasShapeNote = false;

function notePartial(row: Row, drawn: number, total: number, noun: string): void {
  if (total < 0) row.note = `partial: ${drawn} ${noun} of more; ${advice}`;
  else if (total > drawn) row.note = `partial: ${drawn} of ${total} ${noun}; ${advice}`;
}

/** By what a table declares. Its count includes its rows of headers. */
export function checkTable(row: Row, table: Element): void {
  const [rows = 0, columns = 0] = ['aria-rowcount', 'aria-colcount'].map((name) =>
    Math.trunc(Number(attribute(table, name))),
  );
  if (!rows && !columns) return;
  const all = rowsIn(table, 'tr,[role=row]');
  // A row of filters stands in the same group as the headers.
  const groupOf = (each: Element): Element | null => each.parentElement?.closest('thead,[role=rowgroup]') ?? null;
  const hasHeaders = (each: Element): boolean => each.querySelector('[role=columnheader],th[scope=col]') !== null;
  const groups = new Set(all.filter(hasHeaders).map(groupOf));
  if (all.every((each) => groups.has(groupOf(each))) || groups.has(null)) groups.clear();
  const isHeader = (each: Element): boolean =>
    hasHeaders(each) || groups.has(groupOf(each)) || each.closest('thead') !== null;
  const count = (some: Element[]): number => new Set(some.map((each) => attribute(each, 'aria-rowindex') ?? each)).size;
  const headers = count(all.filter(isHeader));
  // Some say that they do not know their count even when they draw every row. Their shape tells.
  const total = Math.max(rows - headers, 0);
  row.set('r', `${total},${Math.max(columns, 0)}`);
  notePartial(row, count(all) - headers, total, 'rows');
  const drawn = new Set([...table.querySelectorAll('[aria-colindex]')].map((cell) => attribute(cell, 'aria-colindex')))
    .size;
  if (drawn === 0 || drawn >= columns) return;
  if (row.note) row.note = row.note.replace(';', `, ${drawn} of ${columns} columns;`);
  else notePartial(row, drawn, columns, 'columns');
}

/** By what a list's items declare. */
export function checkList(row: Row, list: Element, inside: () => Row[]): void {
  const first = list.querySelector('[aria-setsize]');
  const total = first ? Math.trunc(Number(attribute(first, 'aria-setsize'))) : 0;
  if (!total || first?.parentElement?.closest('[role=list],[role=listbox],[role=tree],[role=feed],ul,ol') !== list)
    return;
  if (row.role !== 'tree') row.set('r', `${Math.max(total, 0)},0`);
  notePartial(row, inside().filter(({ role }) => itemRoles.has(role)).length, total, 'items');
}

function extentOf(rows: Row[]): { top: number; bottom: number } {
  const boxes = rows.flatMap(({ node }) => boxesOf(node));
  return {
    top: boxes.reduce((least, box) => Math.min(least, box.top), Infinity),
    bottom: boxes.reduce((most, box) => Math.max(most, box.bottom), -Infinity),
  };
}

/**
 * By its shape: what is drawn fills the view, but most of what scrolls is blank. `box` is a scroller, or else holds
 * rows that the page scrolls. The note goes to the table or list in it, if there is just one.
 */
export function checkShape(row: Row, box: Element, isScroller: boolean, inside: () => Row[]): void {
  const own = box.getBoundingClientRect();
  const view = isScroller ? own : new DOMRect(0, Math.max(own.top, 0), 0, innerHeight - Math.max(own.top, 0));
  if (view.height <= 0 || box.scrollHeight < 2 * view.height) return;
  const rows = inside();
  const leaves = rows.filter(({ size }) => size === 0);
  const isShort = ({ top, bottom }: { top: number; bottom: number }): boolean =>
    box.scrollHeight - (bottom - top) > Math.max(view.height, 200);
  if (leaves.length < 3 || !isShort(extentOf([leaves[0], leaves.at(-1)] as Row[]))) return;
  const drawn = extentOf(leaves);
  if (!isShort(drawn) || drawn.top > view.top + view.height / 3 || drawn.bottom < view.bottom - view.height / 3) return;
  const lists = rows.filter(({ role }) => tableRoles.has(role) || listRoles.has(role));
  if (row.note || rows.some(({ note }) => note.startsWith('partial'))) return;
  hasShapeNote = true;
  (lists.length === 1 ? (lists[0] as Row) : row).note = `partial: only the rows near the view; ${advice}`;
}

/** Moves the note of a scroller inside a table or a list to that. */
export function takeOverNote(row: Row, inside: () => Row[]): void {
  if (!hasShapeNote) return;
  for (const inner of inside().filter(({ role, note }) => role === 'generic' && note.startsWith('partial'))) {
    row.note ||= inner.note;
    inner.note = '';
  }
}
