// The addon, which node/addon defines.
import { join } from 'node:path';
import { HandrailError, misuse } from './errors';
import type { AccessibilityNodeJs, BoundingBox } from './values';

export interface Handle<Kind extends string> {
  readonly kind: Kind;
}
type Tree = Handle<'AccessibilityTree'>;
type Machine = Handle<'Machine'>;
type App = Handle<'App'>;
type Instance = Handle<'Instance'>;
type Window = Handle<'Window'>;
type Session = Handle<'Session'>;

export interface Failure {
  code: string;
  message: string;
  suggestion: string;
}

type Action = 'activate' | 'toggle' | 'select' | 'expandCollapse' | 'focusElement' | 'scrollIntoView' | 'showMenu';
type InstanceTest = 'isRunning' | 'isFocused' | 'isAccessible' | 'focusInstance' | 'hideInstance' | 'showInstance';
type WindowChange = 'minimizeWindow' | 'maximizeWindow' | 'restoreWindow' | 'closeWindow';

interface Addon
  extends
    Record<Action, (tree: Tree, refId: number) => void>,
    Record<InstanceTest, (instance: Instance) => boolean>,
    Record<WindowChange, (window: Window) => void> {
  treeOfForeground(): Tree;
  treeOfInstance(instance: Instance): Tree;
  treeOfWindow(window: Window): Tree;
  treeOfSession(session: Session): Tree;
  treeTitle(tree: Tree): string;
  snapshot(tree: Tree, visibleOnly: boolean): AccessibilityNodeJs;
  find(
    tree: Tree,
    order: number,
    role: number | null,
    name: string | null,
    visibleOnly: boolean,
    maxResults: number | null,
    collapseStructural: boolean,
  ): AccessibilityNodeJs[];
  findByDescription(tree: Tree, description: string): AccessibilityNodeJs[];
  clearRefs(tree: Tree): void;
  setValue(tree: Tree, refId: number, value: string): void;
  getBounds(tree: Tree, refId: number): BoundingBox;
  getSupportedActions(tree: Tree, refId: number): string[];
  roleWord(role: number): string;

  localMachine(): Machine;
  androidMachine(endpoint: string): Machine;
  machineOs(machine: Machine): string;
  machineId(machine: Machine): string;
  foregroundApp(machine: Machine): Instance;
  app(machine: Machine, name: string): App;
  fuzzyApp(machine: Machine, query: string): App;
  defaultBrowser(machine: Machine): App;
  apps(machine: Machine): App[];
  machineWindows(machine: Machine): Window[];
  focusedWindow(machine: Machine): Window | null;
  windowAtPoint(machine: Machine, x: number, y: number): Window | null;
  appName(app: App): string;
  appTarget(app: App): string;
  openApp(app: App, url: string, focus: number, visibility: number): Instance;
  instancePid(instance: Instance): number | null;
  instanceWindows(instance: Instance): Window[];
  closeInstance(instance: Instance): void;
  killInstance(instance: Instance): void;
  windowTitle(window: Window): string;
  windowPid(window: Window): number;
  windowBox(window: Window): BoundingBox;
  focusWindow(window: Window): boolean;

  ownSession(): Session;
  daemonSession(program: string, name: string | null): Session;
  run(
    session: Session,
    command: string,
    args: string,
    asJson: boolean,
    done: (reply: string, failure?: Failure) => void,
  ): number;
  cancel(call: number): void;
  runNow(session: Session, command: string, args: string): void;
  endSessions(): void;
}

type Functions = Record<string, (...args: unknown[]) => unknown>;

export const program = join(__dirname, 'handrail');

function load(): Functions {
  const loaded = { exports: {} };
  try {
    process.dlopen(loaded, join(__dirname, 'handrail.node'));
  } catch (error) {
    throw new HandrailError(
      'PLATFORM_NOT_SUPPORTED',
      `This copy of handrail was not built for this machine: ${(error as Error).message}`,
      'Install it from its git URL, or from a tarball that was packed on a machine like this one.',
    );
  }
  return loaded.exports;
}

const addon = load();
const readsEnvironment = /^(treeOfForeground|\w+Machine|\w+Session|run|runNow)$/;

function guarded(name: string, call: Functions[string]): Functions[string] {
  const sharesEnvironment = readsEnvironment.test(name);
  return (...args) => {
    try {
      // Node locks it against other threads' changes, which the addon cannot.
      if (sharesEnvironment) addon.adoptEnvironment?.(JSON.stringify(process.env));
      return call(...args);
    } catch (error) {
      const { code, message, suggestion } = error as Partial<Failure>;
      throw code && message && suggestion ? new HandrailError(code, message, suggestion) : error;
    }
  };
}

export const native = Object.fromEntries(
  Object.entries(addon).map(([name, call]) => [name, guarded(name, call)]),
) as unknown as Addon;

/** Keeps the addon's objects out of their wrappers' users' reach. */
export class Handles<Kind extends string, Wrapper extends object> {
  readonly #all = new WeakMap<object, Handle<Kind>>();

  constructor(
    private readonly kind: Kind,
    private readonly prototype: Wrapper,
  ) {}

  bind(wrapper: Wrapper, handle: Handle<Kind>): Wrapper {
    this.#all.set(wrapper, handle);
    return wrapper;
  }

  /** Runs no constructor. */
  wrap = (handle: Handle<Kind>): Wrapper => this.bind(Object.create(this.prototype) as Wrapper, handle);

  of(wrapper: unknown, name = 'this'): Handle<Kind> {
    return this.#all.get(wrapper as object) ?? misuse(name, `one of handrail's ${this.kind} objects`, wrapper);
  }
}
