// Reads handrail's text replies, and the instructions in them.
import assert from 'node:assert/strict';
import { textsIn } from './episode.js';

const string = String.raw`"(?:[^"\\]|\\.)*"`;
const element = new RegExp(String.raw`(\w+)(?: (${string}))?((?: \[(?:[^\]"]|${string})*\])*?) \[(e\d+)\]`, 'g');

/** The elements that have a ref in a reply. An action's first line is left out, since its ref may be an old one. */
export const elementsIn = (reply) =>
  [...linesIn(reply).join('\n').matchAll(element)].map(([, role, name = '""', details, ref]) => ({
    role,
    name: JSON.parse(name),
    details,
    ref,
  }));

/** The refs of the elements with a role, in the order shown. */
export const refsIn = (reply, role) =>
  elementsIn(reply)
    .filter((element) => element.role === role)
    .map(({ ref }) => ref);

/** The ref of the first element with a hint. */
export const hinted = (reply, hint) =>
  elementsIn(reply).find(({ details }) => details.includes(`[hint="${hint}"]`)).ref;

export const linesIn = (reply) => reply.split('\n').filter((line) => /^\s*[-+~] /.test(line));

/** The lines that an action brought or changed. */
export const newIn = (reply) => reply.replace(/^[^+~].*\n?/gm, '');

/** A snapshot without its title and the instruction, which repeats what is looked for. */
export const areaIn = (snapshot) => snapshot.split('\n').slice(2).join('\n');

/** The first plain text of a reply. */
export const firstTextIn = (reply) => textsIn(/\btext ".*/.exec(reply)[0]).join(' ');

/** A reply in pieces, each starting at a line that matches. */
export function piecesIn(reply, start) {
  const pieces = [];
  for (const line of linesIn(reply)) {
    if (start.test(line)) pieces.push([]);
    pieces.at(-1)?.push(line);
  }
  return pieces.map((lines) => lines.join('\n'));
}

/** The groups of a pattern that has to match. */
export const partsOf = (text, pattern) => (pattern.exec(text) ?? assert.fail(`No ${pattern} in ${text}`)).slice(1);

export const quotesIn = (query) => [...query.matchAll(/"(.*?)"/g)].map(([, text]) => text);

/** "2nd" and the like, as indexes. */
export const ordinalsIn = (query) => [...query.matchAll(/\b(\d+)(?:st|nd|rd|th)\b/g)].map(([, place]) => place - 1);

/** An element as a locator or a reply writes it. */
export const named = (role, name) => `${role} ${JSON.stringify(name)}`;

/** The box of a line of `--bounds`. */
export function boxIn(line) {
  const [x, y, width, height] = partsOf(line, /box=(.*?)\]/)[0]
    .split(',')
    .map(Number);
  return { x, y, width, height };
}

/** The fields of `form`, each with the text that comes before it. */
export const fieldsIn = (reply) =>
  linesIn(reply)
    .filter((line) => line.startsWith('- textbox'))
    .map((line) => ({ ref: elementsIn(line)[0].ref, label: textsIn(line).at(-1) ?? '' }));

export const lowest = (items, measure) => items.toSorted((a, b) => measure(a) - measure(b))[0];
