// Uses the command line as an agent does: it reads text replies, and takes its refs from them.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { encode } from 'gpt-tokenizer';
import { PNG } from 'pngjs';

const quoted = (word) => (/^[\w@=:/.,+-]+$/.test(word) ? word : `'${word}'`);
const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** The text of a reply that quotes each of several lines. */
export const textIn = (reply) =>
  reply
    .split('\n')
    .map((line) => JSON.parse(line))
    .join('\n');

export class Caller {
  calls = 0;
  tokens = 0;
  refusals = 0;
  transcript = '';
  #replies = [];

  constructor(h) {
    this.h = h;
  }

  /** Runs a command, and gives its reply. After STALE_REF it tries once more, with the ref that the refusal offers. */
  run = async (...args) => {
    let { status, reply } = await this.#call(args);
    const stale = /^STALE_REF: (e\d+)/.exec(reply)?.[1];
    if (stale) {
      this.refusals++;
      const offered = /(?:It is now|has moved to) .*?\[(e\d+)\]/.exec(reply)?.[1];
      if (offered) ({ status, reply } = await this.#call(args.map((arg) => (arg === stale ? offered : arg))));
    }
    assert.ok(status === 0, `\`${args.map(quoted).join(' ').slice(0, 200)}\` failed. ${reply}`);
    return reply;
  };

  /** Runs a command that must be refused, and gives the error. */
  refused = async (...args) => {
    const { status, reply } = await this.#call(args);
    assert.equal(status, 1, reply);
    return reply;
  };

  /** A screenshot, as a model would look at it: `at(x, y)` gives a pixel's red, green and blue. */
  look = async (...args) => {
    await this.run('screenshot', ...args, 'look.png');
    const { width, height, data } = PNG.sync.read(readFileSync(join(this.h.folder, 'look.png')));
    return { width, height, at: (x, y) => [...data.subarray(4 * (y * width + x), 4 * (y * width + x) + 3)] };
  };

  /**
   * The ref that an element had in the last reply that showed it. `element` is written as there, such as
   * `button "Save"`, or is a pattern. With `after`, it is the first such element after that text.
   */
  ref = (element, after = '') => {
    for (const reply of [...this.#replies].reverse()) {
      const ref = reply.includes(after) && refIn(reply.slice(reply.indexOf(after)), element);
      if (ref) return ref;
    }
    assert.fail(`No reply has shown ${element}${after && ` after ${after}`}`);
  };

  async #call(args) {
    const { status, out, err } = await this.h.run(args);
    const reply = (out + err).trimEnd();
    this.calls++;
    this.tokens += encode(reply).length;
    this.transcript += `$ handrail ${args.map(quoted).join(' ')}\n${reply}\n`;
    this.#replies.push(reply);
    return { status, reply };
  }
}

function refIn(text, element) {
  const start = typeof element === 'string' ? escaped(element) : element.source;
  // Its states and its value stand between it and its ref.
  return new RegExp(String.raw`(?<!\w)${start}(?: \[(?:[^\]"]|"(?:[^"\\]|\\.)*")*\])*? \[(e\d+)\]`).exec(text)?.[1];
}
