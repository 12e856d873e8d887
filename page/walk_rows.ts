// What the walk decides about a row from its content, or from the control that it labels.
import { describe } from './describe';
import { attribute, isRendered, keyword } from './dom';
import { Flag } from './flags';
import { isSwitch } from './hints';
import { Has } from './markup';
import { labelledBy, nameOf } from './names';
import { checkList, checkShape, checkTable, listRoles, tableRoles, takeOverNote } from './partial';
import { controlRoles, roleOf } from './roles';
import type { Row } from './rows';
import type { Opening, Table } from './table';
import { Around, type WalkFrame } from './walk_frame';

export function checkRows(table: Table, { element, has, hasPlacedRows }: WalkFrame, opening: Opening): void {
  const { row } = opening;
  if (row.role === 'generic' && !(row.flags & Flag.scrollable) && !hasPlacedRows) return;
  const inside = (): Row[] => table.inside(opening);
  if (has & Has.aria && tableRoles.has(row.role)) checkTable(row, element);
  if (listRoles.has(row.role)) checkList(row, element, inside);
  if (row.flags & Flag.scrollable || hasPlacedRows)
    checkShape(row, element, (row.flags & Flag.scrollable) !== 0, inside);
  // The table around a scroller says more than the scroller's shape does.
  if (tableRoles.has(row.role) || listRoles.has(row.role)) takeOverNote(row, inside);
}

/** As a custom element does that only holds a button of the same name. */
export function repeatsControl(table: Table, opening: Opening): boolean {
  const { row } = opening;
  if (row.role !== 'generic' || row.name === '' || table.children !== 1) return false;
  const [inner] = table.inside(opening);
  return inner?.name === row.name && controlRoles.has(inner.role) && !(row.flags & Flag.clickable);
}

export function wantsHint(table: Table, opening: Opening, { element, isMarked }: WalkFrame): boolean {
  const { row } = opening;
  if (row.flags & Flag.clickable && row.name !== '' && table.sizeOf(opening) === 0)
    return element.textContent.trim() === '' && isSwitch(element);
  const isOperable =
    controlRoles.has(row.role) || (row.flags & Flag.clickable) !== 0 || (isMarked && row.role === 'generic');
  if (row.name !== '' || !isOperable || /\t[pz]/.test(row.extra) || row.role === 'listbox') return false;
  return row.flags & (Flag.editable | Flag.nativeChoice)
    ? true
    : table.inside(opening).every(({ name }) => name === '');
}

/** A label speaks through its control; where styles hide the control, the label stands in for it. */
export function readLabel(row: Row, label: HTMLLabelElement): number {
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
