// What Chrome's protocol would list, as far as a script can find it: click handlers, and hosts of closed shadow roots.

const maxSuspects = 200;
const examined = new WeakSet<Element>();

export interface Findings {
  listening: Element[];
  closedHosts: Element[];
}

/** A box that is much larger than what seems to be in it. */
function holdsUnseen(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  if (width === 0 || height === 0) return false;
  examined.add(element);
  const range = new Range();
  range.selectNodeContents(element);
  return height > 1.9 * range.getBoundingClientRect().height && height > 8;
}

function isSuspect(element: Element): boolean {
  if (examined.has(element)) return false;
  const tag = element.localName;
  if (tag === 'div')
    return !element.firstElementChild && holdsUnseen(element) && !(element as HTMLElement).isContentEditable;
  const isCustom = typeof tag === 'string' && tag.includes('-') && element.matches(':defined');
  if (isCustom) examined.add(element);
  return isCustom;
}

// A child that is left out of the page has no style; in older browsers it only has no box.
function isLeftOut(child: Element, parent: Element): boolean {
  if (getComputedStyle(child).display === '') return getComputedStyle(parent).display !== '';
  return parent.checkVisibility() && !child.checkVisibility();
}

// A host leaves out a child that fits none of its slots.
function hostsAmong(suspects: Element[]): Element[] {
  const probes = suspects.map((suspect) => {
    const probe = document.createElement('template');
    probe.slot = 'handrail';
    probe.style.setProperty('display', 'inline', 'important');
    return suspect.appendChild(probe);
  });
  const hosts = suspects.filter((suspect, at) => isLeftOut(probes[at] as Element, suspect));
  for (const probe of probes) probe.remove();
  return hosts;
}

/** Each host is named only once. `closedRoots` are those that have been opened since. */
export function survey(closedRoots: ShadowRoot[]): Findings {
  const listening: Element[] = [];
  const suspects: Element[] = [];
  const scopes: (Document | ShadowRoot)[] = [document, ...closedRoots];
  for (const scope of scopes) {
    const all = scope.querySelectorAll<HTMLElement>('*');
    for (let at = 0, count = all.length; at < count; at++) {
      const element = all[at] as HTMLElement;
      // React and Preact set the first of these on whatever has a handler.
      if (element.onclick ?? element.onmousedown ?? element.onpointerdown) listening.push(element);
      if (element.shadowRoot) scopes.push(element.shadowRoot);
      else if (suspects.length < maxSuspects && isSuspect(element)) suspects.push(element);
    }
  }
  return { listening, closedHosts: hostsAmong(suspects) };
}
