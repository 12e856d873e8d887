// What an audit needs beyond the last walk's rows: see src/model/audit_facts.hpp. It leaves the tree as it is.
import { reactsToClicks } from './clickables';
import {
  attribute,
  boxesOf,
  flatChildren,
  flatParent,
  focusedElement,
  isElement,
  isHidden,
  isTag,
  keyword,
  ancestry,
  nodeType,
  referenced,
  shadowOf,
  styleOf,
  tagOf,
} from './dom';
import { Has, kindOfAttributes } from './markup';
import { labelledBy, labelsOf, tidy } from './names';
import { Paths } from './paths';
import { nodeOf, seenId, ariaElements } from './registry';
import { controlRoles, namedByContent, roleOf } from './roles';
import { faultsOf } from './validity';
import { isSecret } from './values';

type Box = [x: number, y: number, width: number, height: number];
type AuditFact = [id: number, kind: string, text: string, selector?: string, box?: Box];

const focusable =
  'a[href],area[href],button,input,select,textarea,summary,iframe,audio[controls],video[controls],[tabindex],' +
  '[contenteditable]:not([contenteditable=false])';
const minTargetSide = 24;
const browserFontSize = '13.3333px';

const boxOf = ({ x, y, width, height }: DOMRect): Box => [x, y, width, height];
const isInline = (element: Element): boolean => /^(inline|contents|ruby)/.test(styleOf(element).display);
const isControl = (element: Element): boolean => controlRoles.has(roleOf(element, tagOf(element), true));

function isTabStop(element: Element): boolean {
  if ((element as HTMLElement).tabIndex < 0 || element.matches(':disabled')) return false;
  const isInert = ancestry(element).some((at) => attribute(at, 'inert') !== null);
  return !isInert && element.checkVisibility({ visibilityProperty: true });
}

/** Without what is there only for screen readers, and without icons that a font draws from words. */
function visibleText(element: Element, except: Element): string {
  const style = styleOf(element);
  const { width, height } = element.getBoundingClientRect();
  const isClipped =
    style.display !== 'contents' && (width <= 1 || height <= 1 || style.getPropertyValue('clip').startsWith('rect(0'));
  if (
    isClipped ||
    style.visibility !== 'visible' ||
    /icon|symbols|awesome/i.test(style.fontFamily) ||
    element.matches('[class*=material-][aria-hidden]')
  )
    return '';
  const parts = flatChildren(element).map((node) => {
    if (!isElement(node)) return nodeType(node) === 3 ? (node as Text).data : '';
    if (node === except || isTag(node, 'select') || isTag(node, 'textarea')) return ' ';
    return styleOf(node).display === 'inline' && !isTag(node, 'br')
      ? visibleText(node, except)
      : ` ${visibleText(node, except)} `;
  });
  return parts.join('');
}

function visibleLabel(element: Element, role: string): string {
  const [label] = labelsOf(element);
  if (label) return tidy(visibleText(label, element));
  if (isTag(element, 'input')) return element.matches('[type=submit],[type=button],[type=reset]') ? element.value : '';
  return namedByContent.has(role) ? tidy(visibleText(element, element)) : '';
}

/** Whether text that is no control shares the element's line. */
function isInSentence(element: Element): boolean {
  const next = (node: Node, goesOn: boolean): Node | null => (goesOn ? node.nextSibling : node.previousSibling);
  const hasWords = (node: Node): boolean =>
    isElement(node)
      ? isInline(node) && !isControl(node) && flatChildren(node).some(hasWords)
      : nodeType(node) === 3 && (node as Text).data.trim() !== '';
  const endsLine = (node: Node): boolean =>
    isElement(node) && (isTag(node, 'br') || (!isInline(node) && styleOf(node).display !== 'none'));
  for (let at: Element | null = element; at && isInline(at); at = flatParent(at)) {
    for (const goesOn of [false, true]) {
      for (let node = next(at, goesOn); node && !endsLine(node); node = next(node, goesOn))
        if (hasWords(node)) return true;
    }
  }
  return false;
}

function errorOf(element: Element): string {
  const next = element.nextElementSibling ?? element.closest('label')?.nextElementSibling;
  const isFeedback =
    next?.matches('[class*=error i],[class*=invalid i]') &&
    !next.querySelector(focusable) &&
    element.matches('input,select,textarea');
  const messages = [...referenced(element, 'aria-errormessage'), ...(next && isFeedback ? [next] : [])];
  const shown = tidy(messages.find((message) => !isHidden(message))?.textContent ?? '');
  // The browser's validation message may quote the value.
  const isRejected = element.matches(':user-invalid') && !isSecret(element);
  return shown || (isRejected ? (element as HTMLInputElement).validationMessage : '');
}

/** A link may repeat another, and the button of a combobox or a spinner does what its keys do. */
const isLeftOut = (element: Element, role: string): boolean =>
  Number(attribute(element, 'tabindex')) < 0 &&
  role !== 'link' &&
  !element.parentElement?.querySelector('[role=combobox],[role=spinbutton],[type=number]');

