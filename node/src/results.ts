// The `data` of the commands' replies.

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

export interface CallOptions {
  /** Cancels the command. Input that has begun is completed. */
  signal?: AbortSignal;
}

export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Something that happened outside the tree, such as a navigation, a dialog or a download. */
export interface Happening {
  type: string;
  text: string;
  [detail: string]: Json;
}

interface Eventful {
  events?: Happening[];
}

export interface Element {
  role: string;
  name: string;
  value?: string;
  description?: string;
  placeholder?: string;
  url?: string;
  states?: string[];
  level?: number;
  bounds?: Rect;
  native_role?: string;
}

export interface SnapshotNode extends Element {
  ref_id?: string;
  children?: SnapshotNode[];
}

export interface Change extends Partial<SnapshotNode> {
  change: string;
  line: string;
}

/** With `diff`, it has `changes` in place of the tree. */
export interface Snapshot extends Eventful {
  title: string;
  url: string;
  tree: SnapshotNode;
  changes?: Change[];
}

export interface ActionResult extends Eventful {
  action: string;
  ref_id?: string;
  post_state?: { role: string; name?: string; states: string[]; value?: string };
  changes: Change[];
}

export interface Finding {
  rule: string;
  wcag: string;
  severity: 'critical' | 'serious' | 'moderate' | 'minor';
  ref: string | null;
  role: string;
  name: string;
  message: string;
  fix: string;
  url: string;
  selector?: string;
  bounds?: Rect;
}

export interface Field {
  ref: string;
  role: string;
  label: string;
  value: string;
  required: boolean;
  invalid: boolean;
  error: string | null;
  disabled: boolean;
  checked?: boolean;
  options?: string[];
}

interface Results extends Record<'open' | 'back' | 'forward' | 'reload' | 'launch' | 'snapshot', Snapshot> {
  find: (Element & { ref: string })[];
  get: Eventful & { property: string; ref: string | null; value: string | string[] | Rect | null };
  is: boolean;
  eval: Eventful & { result: Json };
  screenshot: Eventful & { path: string; format: 'png'; width: number; height: number };
  batch: Eventful & { completed: number; total: number; results: { command: string; data: Json }[] };
  audit: Eventful & { title: string; url: string; findings: Finding[]; known?: number };
  form: Eventful & { fields: Field[]; buttons: { ref: string; label: string; disabled: boolean }[] };
  table: Eventful & { ref: string; name: string; headers: string[]; rows: string[][] };
  markdown: Eventful & { markdown: string };
  replay: Eventful & { passed: number; total: number; steps: { line: number; step: string; status: string }[] };
  tabs: { tab: number; id: string; title: string; url: string; current: boolean }[];
  sessions: { name: string; title: string; url: string }[];
  apps: { name: string; pid?: number; windows?: number; responds?: boolean }[];
  windows: { id: string; title: string; app: string; pid: number; focused: boolean; bounds?: Rect }[];
  devices: { serial: string; state: string; model: string }[];
}

export type ResultOf<Name, Otherwise = Json> = Name extends keyof Results ? Results[Name] : Otherwise;
