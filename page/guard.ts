// The page can change between aiming and the input's arrival. The guard looks at the first event as it comes, and
// swallows the whole gesture if it is about to reach the wrong thing. Nothing has landed then, so it can be retried.

/** 'cut': typing began in its field, and the rest was swallowed when the focus was taken away. */
export type Verdict = 'landed' | 'swallowed' | 'unseen' | 'cut';
type Judge = (event?: Event) => boolean;

const pointerEvents = [
  'pointerdown',
  'mousedown',
  'pointerup',
  'mouseup',
  'click',
  'auxclick',
  'dblclick',
  'contextmenu',
];
const keyEvents = ['keydown', 'keypress', 'beforeinput', 'keyup'];
// A guard that is never disarmed must not block a person who uses the same browser.
const lifetimeMs = 10_000;

let guard: { types: string[]; allows: Judge; goesOn?: Judge; verdict: Verdict; until: number } | undefined;

let pressed: EventTarget | undefined;
let strayed = false;

let runner = (judge: () => boolean): boolean => judge();

/** For a driver that must prepare the page's world before the walker runs in it. */
export function runGuardsIn(prepare: typeof runner): void {
  runner = prepare;
}

function inspect(event: Event): void {
  if (!guard || !event.isTrusted || !guard.types.includes(event.type) || performance.now() > guard.until) return;
  const { allows, goesOn } = guard;
  if (event.type === 'pointerdown') pressed = event.composedPath()[0];
  if (event.type === 'mousedown') strayed = pressed !== undefined && pressed !== event.composedPath()[0];
  if (guard.verdict === 'unseen') guard.verdict = runner(() => allows(event)) ? 'landed' : 'swallowed';
  if (guard.verdict === 'landed' && goesOn && event.type !== 'keyup' && !runner(() => goesOn(event)))
    guard.verdict = 'cut';
  if (guard.verdict === 'landed') return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

// Added before the page's scripts run, so that the guard's listeners come first; and again later, as document.open()
// clears them.
function listen(): void {
  for (const type of [...pointerEvents, ...keyEvents]) addEventListener(type, inspect, { capture: true });
}
listen();

// A guard that let its gesture through has no more to do, so one left behind by a navigation does no harm.
export function arm(input: 'pointer' | 'keys', allows: Judge, goesOn?: Judge): void {
  listen();
  pressed = undefined;
  strayed = false;
  const types = input === 'pointer' ? pointerEvents : keyEvents;
  guard = { types, allows, ...(goesOn && { goesOn }), verdict: 'unseen', until: performance.now() + lifetimeMs };
}

/** Between two keys: the focus may have gone to another frame, where no guard hears them. */
export function mayTypeOn(): boolean {
  if (!guard?.goesOn) return true;
  guard.until = performance.now() + lifetimeMs;
  if (guard.verdict === 'landed' && !guard.goesOn()) guard.verdict = 'cut';
  return guard.verdict !== 'cut' && guard.verdict !== 'swallowed';
}

export const isArmed = (): boolean => guard !== undefined;
export const hasLanded = (): boolean => guard?.verdict === 'landed';

/** The page took the pressed element out, if only to put it back, so the browser gave the press to another. */
export const hasStrayed = (): boolean => strayed;

export function disarm(): Verdict {
  const verdict = guard?.verdict ?? 'unseen';
  guard = undefined;
  return verdict;
}
