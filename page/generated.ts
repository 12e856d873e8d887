// Text that CSS adds or changes.
import { counterText, forgetCounters, type Pseudo } from './counters';
import { attribute, isElement, ancestry, styleOf, tagOf } from './dom';
import { findGeneratedHosts } from './stylesheets';

let hosts: Set<Element> | null = null;

/** Starts a walk. Returns the addresses of style sheets that would make the next one faster. */
export function refreshGenerated(stylesHold: boolean): string[] {
  forgetCounters();
  if (stylesHold && hosts) return [];
  const found = findGeneratedHosts();
  hosts = found.elements;
  return found.missingSheets;
}

/** Holds for elements that no shadow root's styles reach. */
export const mayGenerate = (element: Element): boolean => hosts === null || hosts.has(element);

function continuesWord(node: Node): boolean {
  const isInline = (at: Node): boolean => !isElement(at) || styleOf(at).display === 'inline';
  for (let at: Node | null = node; at && isInline(at); at = at.parentNode) {
    const before = at.previousSibling;
    if (before) return isInline(before) && /[\p{L}\p{N}]$/u.test(before.textContent ?? '');
  }
  return false;
}

// The languages with their own casing rules.
const casingLanguage = (node: Node): string | undefined =>
  ['tr', 'az', 'lt', 'el'].find((language) =>
    (isElement(node) ? node : node.parentElement)?.matches(`:lang(${language})`),
  );

export function transformed(text: string, transform: string, source: Node): string {
  switch (transform) {
    case 'uppercase':
      return text.toLocaleUpperCase(casingLanguage(source) ?? 'en');
    case 'lowercase':
      return text.toLocaleLowerCase(casingLanguage(source) ?? 'en');
    case 'capitalize':
      return text.replace(/(?<![\p{L}\p{M}\p{N}'’_])\p{Ll}/gu, (letter, at: number) =>
        at === 0 && continuesWord(source) ? letter : letter.toUpperCase(),
      );
    default:
      return text;
  }
}

function unquote(literal: string): string {
  return literal
    .slice(1, -1)
    .replace(/\\(?:([\da-f]{1,6})\s?|([^]))/gi, (_, hex?: string, other?: string) =>
      hex === undefined ? (other ?? '') : String.fromCodePoint(parseInt(hex, 16)),
    );
}

const stringPattern = String.raw`"(?:[^"\\]|\\[^])*"`;
const tokenPattern = new RegExp(String.raw`${stringPattern}|[\w-]+\((?:${stringPattern}|[^)])*\)|[\w-]+|/`, 'g');
const argumentPattern = new RegExp(String.raw`${stringPattern}|[^\s,]+`, 'g');

function quotationMark(element: Element, style: CSSStyleDeclaration, opens: boolean): string {
  const marks =
    style.quotes === 'auto'
      ? ['“', '”', '‘', '’']
      : (style.quotes.match(new RegExp(stringPattern, 'g')) ?? []).map(unquote);
  const depth = ancestry(element)
    .slice(1)
    .filter((ancestor) => tagOf(ancestor) === 'q').length;
  return marks[Math.min(2 * depth, marks.length - 2) + (opens ? 0 : 1)] ?? '';
}

function tokenText(token: string, element: Element, pseudo: Pseudo, style: CSSStyleDeclaration): string {
  if (token.startsWith('"')) return unquote(token);
  if (token === 'open-quote' || token === 'close-quote') return quotationMark(element, style, token === 'open-quote');
  const open = token.indexOf('(');
  const [name = '', second = '', third = ''] = token.slice(open + 1, -1).match(argumentPattern) ?? [];
  switch (token.slice(0, open)) {
    case 'attr':
      return attribute(element, name) ?? '';
    case 'counter':
      return counterText(element, pseudo, name, second);
    case 'counters':
      return counterText(element, pseudo, name, third, unquote(second));
    default:
      return '';
  }
}

/** A pseudo-element's text, with spaces around it where it stands apart from its neighbours. */
export function generatedText(element: Element, pseudo: Pseudo): string {
  const style = getComputedStyle(element, pseudo);
  const content = style.content;
  if (content === 'none' || content === 'normal' || content === '""' || content === '') return '';
  const display = style.display;
  if (display === 'none' || style.visibility !== 'visible') return '';
  const tokens: string[] = content.match(tokenPattern) ?? [];
  // After a slash comes the text for those who cannot see the content.
  const slash = tokens.indexOf('/');
  const text = tokens.slice(slash + 1).reduce((all, token) => all + tokenText(token, element, pseudo, style), '');
  if (slash >= 0) return text && ` ${text} `;
  const shown = transformed(text, style.textTransform, element);
  return display === 'inline' ? shown : ` ${shown} `;
}
