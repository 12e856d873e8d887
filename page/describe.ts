// An element's states, value and other properties.
import { spell } from './counters';
import { attribute, isTag, keyword, referenced, styleOf } from './dom';
import { editorOf, isCodeHost, mayHaveMore } from './editors';
import { Flag } from './flags';
import { idOf } from './registry';
import { isEditingHost, isSummary, rangeRoles } from './roles';
import type { Row } from './rows';
import { isSecret, isTextField, pickedTypes, rangePosition, valueOf } from './values';

const checkableRoles = new Set(['checkbox', 'radio', 'switch', 'menuitemcheckbox', 'menuitemradio']);
const liveRoles = new Set(['alert', 'status', 'log']);
const valueRoles = new Set(['textbox', 'searchbox', 'combobox', ...rangeRoles]);
const formTags = new Set(['input', 'textarea', 'select', 'button', 'option', 'optgroup']);

function tristate(value: string, on: Flag): number {
  if (value === 'mixed') return Flag.checkable | Flag.mixed;
  return value === 'true' ? Flag.checkable | on : value === 'false' ? Flag.checkable : 0;
}

function ariaFlags(element: Element): number {
  const when = (name: string, flag: Flag): number => (keyword(element, name) === 'true' ? flag : 0);
  const unless = (name: string, off: string, flag: Flag): number =>
    ['', off].includes(keyword(element, name)) ? 0 : flag;
  const expanded = keyword(element, 'aria-expanded');
  const selected = keyword(element, 'aria-selected');
  return (
    tristate(keyword(element, 'aria-checked'), Flag.checked) |
    tristate(keyword(element, 'aria-pressed'), Flag.pressed) |
    (expanded === 'true' ? Flag.expanded : expanded === 'false' ? Flag.collapsed : 0) |
    (selected === 'true' ? Flag.selectable | Flag.selected : selected === 'false' ? Flag.selectable : 0) |
    when('aria-disabled', Flag.disabled) |
    when('aria-readonly', Flag.readonly) |
    when('aria-required', Flag.required) |
    when('aria-busy', Flag.busy) |
    when('aria-modal', Flag.modal) |
    when('aria-multiselectable', Flag.multiselectable) |
    unless('aria-invalid', 'false', Flag.invalid) |
    unless('aria-current', 'false', Flag.current) |
    unless('aria-live', 'off', Flag.live) |
    (isEditingHost(element) ? Flag.editable : 0)
  );
}

function formFlags(element: Element, aria: number): number {
  let flags = aria | (element.matches(':disabled') ? Flag.disabled : 0);
  if (element.matches(':required')) flags |= Flag.required;
  if (element.matches(':user-invalid')) flags |= Flag.invalid;
  if (isTextField(element)) {
    return flags | Flag.editable | (element.readOnly ? Flag.readonly : 0) | (isSecret(element) ? Flag.secure : 0);
  }
  if (isTag(element, 'select')) return flags | Flag.nativeChoice | (element.multiple ? Flag.multiselectable : 0);
  if (isTag(element, 'option')) return flags | Flag.nativeChoice | (element.selected ? Flag.selected : 0);
  if (isTag(element, 'button') && element.popoverTargetElement && !(flags & (Flag.expanded | Flag.collapsed))) {
    return flags | (element.popoverTargetElement.matches(':popover-open') ? Flag.expanded : Flag.collapsed);
  }
  if (!isTag(element, 'input')) return flags;
  if (element.type === 'file') return flags | Flag.fileInput | (element.multiple ? Flag.multiselectable : 0);
  if (element.type !== 'checkbox' && element.type !== 'radio') return flags;
  const state = element.type === 'checkbox' && element.indeterminate ? Flag.mixed : element.checked ? Flag.checked : 0;
  return (flags & ~(Flag.checked | Flag.mixed)) | Flag.checkable | state;
}

