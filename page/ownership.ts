// aria-owns, which moves elements to another parent.
import { flatParent, referenced } from './dom';
import { isHidden } from './names';

export class Ownership {
  readonly ownerOf = new Map<Element, Element>();
  readonly ownedBy = new Map<Element, Element[]>();

  add(scope: Document | ShadowRoot): void {
    for (const owner of scope.querySelectorAll('[aria-owns]')) {
      // A field has no children to show, and a hidden owner would take what it owns with it.
      if (owner.matches('input,textarea,img,[role=textbox],[contenteditable]') || isHidden(owner)) continue;
      for (const owned of referenced(owner, 'aria-owns')) {
        if (this.ownerOf.has(owned) || this.encloses(owned, owner) || isHidden(owned)) continue;
        this.ownerOf.set(owned, owner);
        this.ownedBy.set(owner, [...(this.ownedBy.get(owner) ?? []), owned]);
      }
    }
  }

  private encloses(outer: Element, inner: Element): boolean {
    for (let at: Element | null = inner; at; at = this.ownerOf.get(at) ?? flatParent(at)) if (at === outer) return true;
    return false;
  }
}
