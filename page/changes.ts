// Tracks the page's changes between calls.
import { noteRestyle } from './looks';
import { hearNotices } from './notices';
import { markSecret } from './values';

const maxRemembered = 5000;
const maxHeard = 200;
const quietMs = 100;
const wordedAttributes = new Set(['alt', 'aria-label', 'aria-selected', 'aria-current']);

/** Nodes whose text or children changed since the last walk. null: too many to list. */
let touched: Set<Node> | null = new Set();
let changedSinceWalk = false;
let rewordedSinceWalk = false;
let lastMotion = -Infinity;
const waiters = new Set<() => void>();

function note(records: MutationRecord[]): void {
  for (const { type, target, attributeName, oldValue, removedNodes } of records) {
    changedSinceWalk = true;
    rewordedSinceWalk ||=
      type === 'characterData' ||
      wordedAttributes.has(attributeName ?? '') ||
      [...removedNodes].some(({ textContent }) => textContent);
    if (attributeName) noteRestyle(target as Element, attributeName, oldValue);
    if (type !== 'attributes') touched?.add(target);
    else if (attributeName === 'style') lastMotion = performance.now();
    else if (attributeName === 'type' && oldValue === 'password') markSecret(target as Element);
  }
  hearNotices(records.slice(-maxHeard));
  if (touched && touched.size > maxRemembered) touched = null;
  if (changedSinceWalk) for (const wake of waiters) wake();
}

const observer = new MutationObserver(note);
const observed = new WeakSet<Node>();
let shadowRoots: ShadowRoot[] = [];

/** Starts afresh: called at the end of each walk. */
export function watchFromNow(roots: ShadowRoot[]): void {
  shadowRoots = roots;
  for (const root of [document, ...roots]) {
    if (observed.has(root)) continue;
    observed.add(root);
    observer.observe(root, {
      subtree: true,
      childList: true,
      characterData: true,
      attributes: true,
      attributeOldValue: true,
    });
  }
  touched = new Set();
  changedSinceWalk = rewordedSinceWalk = false;
}

export const catchUp = (): void => note(observer.takeRecords());

export const hasMutated = (): boolean => changedSinceWalk;

/** Whether any text that the last walk read may have changed or gone. */
export function isReworded(): boolean {
  catchUp();
  return rewordedSinceWalk;
}

addEventListener('scroll', () => (lastMotion = performance.now()), { capture: true, passive: true });

/** Whether text inside `row` may have changed since the last walk. */
export function hasChanged(row: Node): boolean {
  catchUp();
  if (!touched) return true;
  for (const node of touched) if (row.contains(node)) return true;
  return false;
}

/** Whether a script or scrolling has moved anything just now. */
export const isChanging = (): boolean => performance.now() - lastMotion < quietMs;

export function untilChange(limitMs: number): Promise<boolean> {
  catchUp();
  if (changedSinceWalk) return Promise.resolve(true);
  return new Promise((resolve) => {
    const wake = (): void => {
      waiters.delete(wake);
      clearTimeout(timer);
      resolve(changedSinceWalk);
    };
    const timer = setTimeout(wake, limitMs);
    waiters.add(wake);
  });
}

/** A frame that is out of sight is never drawn, so the wait has a limit. */
export function nextFrame(): Promise<void> {
  return new Promise((resolve) => {
    requestAnimationFrame(() => resolve());
    setTimeout(resolve, 100);
  });
}

const cosmetic = /color|shadow|background|border|outline|filter|fill|stroke|decoration|offset$|^easing$|^composite$/i;

/** Running animations that move, show or hide something. */
export function liveAnimations(
  scope: Document | ShadowRoot,
): { target: Element; leftMs: number; animation: Animation }[] {
  return scope.getAnimations().flatMap((animation) => {
    const { effect } = animation;
    if (animation.playState !== 'running' || !(effect instanceof KeyframeEffect) || !effect.target) return [];
    if (
      effect.pseudoElement ||
      effect.getKeyframes().every((frame) => Object.keys(frame).every((name) => cosmetic.test(name)))
    )
      return [];
    const leftMs = Number(effect.getComputedTiming().endTime) - Number(animation.currentTime);
    return [{ target: effect.target, leftMs, animation }];
  });
}

export async function untilAnimationsEnd(limitMs: number): Promise<boolean> {
  // A document does not list those of its shadow trees.
  const ending = [document, ...shadowRoots]
    .flatMap((scope) => liveAnimations(scope))
    .filter(({ leftMs }) => leftMs <= limitMs);
  if (ending.length === 0) return false;
  const timeout = new Promise((resolve) => setTimeout(resolve, limitMs));
  await Promise.race([Promise.allSettled(ending.map(({ animation }) => animation.finished)), timeout]);
  await nextFrame();
  return true;
}
