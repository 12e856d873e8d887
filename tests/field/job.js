// A job is a caller's whole task in someone else's software. A witness other than handrail decides its result.
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { eventually, root } from '../web/support.js';
import { Caller } from './caller.js';
import { knownFailures } from './known-failures.js';

export const results = join(root, 'build/field/jobs');
const [fewestCalls, mostCalls] = [5, 30];

async function carryOut(caller, steps, witness) {
  const answer = await steps(caller);
  try {
    await eventually(() => witness(answer));
  } catch (error) {
    throw new Error(`The witness disagrees: ${error.message}`, { cause: error });
  }
}

/**
 * Gives the function that declares a job of `software`, to be run with the program `h`.
 * `steps` gets a Caller, and may return what it has read. `witness` gets that, and throws unless the job is done.
 */
export const jobsOf = (software, h) => (title, steps, witness) => {
  const name = `${software}: ${title}`;
  test(name, async (t) => {
    await assert.rejects(async () => witness(), 'the witness agrees before the job has begun');
    const caller = new Caller(h);
    t.after(() => h.run(['close']));
    const failure = await carryOut(caller, steps, witness).catch((error) => error);
    const known = knownFailures[name];
    const isKnown = Boolean(failure && known?.fails.test(failure.message));

    const { calls, tokens, refusals, transcript } = caller;
    const outcome = !failure ? 'done' : isKnown ? `known failure, awaits "${known.awaits}"` : 'FAILED';
    const file = join(results, name.toLowerCase().replace(/\W+/g, '-'));
    mkdirSync(results, { recursive: true });
    writeFileSync(`${file}.json`, JSON.stringify({ name, outcome, calls, tokens, refusals }));
    writeFileSync(`${file}.txt`, `${transcript}${failure?.message ?? ''}\n`);

    if (isKnown) return t.diagnostic(outcome);
    if (failure) throw new Error(`${failure.message}\nThe transcript is ${file}.txt`, { cause: failure });
    assert.ok(!known, 'It passes now: take it out of known-failures.js.');
    assert.ok(calls >= fewestCalls && calls <= mostCalls, `${calls} calls are too few or too many for a job`);
  });
};