function flagsOf(element: Element, tag: string, role: string, hasSemantics: boolean): number {
  let flags = hasSemantics ? ariaFlags(element) : 0;
  if (formTags.has(tag)) flags = formFlags(element, flags);
  if (checkableRoles.has(role)) flags |= Flag.checkable;
  if (role === 'option' || role === 'tab') flags |= Flag.selectable;
  if (liveRoles.has(role)) flags |= Flag.live;
  if (tag === 'dialog' && element.matches(':modal')) flags |= Flag.modal;
  if (tag === 'summary' && isSummary(element)) {
    flags &= ~(Flag.expanded | Flag.collapsed);
    flags |= (element.parentElement as HTMLDetailsElement).open ? Flag.expanded : Flag.collapsed;
  }
  return flags;
}

function levelOf(element: Element, tag: string, role: string, hasSemantics: boolean): string {
  const given = hasSemantics ? Math.trunc(Number(attribute(element, 'aria-level'))) : 0;
  if (given > 0) return String(Math.min(given, 255));
  if (role !== 'heading') return '';
  return /^h[1-6]$/.test(tag) ? tag.charAt(1) : '2';
}

// The walk meets a list's items in order, so each is numbered from the one before.
let numbers = new WeakMap<Element, number>();
export const forgetNumbers = (): void => void (numbers = new WeakMap());

function numberOf(item: HTMLLIElement): string {
  const list = item.parentElement;
  if (!isTag(list, 'ol')) return '';
  const { display, listStyleType } = styleOf(item);
  if (display !== 'list-item' || listStyleType === 'none') return '';
  const first = list.reversed && attribute(list, 'start') === null ? list.childElementCount : list.start;
  const previous = numbers.get(list);
  const next = previous === undefined ? first : previous + (list.reversed ? -1 : 1);
  const number = attribute(item, 'value') === null ? next : item.value;
  numbers.set(list, number);
  return spell(number, listStyleType);
}

function describeEditor(row: Row, field: Element): void {
  const editor = editorOf(field);
  if (!editor && !(row.flags & Flag.editable && !isTextField(field) && isCodeHost(field))) return;
  row.flags |= Flag.editable;
  row.set('k', editor?.isTerminal ? 'terminal' : 'code');
  if (editor ? mayHaveMore(editor) : field.querySelector('.cm-gap'))
    row.note = 'partial: only the lines near the view; `get REF value` for more';
}

/** Fills in everything but the name. The row's role must be set. */
export function describe(row: Row, element: Element, tag: string, hasSemantics: boolean): void {
  const role = row.role;
  row.flags |= flagsOf(element, tag, role, hasSemantics);
  if (hasSemantics || role === 'heading') row.set('l', levelOf(element, tag, role, hasSemantics));
  if (tag !== role && tag !== 'a' && tag !== 'div') row.set('t', tag);
  if (tag === 'td' || tag === 'th') {
    const { rowSpan, colSpan } = element as HTMLTableCellElement;
    if (rowSpan > 1 || colSpan > 1) row.set('s', `${rowSpan}x${colSpan}`);
  }
  const order = role === 'columnheader' && hasSemantics ? keyword(element, 'aria-sort') : '';
  if (order === 'ascending' || order === 'descending') row.set('h', `sorted ${order}`);
  if (role === 'listitem' && isTag(element, 'li')) row.set('n', numberOf(element));
  if (hasSemantics) {
    const controlled = referenced(element, 'aria-controls')[0] ?? referenced(element, 'aria-owns')[0];
    if (controlled) row.set('c', String(idOf(controlled)));
  }
  if (!valueRoles.has(role) && !(row.flags & (Flag.editable | Flag.nativeChoice | Flag.fileInput))) return;
  const value = valueOf(element, role);
  row.set('v', value);
  describeEditor(row, element);
  if (isTag(element, 'input') && (pickedTypes.has(element.type) || element.type === 'file')) {
    if (element.type !== 'range') row.set('f', element.type);
  } else if (rangeRoles.has(role) && !isTextField(element)) {
    row.set('n', rangePosition(element, role));
  }
  const placeholder = attribute(element, 'placeholder') ?? attribute(element, 'aria-placeholder') ?? '';
  if (placeholder.trim() !== row.name) row.set('p', placeholder);
}
