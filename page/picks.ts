// Targets that only the DOM can resolve: selectors, test ids and points.
import type { Point } from './aim';
import { boundsOf } from './boxes';
import { ancestry, elementAt, isHtml, isRendered, isTag, styleOf, tagOf } from './dom';
import { editorOf } from './editors';
import { pinned, seenId } from './registry';
import { controlRoles, roleOf } from './roles';
import { allMatches } from './source';

export interface Pick {
  selector?: string;
  /** Only the selector's first match is wanted. */
  isFirst?: boolean;
  id?: string;
  point?: Point;
  /** The point is in a screenshot's pixels, not yet in those of a document. */
  isPictured?: boolean;
}

/** As many as an error lists. Their refs need rows in later walks too. */
const maxPinned = 5;

/** The picked elements and their ancestors, which the walk must not skip. */
export const sought = new Set<Element>();
export const picked = new Set<Element>();

function pointOf({ point, isPictured }: Pick): Point | undefined {
  const scale = isPictured ? devicePixelRatio : 1;
  return point && { x: Math.round(point.x / scale), y: Math.round(point.y / scale) };
}

/** The control at a point, or else the innermost element there. */
function hitAt({ x, y }: Point): Element[] {
  const hit = elementAt(x, y);
  if (!hit) return [];
  const isControl = (element: Element): boolean => controlRoles.has(roleOf(element, tagOf(element), true));
  const control = ancestry(hit).find(isControl);
  const block = ancestry(hit).find((element) => !isHtml(element) || styleOf(element).display !== 'inline');
  if (!control && block && block !== document.body && block !== document.documentElement) pinned.add(block);
  return [control ?? hit];
}

function matchesOf({ selector, isFirst, id }: Pick): { elements: Element[]; exists: boolean } {
  const withValue = (name: string): Element[] => allMatches(`[${name}="${CSS.escape(id ?? '')}"]`);
  const byTestId = id === undefined ? [] : withValue('data-testid');
  const all = selector !== undefined ? allMatches(selector) : byTestId.length > 0 ? byTestId : withValue('id');
  // A styled field may be hidden, and have its label stand in for it.
  const shown = all.flatMap((match) => {
    if (isRendered(match) || match.matches('option,area') || styleOf(match).display === 'contents') return [match];
    return isTag(match, 'input') ? [...(match.labels ?? [])].filter(isRendered).slice(0, 1) : [];
  });
  if (isFirst) shown.splice(1);
  for (const match of shown) picked.add(match);
  for (const match of shown.slice(0, maxPinned)) pinned.add(match);
  return { elements: shown, exists: all.length > 0 };
}

/** Call it before the walk, and what it returns after. */
export function beginPicks(picks: (Pick | null)[]): () => object[] {
  sought.clear();
  picked.clear();
  const found = picks.map((pick) => {
    const point = pick && pointOf(pick);
    return { point, ...(pick && !point ? matchesOf(pick) : { elements: point ? hitAt(point) : [], exists: false }) };
  });
  for (const element of pinned) for (const outer of ancestry(element)) sought.add(outer);
  return () =>
    found.map(({ point, elements, exists }) => {
      const [hit] = elements;
      if (!point || !hit) return { ids: elements.flatMap((element) => rowFor(element) ?? []), exists };
      if (!isTag(hit, 'iframe'))
        return { ids: [rowFor(hit) ?? ancestry(hit).map(seenId).find(Boolean) ?? 1], ...point };
      const box = boundsOf(hit);
      const scale = hit.offsetWidth > 0 ? hit.getBoundingClientRect().width / hit.offsetWidth : 1;
      const inner = { x: Math.round((point.x - box.x) / scale), y: Math.round((point.y - box.y) / scale) };
      return { ids: [seenId(hit) ?? 1], ...point, inner };
    });
}

/** An editor's box, or anything in it, stands for its field. */
function rowFor(element: Element): number | undefined {
  const fields = element.closest('.monaco-editor,.CodeMirror,.ace_editor')?.querySelectorAll('textarea,[role=textbox]');
  const isControl = controlRoles.has(roleOf(element, tagOf(element), true));
  return seenId((isControl ? undefined : [...(fields ?? [])].find(editorOf)) ?? element);
}
