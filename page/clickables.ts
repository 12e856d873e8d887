// Elements that take clicks although their role does not say so.
import { ancestry, attribute, boxesOf, kindOf, styleOf, tagOf } from './dom';
import { Flag } from './flags';
import { isSwitch, labelBeside } from './hints';
import { hasGivenAway } from './ownership';
import { listening } from './registry';
import { controlRoles, roleOf } from './roles';
import type { Row } from './rows';
import type { Opening, Table } from './table';

export const enum Hint {
  none,
  /** Only a cursor that invites a click or a drag: a listener further up decides what a click does. */
  cursor,
  /** Only a listener or a place in the tab order, which may as well serve the things inside it. */
  listener,
  both,
}

const maxListenerRows = 12;
const maxDelegatingRows = 200;

const isControl = (row: Row): boolean => controlRoles.has(row.role) || (row.flags & Flag.clickable) !== 0;

export function reactsByAttribute(element: Element): boolean {
  const inTabOrder = Number(attribute(element, 'tabindex') ?? -1) >= 0;
  return inTabOrder || attribute(element, 'onclick') !== null || attribute(element, 'draggable') === 'true';
}

export const reactsToClicks = (element: Element): boolean =>
  listening.has(element) || attribute(element, 'onclick') !== null || styleOf(element).cursor === 'pointer';

function holdsLikeItems(element: Element, hint: Hint): boolean {
  const items = [...element.querySelectorAll(':scope>*')];
  return items.length > 1 && new Set(items.map(hint === Hint.cursor ? tagOf : kindOf)).size === 1;
}

/** One of a list takes a click as a whole, however its parts look. */
const isRow = ({ role }: Row, element: Element): boolean =>
  role === 'row' ||
  role === 'listitem' ||
  [element.previousElementSibling, element.nextElementSibling].some(
    (other) =>
      other !== null &&
      kindOf(other) === kindOf(element) &&
      (element.classList.length > 0 || other.childElementCount === element.childElementCount) &&
      reactsToClicks(other),
  );

/** Each item of what listens for them all gets one ref: its own if it has several texts, or else its text's. */
function markItems(holder: Element, inside: Row[], content: Row[]): void {
  const texts = new Set(content);
  inside.forEach((item, at) => {
    const parts = item.node.parentNode === holder ? inside.slice(at + 1, at + 1 + item.size) : [];
    const own = parts.filter((part) => texts.has(part));
    if (own.length < 2 || holdsLists(item.node as Element)) return;
    item.flags |= Flag.clickable;
    for (const part of own) texts.delete(part);
  });
  for (const text of texts) text.flags |= Flag.delegating;
}

const holdsLists = (item: Element): boolean => item.querySelector('li,tr,[role=option],[role=listitem]') !== null;

/** The icon of a button that has nothing else is no second thing to click. */
function isAllOfControl(element: Element): boolean {
  for (const part of ancestry(element)) {
    if (part !== element && controlRoles.has(roleOf(part, tagOf(part), true))) return part.textContent.trim() === '';
    if (part.previousElementSibling ?? part.nextElementSibling) break;
  }
  return false;
}

/** Decides once the element's content is known. */
export function settleClickable(
  table: Table,
  opening: Opening,
  element: Element,
  hint: Hint,
  isInControl: boolean,
): void {
  const { row } = opening;
  const size = table.sizeOf(opening);
  if (size > maxDelegatingRows || row.flags & Flag.scrollable) return;
  const inside = table.inside(opening);
  const content: Row[] = [];
  let controls = 0;
  for (let at = 0; at < inside.length; at++) {
    const inner = inside[at] as Row;
    if (isControl(inner)) {
      controls++;
      at += inner.size;
    } else if (inner.name && !(inner.flags & Flag.labelText)) {
      content.push(inner);
    }
  }
  const saysMore = content.some(({ name }) => /[\p{L}\p{N}]/u.test(name));
  if (controls > 0 && (!saysMore || hint === Hint.listener)) return;
  if (content.length > 1 && !isRow(row, element) && holdsLikeItems(element, hint)) {
    markItems(element, inside, content);
    if (hint === Hint.listener) return;
  }
  if (hint === Hint.listener && (size > maxListenerRows || row.role === 'tabpanel')) return;
  if (content.length === 0 && !row.name) {
    const isSpacer =
      hint === Hint.listener && !listening.has(element) && element.matches('[role=none],[role=presentation]');
    // The header has the same handle, once for all rows.
    const repeatsHandle =
      element.matches('[role=row]:has(>[role=gridcell]) > :not([role])') &&
      /resiz/.test(`${styleOf(element).cursor} ${attribute(element, 'class') ?? ''}`);
    if (
      isSpacer ||
      repeatsHandle ||
      (size === 0 && (boxesOf(element).length === 0 || hasGivenAway(element))) ||
      (isInControl && isAllOfControl(element))
    )
      return;
    if (row.role === 'generic' && isSwitch(element)) row.name = labelBeside(element);
  }
  row.flags |= Flag.clickable;
  const text = row.role === 'generic' && !row.name ? table.soleText(opening) : null;
  if (text === null) return;
  row.name = text;
  table.empty(opening);
}
