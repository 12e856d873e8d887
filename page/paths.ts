// CSS selectors that say where an element is, for the people who must find it in their source.
import { attribute, isElement, isShadowRoot, scopeOf, tagOf } from './dom';

/** Holds for as long as the document does not change. */
export class Paths {
  private readonly paths = new Map<Element, string>();
  private readonly steps = new Map<Element, string>();
  private readonly idCounts = new Map<Node, Map<string, number>>();

  /** `>>>` enters a shadow root. */
  of(node: Node): string {
    const element = isElement(node) ? node : (node.parentElement ?? document.documentElement);
    let path = this.paths.get(element);
    if (path === undefined) this.paths.set(element, (path = this.make(element)));
    return path;
  }

  private make(element: Element): string {
    const scope = scopeOf(element);
    const id = attribute(element, 'id');
    const parent = element.parentElement;
    const isUnique = id && this.idsIn(scope).get(id) === 1;
    if (!isUnique && parent && element !== document.body) return `${this.of(parent)} > ${this.stepTo(element)}`;
    const own = isUnique ? `#${CSS.escape(id)}` : this.stepTo(element);
    return isShadowRoot(scope) ? `${this.of(scope.host)} >>> ${own}` : own;
  }

  private idsIn(scope: Document | ShadowRoot): Map<string, number> {
    let counts = this.idCounts.get(scope);
    if (counts) return counts;
    this.idCounts.set(scope, (counts = new Map<string, number>()));
    for (const each of scope.querySelectorAll('[id]')) {
      const id = attribute(each, 'id') ?? '';
      counts.set(id, (counts.get(id) ?? 0) + 1);
    }
    return counts;
  }

  /** Siblings are numbered together, so that a long list is counted once. */
  private stepTo(element: Element): string {
    if (!this.steps.has(element)) {
      const byTag = new Map<string, Element[]>();
      let first = element;
      while (first.previousElementSibling) first = first.previousElementSibling;
      for (let at: Element | null = first; at; at = at.nextElementSibling) {
        const alike = byTag.get(tagOf(at)) ?? [];
        if (alike.push(at) === 1) byTag.set(tagOf(at), alike);
      }
      for (const [tag, alike] of byTag) {
        alike.forEach((each, at) =>
          this.steps.set(each, CSS.escape(tag) + (alike.length > 1 ? `:nth-of-type(${at + 1})` : '')),
        );
      }
    }
    return this.steps.get(element) ?? '';
  }
}
