import { type Arguments, type CallOptions, type Command, Commands } from './commands';
import { HandrailError, misuse, optional, record, text } from './errors';
import { type Failure, Handles, native, program } from './native';

/** @internal As the command table spells them. */
export function serialized(args: unknown): string {
  const spelt = (key: string): string => key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  const plain = (key: string, value: unknown): unknown => {
    const isLost =
      ['function', 'symbol', 'bigint'].includes(typeof value) || (typeof value === 'number' && !isFinite(value));
    if (isLost) misuse(key, 'a value that JSON has', value);
    // Lone surrogates have no form in UTF-8.
    if (typeof value === 'string') return Buffer.from(value).toString();
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([name, each]) => [spelt(name), each]));
  };
  try {
    return JSON.stringify(optional(record, 'args', args) ?? {}, plain);
  } catch (error) {
    throw error instanceof RangeError ? misuse('args', 'an object that does not hold itself', args) : error;
  }
}

// The last command of each session that has any under way, settled either way.
const queues = new WeakMap<Session, Promise<unknown>>();
let hasEnded = false;

// process.exit() runs no clean-up of Node's own.
process.once('exit', () => {
  hasEnded = true;
  native.endSessions();
});

/** @internal */
export function closeNow(session: Session): void {
  if (hasEnded) return;
  native.runNow(sessions.of(session), 'close', '{}');
  // A command that is still waiting may start a browser again.
  if (queues.has(session)) session.close().catch(() => null);
}

/** Resolves when `earlier` has, or the signal comes. */
function untilTurn(earlier: Promise<unknown> | undefined, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      signal?.removeEventListener('abort', end);
      resolve();
    };
    signal?.addEventListener('abort', end);
    void Promise.resolve(signal?.aborted ? null : earlier).then(end);
  });
}

async function send(
  session: Session,
  command: unknown,
  args: unknown,
  options: unknown,
  asJson: boolean,
): Promise<string> {
  const call = [sessions.of(session), text('command', command), serialized(args), asJson] as const;
  const signal = optional(record, 'options', options)?.signal ?? undefined;
  if (signal !== undefined && !(signal instanceof AbortSignal)) misuse('signal', 'an AbortSignal', signal);
  const run = (): Promise<[string, Failure | undefined]> =>
    new Promise((resolve) => {
      signal?.throwIfAborted();
      const number = native.run(...call, (reply, failure) => {
        signal?.removeEventListener('abort', cancel);
        resolve([reply, failure]);
      });
      const cancel = (): void => native.cancel(number);
      signal?.addEventListener('abort', cancel);
    });
  const earlier = queues.get(session);
  const turn = untilTurn(earlier, signal).then(run);
  const last: Promise<unknown> = Promise.allSettled([earlier, turn]).then(
    () => queues.get(session) === last && queues.delete(session),
  );
  queues.set(session, last);
  const [reply, failure] = await turn;
  // An action that was completed before the signal came is reported as done, but a wait that was cut short is not.
  if (failure || command === 'wait') signal?.throwIfAborted();
  if (!failure) return reply;
  const done = asJson ? (JSON.parse(reply) as { data?: unknown }).data : reply.trimEnd() || undefined;
  throw new HandrailError(failure.code, failure.message, failure.suggestion, done);
}

/** A target and its refs. Commands run off the event loop, in the order in which they were called. */
export class Session extends Commands {
  /** In this process. Its browser ends with `close`, or else with the process. */
  constructor() {
    super();
    sessions.bind(this, native.ownSession());
  }

  /** One of the daemon's, which the command line shares and which outlives this process. */
  static connect(name?: string | null): Session {
    return sessions.wrap(native.daemonSession(program, optional(text, 'name', name)));
  }

  /** The reply as the command line prints it, which is the form to give a model. */
  async text<Name extends Command>(command: Name, args?: Arguments[Name], options?: CallOptions): Promise<string> {
    return (await send(this, command, args, options, false)).slice(0, -1);
  }

  protected async data<Result>(command: Command, args: unknown, options: unknown): Promise<Result> {
    return (JSON.parse(await send(this, command, args, options, true)) as { data: Result }).data;
  }
}

/** @internal */
export const sessions: Handles<'Session', Session> = new Handles('Session', Session.prototype);
