// aria-owns, which moves elements to another parent. The maps hold for one walk.
import { flatParent, isHidden, referenced } from './dom';

export const ownerOf = new Map<Element, Element>();
export const ownedBy = new Map<Element, Element[]>();

function encloses(outer: Element, inner: Element): boolean {
  for (let at: Element | null = inner; at; at = ownerOf.get(at) ?? flatParent(at)) if (at === outer) return true;
  return false;
}

/** The document comes first, and starts afresh. */
export function readOwnership(scope: Document | ShadowRoot): void {
  if (scope === document) {
    ownerOf.clear();
    ownedBy.clear();
  }
  for (const owner of scope.querySelectorAll('[aria-owns]')) {
    // A field has no children to show, and a hidden owner would take what it owns with it.
    if (owner.matches('input,textarea,img,[role=textbox],[contenteditable]') || isHidden(owner)) continue;
    for (const owned of referenced(owner, 'aria-owns')) {
      if (ownerOf.has(owned) || encloses(owned, owner) || isHidden(owned)) continue;
      // One that lies deeper in its owner stays there, in the scroller that is often between them.
      if (owner.contains(owned) && owned.parentElement !== owner && owned.matches('[role=rowgroup]')) continue;
      ownerOf.set(owned, owner);
      ownedBy.set(owner, [...(ownedBy.get(owner) ?? []), owned]);
    }
  }
}

/** Makes `children` the last ones of `owner`, in that order. `dropped` leave their places, whether or not among them. */
export function adopt(owner: Element, children: Element[], dropped: Element[] = []): void {
  for (const child of [...dropped, ...children]) ownerOf.set(child, owner);
  ownedBy.set(owner, [...new Set([...children, ...(ownedBy.get(owner) ?? [])])]);
}

export const hasGivenAway = (element: Element): boolean => ownerOf.has(element.firstElementChild as Element);
