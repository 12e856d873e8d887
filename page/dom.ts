// The flat tree: what is rendered, through shadow roots and slots.

/* eslint-disable @typescript-eslint/unbound-method -- each is applied to its receiver with call(). */

// A form's fields hide its members (<input name="parentNode">) in every world, so these come from the prototypes.
function getter<Owner, Name extends keyof Owner>(prototype: Owner, name: Name): (this: Node) => Owner[Name] {
  return Object.getOwnPropertyDescriptor(prototype, name)?.get as (this: Node) => Owner[Name];
}
const getFirstChild = getter(Node.prototype, 'firstChild');
const getNextSibling = getter(Node.prototype, 'nextSibling');
const getParent = getter(Node.prototype, 'parentNode');
const getType = getter(Node.prototype, 'nodeType');
const getTag = getter(Element.prototype, 'localName');
const getShadowRoot = getter(Element.prototype, 'shadowRoot');
const { getAttribute, getAttributeNames } = Element.prototype;

export const firstChild = (node: Node): Node | null => getFirstChild.call(node);
export const nextSibling = (node: Node): Node | null => getNextSibling.call(node);
export const nodeType = (node: Node): number => getType.call(node);
export const tagOf = (element: Element): string => getTag.call(element);
export const attribute = (element: Element, name: string): string | null => getAttribute.call(element, name);
export const attributeNames = (element: Element): string[] => getAttributeNames.call(element);
export const styleOf: (element: Element, pseudo?: string) => CSSStyleDeclaration = getComputedStyle.bind(window);
export const isElement = (node: Node): node is Element => nodeType(node) === 1;

// Not `instanceof`: a node that came from another frame keeps that frame's prototypes.
export const isShadowRoot = (node: Node | null): node is ShadowRoot =>
  node !== null && nodeType(node) === 11 && 'host' in node;
export const isHtml = (element: Element): element is HTMLElement =>
  element.namespaceURI === 'http://www.w3.org/1999/xhtml';

export function isTag<Name extends keyof HTMLElementTagNameMap>(
  node: Node | null,
  name: Name,
): node is HTMLElementTagNameMap[Name] {
  return node !== null && isElement(node) && tagOf(node) === name && isHtml(node);
}

/** An attribute that holds a keyword, such as `aria-expanded`. */
export const keyword = (element: Element, name: string): string => attribute(element, name)?.trim().toLowerCase() ?? '';

/** Closed roots, by host. Only the driver can find them. */
export const closedRoots = new Map<Element, ShadowRoot>();

export function shadowOf(element: Element): ShadowRoot | null {
  return getShadowRoot.call(element) ?? (closedRoots.size > 0 ? (closedRoots.get(element) ?? null) : null);
}

export function childrenOf(node: Node): Node[] {
  const children: Node[] = [];
  for (let child = firstChild(node); child; child = nextSibling(child)) children.push(child);
  return children;
}

export function flatChildren(element: Element): Node[] {
  const assigned = isTag(element, 'slot') ? element.assignedNodes() : [];
  return assigned.length > 0 ? assigned : childrenOf(shadowOf(element) ?? element);
}

export function flatParent(node: Node): Element | null {
  const parent = getParent.call(node);
  if (isShadowRoot(parent)) return parent.host;
  if (!parent || !isElement(parent)) return null;
  const slots = shadowOf(parent)?.querySelectorAll('slot') ?? [];
  for (const slot of slots) if (slot.assignedNodes().includes(node)) return slot;
  return parent;
}

/** The element itself, then its ancestors in the flat tree. */
export function ancestry(node: Node): Element[] {
  const elements: Element[] = [];
  for (let at = isElement(node) ? node : flatParent(node); at; at = flatParent(at)) elements.push(at);
  return elements;
}

export const scopeOf = (node: Node): Document | ShadowRoot => node.getRootNode() as Document | ShadowRoot;

/** The elements that an attribute such as `aria-labelledby` lists. */
export function referenced(element: Element, name: string): Element[] {
  const ids = attribute(element, name)?.trim();
  if (!ids) return [];
  const scope = scopeOf(element);
  return ids.split(/\s+/).flatMap((id) => scope.getElementById(id) ?? []);
}

export function focusedElement(): Element | null {
  let focused = document.activeElement;
  for (let inner; focused && (inner = shadowOf(focused)?.activeElement);) focused = inner;
  return focused;
}

export function elementAt(x: number, y: number): Element | null {
  let hit = document.elementFromPoint(x, y);
  for (let root; hit && (root = shadowOf(hit));) {
    const inner = root.elementFromPoint(x, y);
    if (!inner || scopeOf(inner) !== root) break;
    hit = inner;
  }
  return hit;
}

export const isRendered = (element: Element): boolean => element.checkVisibility({ visibilityProperty: true });

export function isHidden(element: Element): boolean {
  const isSilenced = (at: Element): boolean => keyword(at, 'aria-hidden') === 'true' || styleOf(at).display === 'none';
  return styleOf(element).visibility !== 'visible' || ancestry(element).some(isSilenced);
}

/** A level line's box has no height, however thick it is drawn. */
function withStroke(element: Element, box: DOMRect): DOMRect {
  const style = isHtml(element) || box.width + box.height === 0 ? undefined : styleOf(element);
  const width = style && style.stroke !== 'none' ? parseFloat(style.strokeWidth) : 0;
  return new DOMRect(box.x - width / 2, box.y - width / 2, box.width + width, box.height + width);
}

/** The boxes that a node is drawn in: one per line, and its content's if it has none of its own. */
export function boxesOf(node: Node): DOMRect[] {
  const hasArea = (box: DOMRect): boolean => box.width > 0 && box.height > 0;
  if (isElement(node)) {
    const own = [...node.getClientRects()].map((box) => (hasArea(box) ? box : withStroke(node, box))).filter(hasArea);
    return own.length > 0 ? own : flatChildren(node).flatMap(boxesOf);
  }
  const range = new Range();
  range.selectNodeContents(node);
  return [...range.getClientRects()].filter(hasArea);
}

/** The same for the items of a list, whatever their states. */
export const kindOf = (element: Element): string => `${tagOf(element)} ${element.classList[0] ?? ''}`;
