// CSS counters, which no API reports: https://www.w3.org/TR/css-lists-3/#auto-numbering
import { flatChildren, isElement, isTag, tagOf } from './dom';

export type Pseudo = '::before' | '::after';

interface Counter {
  name: string;
  value: number;
  depth: number;
}

type Values = { name: string; value: number }[];

let table: Map<Element, Partial<Record<Pseudo, Values>>> | undefined;

export function forgetCounters(): void {
  table = undefined;
}

function changes(declaration: string, fallback: number): Values {
  if (declaration === 'none') return [];
  return [...declaration.matchAll(/([^\s\d-]\S*|-[^\s\d]\S*)(?:\s+(-?\d+))?/g)].map(([, name, value]) => ({
    name: name ?? '',
    value: value === undefined ? fallback : Number(value),
  }));
}

function tabulate(): NonNullable<typeof table> {
  const found: NonNullable<typeof table> = new Map();
  let counters: Counter[] = [];
  const reset = (name: string, value: number, depth: number): Counter => {
    counters = counters.filter((counter) => counter.name !== name || counter.depth !== depth);
    const counter = { name, value, depth };
    counters.push(counter);
    return counter;
  };
  const innermost = (name: string, depth: number): Counter =>
    counters.findLast((counter) => counter.name === name) ?? reset(name, 0, depth);
  const apply = (style: CSSStyleDeclaration, depth: number): void => {
    for (const { name, value } of changes(style.counterReset, 0)) reset(name, value, depth);
    for (const { name, value } of changes(style.counterIncrement, 1)) innermost(name, depth).value += value;
    for (const { name, value } of changes(style.counterSet, 0)) innermost(name, depth).value = value;
  };
  const visitPseudo = (element: Element, pseudo: Pseudo, depth: number): void => {
    const style = getComputedStyle(element, pseudo);
    if (style.content === 'none' || style.display === 'none') return;
    apply(style, depth);
    found.set(element, { ...found.get(element), [pseudo]: counters.map((counter) => ({ ...counter })) });
  };
  const visit = (element: Element, depth: number): void => {
    const style = getComputedStyle(element);
    if (style.display === 'none') return;
    if (isTag(element, 'ol')) reset('list-item', element.start - 1, depth);
    else if (tagOf(element) === 'ul') reset('list-item', 0, depth);
    if (style.display === 'list-item') innermost('list-item', depth).value++;
    apply(style, depth);
    visitPseudo(element, '::before', depth + 1);
    for (const child of flatChildren(element)) if (isElement(child)) visit(child, depth + 1);
    visitPseudo(element, '::after', depth + 1);
    counters = counters.filter((counter) => counter.depth <= depth);
  };
  visit(document.documentElement, 0);
  return found;
}

function roman(value: number): string {
  const digits = ['', 'a', 'aa', 'aaa', 'ab', 'b', 'ba', 'baa', 'baaa', 'ac'];
  const place = (digit: string, power: number): string =>
    (digits[Number(digit)] ?? '').replace(/./g, (letter) => 'ivxlcdm'.charAt(2 * power + 'abc'.indexOf(letter)));
  return String(value).replace(/./g, (digit, at: number, all: string) => place(digit, all.length - 1 - at));
}

function alphabetic(value: number): string {
  return value <= 0 ? '' : alphabetic(Math.floor((value - 1) / 26)) + String.fromCharCode(97 + ((value - 1) % 26));
}

export function spell(value: number, style: string): string {
  if (style === 'none') return '';
  if (style === 'disc') return '•';
  if (style === 'decimal-leading-zero') return String(value).padStart(2, '0');
  let text = String(value);
  if (value > 0 && value < 4000 && style.endsWith('roman')) text = roman(value);
  if (value > 0 && /alpha$|latin$/.test(style)) text = alphabetic(value);
  return style.startsWith('upper') ? text.toUpperCase() : text;
}

/** With a separator, all nested counters of that name; without, the innermost. */
export function counterText(element: Element, pseudo: Pseudo, name: string, style: string, separator?: string): string {
  table ??= tabulate();
  const values = (table.get(element)?.[pseudo] ?? []).filter((counter) => counter.name === name);
  const spelt = values.length > 0 ? values.map(({ value }) => spell(value, style)) : [spell(0, style)];
  return separator === undefined ? (spelt.at(-1) ?? '') : spelt.join(separator);
}