/** The browser makes up a name for these, which says nothing of their purpose. */
function missingName(element: Element): string | undefined {
  if (!isTag(element, 'input') || labelsOf(element).length > 0 || labelledBy(element).length > 0) return undefined;
  if (['aria-label', 'title', 'alt'].some((name) => attribute(element, name)?.trim())) return undefined;
  return element.type === 'file' ? 'field-name' : element.type === 'image' ? 'control-name' : undefined;
}

function operationFacts(id: number, element: Element, facts: AuditFact[]): void {
  const role = roleOf(element, tagOf(element), true);
  // A label stands in for a control that styles hide.
  const control = isTag(element, 'label') ? (element.control ?? element) : element;
  const takesFocus =
    control.matches(focusable) && (control === element ? !isLeftOut(element, role) : isTabStop(control));
  if (!takesFocus && !shadowOf(element)?.delegatesFocus) facts.push([id, 'unfocusable', '']);
  if (!controlRoles.has(role) && control === element && !reactsToClicks(element)) facts.push([id, 'passive', '']);
  if (attribute(element, 'aria-label')?.trim() || labelledBy(element).length > 0)
    facts.push([id, 'label', visibleLabel(element, role)]);
  const rule = missingName(element);
  if (rule) facts.push([id, rule, '']);
  if ('validity' in element || attribute(element, 'aria-errormessage')) facts.push([id, 'error', errorOf(element)]);
}

function sizeFacts(id: number, element: Element, facts: AuditFact[]): void {
  const lines = [...element.getClientRects()];
  if (lines.length > 1) for (const line of lines) facts.push([id, 'line-box', '', '', boxOf(line)]);
  if (lines.every(({ width, height }) => Math.min(width, height) >= minTargetSide)) return;
  if (isInSentence(element)) facts.push([id, 'inline', '']);
  if (!['input', 'button', 'select'].includes(tagOf(element))) return;
  const style = styleOf(element);
  const isBox = element.matches('[type=checkbox],[type=radio]');
  const isPlain = isBox
    ? Math.round(lines[0]?.height ?? 0) <= 14
    : style.fontSize === browserFontSize && (lines[0]?.height ?? 0) >= 16;
  if (isPlain && style.appearance !== 'none') facts.push([id, 'default-size', '']);
}

/** The row of an element that has none: its only text, or else what is around it. */
function nearestId(element: Element): number {
  const [only, ...more] = flatChildren(element);
  const inner = only && more.length === 0 && !isElement(only) ? seenId(only) : undefined;
  return inner ?? ancestry(element).map(seenId).find(Boolean) ?? 1;
}

/** Its handler passes the focus on, as the guards around a dialog do. */
const isFocusGuard = (element: Element): boolean =>
  element.childElementCount === 0 && element.matches('div,span') && element.textContent.trim() === '';

function stopsIn(root: Element): Element[] {
  const inside = [root];
  for (const element of inside) for (const child of flatChildren(element)) if (isElement(child)) inside.push(child);
  return inside.filter((element) => element.matches(focusable) && isTabStop(element) && !isFocusGuard(element));
}

function markupFacts(facts: AuditFact[]): void {
  const paths = new Paths();
  const report = (element: Element, rule: string, detail: string): void => {
    const id = seenId(element);
    const box = boxesOf(element)[0] ?? element.getBoundingClientRect();
    facts.push(id ? [id, rule, detail] : [nearestId(element), rule, detail, paths.of(element), boxOf(box)]);
  };
  const popup = focusedElement()?.closest('[role=dialog],[role=alertdialog],[role=menu],[role=listbox]');
  const modal = ariaElements.find((element) => keyword(element, 'aria-modal') === 'true' && seenId(element)) ?? popup;
  for (const element of ariaElements) {
    if (keyword(element, 'aria-hidden') !== 'true') {
      const faults = faultsOf(element);
      if (faults.length > 0 && !isHidden(element)) for (const fault of faults) report(element, ...fault);
    } else if (!modal || ancestry(element).includes(modal)) {
      // Behind a dialog, a script holds the focus back.
      for (const stop of stopsIn(element)) report(stop, 'hidden-focusable', `<${tagOf(stop)}> is under aria-hidden`);
    }
  }
}

/** `controls` are the ids of the rows that can be operated. */
export function auditFacts(controls: number[]): AuditFact[] {
  const found: AuditFact[] = [];
  for (const id of controls) {
    const node = nodeOf(id);
    if (!node || !isElement(node)) continue;
    // Most are plain links, of which there is no more to tell.
    const isPlain = tagOf(node) === 'a' && !(kindOfAttributes(node) & Has.aria) && attribute(node, 'href') !== null;
    if (!isPlain) operationFacts(id, node, found);
    sizeFacts(id, node, found);
  }
  markupFacts(found);
  const root = document.firstElementChild;
  const language =
    isTag(root, 'html') && window === top
      ? (attribute(root, 'lang') ?? attribute(root, 'xml:lang') ?? '').trim()
      : 'any';
  if (!/^[a-z]{2,3}(-[a-z\d]{1,8})*$/i.test(language))
    found.push([
      1,
      'page-language',
      language ? `lang=${JSON.stringify(language.slice(0, 40))} is no language tag` : '',
    ]);
  return found;
}
