// What a CSS selector names, shown or not, and markup as text.
import { attribute, closedRoots, isTag, shadowOf } from './dom';
import { isSecret, isTextField, secretMask, type TextField } from './values';

export function isValidSelector(selector: string): boolean {
  try {
    new DocumentFragment().querySelector(selector);
    return true;
  } catch {
    return false;
  }
}

/** The document, then the shadow roots in it. */
function* scopes(): Generator<Document | ShadowRoot> {
  const pending = new Set<Document | ShadowRoot>([document, ...closedRoots.values()]);
  for (const scope of pending) {
    yield scope;
    for (const element of scope.querySelectorAll('*')) pending.add(shadowOf(element) ?? scope);
  }
}

export function firstMatch(selector: string): Element | null {
  for (const scope of scopes()) {
    const match = scope.querySelector(selector);
    if (match) return match;
  }
  return null;
}

export const allMatches = (selector: string): Element[] =>
  [...scopes()].flatMap((scope) => [...scope.querySelectorAll(selector)]);

const fieldsIn = (root: Element): Element[] => [root, ...root.querySelectorAll('input,textarea')];

/** Frameworks copy what is typed into the markup. */
function leaksSecret(field: Element): boolean {
  return isSecret(field) && (isTag(field, 'textarea') || (attribute(field, 'value') ?? '') !== '');
}

export function markupOf(node: Node): string {
  const root = node === document ? document.firstElementChild : (node as Element);
  if (!root) return '';
  const doctype = node === document && document.doctype ? new XMLSerializer().serializeToString(document.doctype) : '';
  const leaks = fieldsIn(root).map(leaksSecret);
  if (!leaks.includes(true)) return doctype + root.outerHTML;
  // In a document without a window, a copy loads nothing and runs nothing.
  const copy = document.implementation.createHTMLDocument().importNode(root, true);
  for (const field of fieldsIn(copy).filter((_, at) => leaks[at])) (field as TextField).defaultValue = secretMask;
  return doctype + copy.outerHTML;
}

/** Passwords that the browser takes for plain text, so that the driver can keep them out of the browser's own tree. */
export function revealedSecrets(): string[] {
  const fields = [...scopes()].flatMap((scope) => [...scope.querySelectorAll('input:not([type=password i]),textarea')]);
  return fields.flatMap((field) => (isTextField(field) && field.value !== '' && isSecret(field) ? [field.value] : []));
}
