// Runs in the page's main world during one action, to track the timers that it sets and the errors that it raises: no
// other world can see them. It only decides how long to wait, so a page that tampers with it gains nothing.

/* eslint-disable @typescript-eslint/unbound-method -- the originals are put back as they were. */

import { filePickers } from './file_pickers';

const maxDelayMs = 500;
// A chain of timers this long is a loop, not an effect of the action.
const maxGeneration = 3;
const maxLongDelayMs = 10_000;
const maxErrors = 3;

const { setTimeout: realTimeout, clearTimeout: realClear, requestAnimationFrame: realFrame } = window;
const pending = new Set<number>();
const errors: string[] = [];
let generation = 0;
let wake: (() => void) | undefined;
let stopped = false;
let longTimers = 0;

function isConsequence(): boolean {
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- nothing else says that an event is being handled.
  return !stopped && (generation > 0 ? generation < maxGeneration : window.event !== undefined);
}

function settle(key: number): void {
  if (pending.delete(key) && pending.size === 0) wake?.();
}

function track(
  callback: (...values: never[]) => unknown,
  schedule: (wrapped: () => void) => number,
  sign: number,
): number {
  const own = generation + 1;
  const id = schedule(function (this: unknown, ...values: never[]) {
    generation = own;
    try {
      callback.apply(this, values);
    } finally {
      generation = 0;
      settle(sign * id);
    }
  });
  pending.add(sign * id);
  return id;
}

const hooks = {
  setTimeout(handler: TimerHandler, delay?: number, ...values: unknown[]): number {
    const schedule = (callback: TimerHandler): number => realTimeout(callback, delay, ...values);
    const counts = typeof handler === 'function' && (delay ?? 0) <= maxDelayMs && isConsequence();
    if (!counts && (delay ?? 0) > maxDelayMs && (delay ?? 0) <= maxLongDelayMs && isConsequence()) longTimers++;
    return counts ? track(handler as () => void, schedule, 1) : schedule(handler);
  },
  clearTimeout(id?: number): void {
    realClear(id);
    settle(id ?? 0);
  },
  requestAnimationFrame(callback: FrameRequestCallback): number {
    if (!isConsequence()) return realFrame(callback);
    const id = track(callback, realFrame, -1);
    // Follows the page's own callback, and still comes if that one is cancelled.
    realFrame(() => settle(-id));
    return id;
  },
};

function onError(event: Event): void {
  const { message, reason } = event as { message?: string; reason?: unknown };
  if (errors.length < maxErrors) errors[errors.length] = message ?? `Uncaught (in promise) ${String(reason)}`;
}

function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(0);
  });
}

Object.assign(window, hooks);
const holder = window as unknown as Record<string, unknown>;
const realPickers = Object.keys(filePickers).flatMap((name) => (name in window ? [[name, holder[name]] as const] : []));
if (realPickers.length > 0) Object.assign(window, filePickers);
addEventListener('error', onError);
addEventListener('unhandledrejection', onError);

export default {
  /** Resolves once the action's timers have run. Says whether some are still to come. */
  async idle(limitMs: number): Promise<boolean> {
    await nextTask();
    if (pending.size > 0) {
      await new Promise<void>((resolve) => {
        wake = resolve;
        realTimeout(resolve, limitMs);
      });
    }
    await nextTask();
    return pending.size > 0;
  },

  stop(): { errors: string[]; hasLongTimer: boolean } {
    stopped = true;
    if (window.setTimeout === hooks.setTimeout) window.setTimeout = realTimeout;
    if (window.clearTimeout === hooks.clearTimeout) window.clearTimeout = realClear;
    if (window.requestAnimationFrame === hooks.requestAnimationFrame) window.requestAnimationFrame = realFrame;
    for (const [name, picker] of realPickers) holder[name] = picker;
    removeEventListener('error', onError);
    removeEventListener('unhandledrejection', onError);
    return { errors, hasLongTimer: longTimers > 0 };
  },
};
