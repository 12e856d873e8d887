// In the page's own world, the page may have replaced the functions that the walker relies on. For the length of one
// call, the browser's own are put back.

type Holder = Record<string, unknown>;

const relied: [string, string][] = [
  ['', 'getComputedStyle getSelection parseFloat parseInt'],
  ['JSON', 'parse stringify'],
  ['Array', 'from isArray'],
  ['Object', 'assign entries keys values'],
  ['Array.prototype', 'at concat entries every filter find findLast flatMap forEach includes indexOf join map push'],
  ['Array.prototype', 'reduce reverse slice some sort splice toJSON'],
  ['Object.prototype', 'toJSON'],
  ['String.prototype', 'endsWith includes match replace replaceAll slice split startsWith toJSON toLowerCase trim'],
  ['Function.prototype', 'bind'],
  ['Document.prototype', 'elementFromPoint getAnimations getElementById hasFocus querySelector querySelectorAll'],
  ['Element.prototype', 'checkVisibility closest getAttribute getBoundingClientRect getClientRects matches'],
  ['Element.prototype', 'querySelector querySelectorAll scrollBy scrollIntoView'],
  ['Node.prototype', 'contains getRootNode'],
  ['Range.prototype', 'getBoundingClientRect getClientRects'],
];

// Nothing here may use what it is about to repair.
function holderIn(realm: Window, path: string): Holder {
  const [, name, inner] = /^(\w*)\.?(\w*)/.exec(path) ?? [];
  const outer = (name ? (realm as unknown as Holder)[name] : realm) as Holder;
  return inner ? (outer[inner] as Holder) : outer;
}

function eachRelied(visit: (path: string, name: string) => void): void {
  for (const [path, names] of relied) {
    for (let word, words = /\w+/g; (word = words.exec(names));) visit(path, word[0]);
  }
}

const verdicts = new WeakMap<object, boolean>();
function isOwn(value: unknown): boolean {
  if (typeof value !== 'function') return true;
  if (!verdicts.has(value))
    verdicts.set(value, /\[native code\]\s*\}\s*$/.test(Function.prototype.toString.call(value)));
  return verdicts.get(value) === true;
}

let originals: Holder | undefined;
function fetchOriginals(): Holder {
  const found: Holder = {};
  const frame = document.documentElement.appendChild(document.createElement('iframe'));
  try {
    eachRelied((path, name) => (found[`${path}.${name}`] = holderIn(frame.contentWindow as Window, path)[name]));
  } catch {
    // A sandboxed document cannot reach into its own frames.
  }
  frame.remove();
  return found;
}

/** Returns what undoes it. */
export function restoreBuiltins(): () => void {
  let undo = (): void => undefined;
  eachRelied((path, name) => {
    const holder = holderIn(window, path);
    const replacement = holder[name];
    if (isOwn(replacement) || !(`${path}.${name}` in (originals ??= fetchOriginals()))) return;
    const original = originals[`${path}.${name}`] as (() => unknown) | undefined;
    holder[name] = path === '' ? original?.bind(window) : original;
    const rest = undo;
    undo = () => {
      holder[name] = replacement;
      rest();
    };
  });
  return undo;
}

export function withBuiltins<Result>(work: () => Result): Result {
  const undo = restoreBuiltins();
  try {
    return work();
  } finally {
    undo();
  }
}
