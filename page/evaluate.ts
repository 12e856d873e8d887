// The caller's scripts, where the protocol has no console to run them in.

const maxSplits = 50;

export interface Evaluation {
  value?: unknown;
  thrown?: string;
  /** The page's policy forbids eval, so the script must come as the body of a function. */
  isForbidden?: boolean;
}

function compiles(body: string): boolean {
  try {
    // eslint-disable-next-line @typescript-eslint/no-implied-eval -- only to check it.
    new window.Function(body);
    return true;
  } catch {
    return false;
  }
}

const isExpression = (text: string): boolean =>
  compiles(`async () => (${text}\n)`) && compiles(`async () => [${text}\n]`);

// As in a console: the last value is the result, `await` works at the top, and a name may be declared again.
function sourceFor(script: string): string {
  if (isExpression(script)) return `(async () => (${script}\n))()`;
  if (compiles(`class A { static { ${script}\n} }`) || !/\b(return|await)\b/.test(script)) return script;
  const body = script.replace(/[;\s]+$/, '');
  for (const { index } of [{ index: -1 }, ...body.matchAll(/[;}\n]/g)].slice(-maxSplits)) {
    const [start, last] = [body.slice(0, index + 1), body.slice(index + 1)];
    if (isExpression(last) && compiles(`async () => {${start}\n}`))
      return `(async () => {${start}\n;return (${last}\n)})()`;
  }
  return `(async () => {${script}\n})()`;
}

function asData(value: unknown): unknown {
  if (value instanceof Node)
    return value instanceof Element ? value.localName + (value.id && `#${value.id}`) : value.nodeName;
  const kind = Object.prototype.toString.call(value).slice(8, -1);
  if (kind === 'Map' || kind === 'Set') return [...(value as Iterable<unknown>)];
  if (typeof value === 'bigint') return `${value}n`;
  const isText = /Function|Error|RegExp|Symbol/.test(kind) || (typeof value === 'number' && !Number.isFinite(value));
  return isText ? String(value) : value;
}

export async function settleScript(run: () => unknown, script: string): Promise<Evaluation> {
  try {
    const value: unknown = await run();
    // Other tools take a function to call, so that is what people and models write.
    const isWhole = typeof value === 'function' && /^[();\s]*$/.test(script.replace(String(value), ''));
    return { value: asData(isWhole ? await (value as () => unknown)() : value) };
  } catch (error) {
    return { thrown: String(error) };
  }
}

export function evaluate(script: string): Evaluation | Promise<Evaluation> {
  return compiles('') ? settleScript(() => window.eval(sourceFor(script)), script) : { isForbidden: true };
}
