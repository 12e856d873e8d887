// Stays on a document's window for WebDriver, which has neither an isolated world nor events. It passes calls on to the
// walker, and answers what other drivers learn from their protocol. src/backends/webdriver/frames.cpp calls it.
import { restoreBuiltins, withBuiltins } from './builtins';
import { RequestTracker } from './request_tracker';
import { watchDrag } from './dragging';
import askEditor from './editor_models';
import { evaluate, settleScript } from './evaluate';
import { survey } from './listener_scan';
import type walkerCalls from './walker';
import type timerCalls from './timer_tracker';

const maxRounds = 3;
const timerTimeoutMs = 600;
const animationTimeoutMs = 600;
const quietMs = 80;

/** Elements travel beside the JSON, since only the driver can name them. */
class WithElements {
  constructor(
    readonly data: unknown,
    readonly elements: Element[],
  ) {}
}

const pause = (ms: number): Promise<unknown> => new Promise((resolve) => setTimeout(resolve, ms));

async function until(holds: () => boolean, limitMs: number): Promise<void> {
  for (const end = performance.now() + limitMs; !holds() && performance.now() < end;) await pause(10);
}

export default function install(makeWalker: () => typeof walkerCalls, makeTimerTracker: () => typeof timerCalls) {
  const walker = withBuiltins(makeWalker);
  walker.runGuardsIn(withBuiltins);
  let closedRoots: ShadowRoot[] = [];
  let timers: typeof timerCalls | undefined;
  let requests: RequestTracker | undefined;
  let chooser: HTMLInputElement | null = null;
  let wasRead = false;
  // A page that comes back from the cache is no longer on its way out.
  addEventListener('pageshow', () => requests && (requests.isLeaving = false));

  function loadState(): object {
    const [load] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
    const failure = /^(?:about:\w*error\?e=(\w+)|chrome-error:)/.exec(document.documentURI);
    return {
      token: (walker.select('') as { token: string }).token,
      url: failure && !failure[1] ? load?.name : location.href,
      status: load?.responseStatus,
      failure: failure && (failure[1] ?? /\bERR_\w+/.exec(document.body.innerText)?.[0] ?? 'the page did not load'),
      isLoading: document.readyState !== 'complete',
    };
  }

  function endAction(): object {
    requests?.stop();
    const ending = { ...timers?.stop(), failures: requests?.failures };
    timers = requests = undefined;
    return ending;
  }

  async function follow(action: RequestTracker, limitMs: number): Promise<object> {
    const end = performance.now() + limitMs;
    const left = (): number => Math.max(0, end - performance.now());
    for (let round = 0, seen = 0; round < maxRounds; round++) {
      const hasTimers = await timers?.idle(Math.min(timerTimeoutMs, left()));
      if (action.isLeaving) break;
      if (action.started > seen) {
        // Only those under way now: a page that polls always has another.
        const open = [...action.requests];
        const waiting = (): { url: string } | undefined => open.find((request) => action.requests.has(request));
        seen = action.started;
        await until(() => !waiting() || action.isLeaving, left());
        if (waiting()) return { waitsFor: waiting()?.url };
        await walker.nextFrame();
      } else if (!(await walker.untilAnimationsEnd(animationTimeoutMs)) && !hasTimers) {
        break;
      }
      if (left() === 0) return { hasTimers };
    }
    return {};
  }

  const own = {
    loadState,
    endAction,
    evaluate,
    settleScript,
    watchDrag,
    askEditor: (id: number, range: [number, number] | null) => askEditor(walker.node(id) as Element, range),
    untilTimersRun: () => timers?.idle(timerTimeoutMs),

    walk(options: Parameters<typeof walker.walk>[0]): WithElements {
      wasRead = true;
      closedRoots = closedRoots.filter(({ host }) => host.isConnected);
      const { listening, closedHosts } = survey(closedRoots);
      for (const element of listening) walker.adopt(element);
      if (closedHosts.length > 0) return new WithElements({ hasHosts: true }, closedHosts);
      const result = walker.walk(options) as { table?: string };
      const frames = [...(result.table ?? '').matchAll(/^\d+\tiframe\t\d+\t(\d+)/gm)].map(([, id]) => Number(id));
      const hasFocus = document.hasFocus() && !(document.activeElement && 'contentWindow' in document.activeElement);
      return new WithElements(
        { ...result, frames, hasFocus, url: location.href },
        frames.map((id) => walker.node(id) as Element),
      );
    },

    adoptRoot(root: ShadowRoot): void {
      closedRoots.push(root);
      walker.adopt(root);
    },

    frameElement(id: number): WithElements {
      const node = walker.node(id);
      return new WithElements(null, node && 'contentWindow' in node ? [node as unknown as Element] : []);
    },

    handlersOf: (id: number): string[] =>
      ['change', 'blur', 'contextmenu'].filter(
        (type) => (walker.node(id) as Record<string, unknown> | undefined)?.[`on${type}`],
      ),

    /** Element 0 is the field whose chooser is open. Files would be added to those that it has. */
    emptyFileField(id: number, count: number): WithElements {
      const field = id === 0 ? chooser : (walker.control(id) as HTMLInputElement);
      if (!field || (count > 1 && !field.multiple)) return new WithElements({ takesOne: field !== null }, []);
      chooser = null;
      field.value = '';
      if (!field.isConnected) {
        field.hidden = true;
        document.documentElement.append(field);
      }
      return new WithElements(null, [field]);
    },

    // eslint-disable-next-line @typescript-eslint/no-deprecated -- nothing else edits as typing does.
    insertText: (text: string): boolean => document.execCommand('insertText', false, text),

    viewport: (): object => ({
      x: scrollX,
      y: scrollY,
      width: innerWidth,
      height: innerHeight,
      scale: devicePixelRatio,
      pageWidth: document.documentElement.scrollWidth,
      pageHeight: document.documentElement.scrollHeight,
    }),

    // Only delivered input can have led to a new document, which has no guard.
    disarm: (): string => (walker.isArmed() ? walker.disarm() : 'landed'),

    /** Null in a document that nobody has been shown. */
    beginAction(): object | null {
      if (!wasRead) return null;
      endAction();
      timers = makeTimerTracker();
      requests = new RequestTracker();
      return loadState();
    },

    async settle(limitMs: number): Promise<object> {
      const action = requests;
      const busy = action ? await follow(action, limitMs) : {};
      chooser = action?.chooser ?? chooser;
      const { isLeaving, opensWindow } = action ?? {};
      return { ...loadState(), ...busy, isLeaving, opensWindow, hasChooser: !!action?.chooser, ...endAction() };
    },

    /** The requests that a page makes as it loads began before this came, so only its changes tell of them. */
    async untilLoaded(limitMs: number): Promise<object> {
      const end = performance.now() + limitMs;
      await until(() => document.readyState === 'complete', limitMs);
      let changed = performance.now();
      const observer = new MutationObserver(() => (changed = performance.now()));
      observer.observe(document, { subtree: true, childList: true });
      if (document.scripts.length > 0)
        await until(() => performance.now() - changed > quietMs, Math.min(end - changed, 500));
      observer.disconnect();
      return loadState();
    },
  };

  const calls = { ...walker, ...own } as unknown as Record<string, (...values: unknown[]) => unknown>;
  // The page keeps running during these, and must see its own functions.
  const waits = /^(until|settle|evaluate|nextFrame)/;

  function encode(result: unknown): unknown {
    const { data, elements } = result instanceof WithElements ? result : new WithElements(result, []);
    const text = JSON.stringify({ data }, (_, value: unknown) =>
      typeof value === 'string' ? value.toWellFormed() : value,
    );
    return elements.length === 0 ? text : { text, elements };
  }

  return async (name: string, json: string, ...rest: unknown[]): Promise<unknown> => {
    const undo = restoreBuiltins();
    let result: unknown;
    try {
      result = calls[name]?.(...rest, ...(JSON.parse(json) as unknown[]));
      if (!waits.test(name)) result = await result;
    } finally {
      undo();
    }
    result = await result;
    return withBuiltins(() => encode(result));
  };
}
