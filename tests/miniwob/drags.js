// Tasks of dragging, drawing, sliding and selecting text.
import assert from 'node:assert/strict';
import { textsIn } from './episode.js';
import {
  best,
  boxes,
  card,
  colorAt,
  distance,
  isDark,
  middle,
  minus,
  outline,
  patches,
  pixels,
  place,
  plus,
  range,
} from './pixels.js';

const submit = (run) => run('click', 'button "Submit"');
const ways = { left: [-1, 0], right: [1, 0], up: [0, -1], down: [0, 1] };

async function nudge({ run, ref, query }) {
  await run('drag', ref('generic'), '--by', place(plus([0, 0], ways[/left|right|up|down/.exec(query)[0]], 20)));
  await submit(run);
}

const itemsOf = (run) => boxes(run, /listitem/);
const move = (run, items, from, to) => run('drag', items[from].ref, items[to].ref, to < from ? '--before' : '--after');

/** `placeOf` gives the index that the instruction's last words ask for. */
const reorder =
  (placeOf) =>
  async ({ run, query }) => {
    const [, name, where] = /Drag (.*?) ((?:to the|\w+ by) .*)/.exec(query);
    const items = await itemsOf(run);
    const from = items.findIndex((item) => item.name === name);
    await move(run, items, from, placeOf(where, from, items.length));
  };

/** Into the first frame go the shapes asked for, and into any second one the others. */
async function sortShapes({ run, ref, look, query }) {
  const word = /all (\w+)/.exec(query)[1];
  const wanted = { rectangles: 'rect', circles: 'circle', triangles: 'polygon' }[word] ?? word;
  const lines = patches(pixels(await look(ref('img')), isDark)).map(outline);
  const frames = lines.filter(({ width, height }) => width > 60 && height > 40).sort((a, b) => a.x - b.x);
  for (const [i, shape] of (await boxes(run, /generic \[clickable\]/)).entries()) {
    const frame = frames[shape.hint.split(' ').includes(wanted) ? 0 : 1];
    if (frame)
      await run(
        'drag',
        shape.ref,
        place([frame.x + frame.width / 2 + 6 * (i - 2), frame.y + frame.height / 2], ref('img')),
      );
  }
  await submit(run);
}

const dotIn = (image) => middle(pixels(image, (color) => Math.max(...color) - Math.min(...color) > 100));

async function draw({ run, ref }, points) {
  const [first, ...rest] = points.map((point) => place(point, ref('img')));
  await run('drag', first, rest.pop(), ...rest.flatMap((point) => ['--via', point]));
  await submit(run);
}

/** The handles have no role and no value, so `fill` is not for them; the number is the text after each. */
async function slide({ run, query }) {
  const wanted = query.match(/-?\d+/g);
  const parts = await boxes(run, /slider handle|- text "-?\d+"/);
  for (const [i, value] of wanted.entries()) {
    const steps = value - parts[2 * i + 1].name;
    if (steps)
      await run('press', parts[2 * i].ref, steps > 0 ? 'ArrowUp' : 'ArrowDown', '--count', String(Math.abs(steps)));
  }
  await submit(run);
}

async function highlight({ run, query, snapshot }) {
  const paragraphs = snapshot
    .split('\n')
    .slice(2)
    .filter((line) => /^- (text|paragraph)/.test(line));
  const [text] = textsIn(paragraphs[(/\d/.exec(query)?.[0] ?? 1) - 1]);
  await run('select-text', `text ${JSON.stringify(text)}`);
  await submit(run);
}

export const solutions = {
  'daily-calendar': async ({ run, ref, query }) => {
    const [, amount, units, name, from] = /a ([\d.]+) (\w+) event named "(.*)", between (\w+)/.exec(query);
    const length = units === 'mins' ? amount / 30 : amount * 2;
    const [scroller] = await boxes(run, /scrollable/);
    const texts = await boxes(run, /^ +- text/);
    const hours = texts.filter((text) => /^\d/.test(text.name));
    const half = (hours[1].y - hours[0].y) / 2;
    const slotOf = ({ y }) => Math.round((y - hours[0].y) / half);
    const first = slotOf(hours.find((hour) => hour.name === from.toLowerCase()));
    // Only an event's start is told, and none is longer than three slots.
    const taken = texts.filter((text) => !hours.includes(text)).map(slotOf);
    const start =
      first + range(8).find((i) => taken.every((slot) => first + i + length <= slot || first + i >= slot + 3));
    await run('scroll', scroller.ref, 'down', String(Math.round((start - 1) * half)));
    const cells = await boxes(run, /hint="hh/);
    const [top, bottom] = [cells[start], cells[start + length - 1]];
    // The release must be on the new event. With wide fonts that is an hour above its cells, so the way goes round them.
    const [side, y] = [bottom.x + bottom.width + 5, scroller.y + (length + 0.7) * half];
    const via = [
      [bottom.x + 5, bottom.center[1]],
      [side, bottom.center[1]],
      [side, y],
    ];
    await run(
      'drag',
      place([top.width - 5, 5], top.ref),
      place([120, y]),
      ...via.flatMap((point) => ['--via', place(point)]),
    );
    await run('fill', ref('textbox "Event name"'), name);
    await run('click', ref('button "Create"'));
  },
  'drag-box': async ({ run, ref }) => {
    await run('drag', ref('generic "s"'), ref('generic "L"'));
    await submit(run);
  },
  'drag-circle': nudge,
  'drag-cube': async ({ run, look, query }) => {
    const [wanted] = textsIn(query);
    const isLid = (face) => face === '1' || face === '6';
    for (let turns = 0; ; turns++) {
      assert.ok(turns < 14, 'The face has not come to the front');
      // The active face's number is red.
      const red = pixels(await look(), ([r, g]) => r - g > 40, card);
      const faces = await boxes(run, /(text|generic) "[1-6]"/);
      const { name } = best(faces, ({ center }) => distance(center, middle(red)));
      if (name === wanted) break;
      // The way to the press would count as a turn, and it spins on after the release.
      await run('hover', '80,110');
      await run('drag', '80,110', '--by', isLid(name) || isLid(wanted) ? '0,45' : '45,0');
      await run('wait', '500');
    }
    await submit(run);
  },
  'drag-items': reorder((where, from, count) => {
    if (/\d/.test(where)) return /\d/.exec(where)[0] - 1;
    return { top: 0, bottom: count - 1, up: from - 1, down: from + 1 }[/top|bottom|up|down/.exec(where)[0]];
  }),
  'drag-items-grid': reorder((where, from) => {
    const [x, y] = ways[where.split(' ')[0]] ?? [];
    if (x !== undefined) return from + x + 3 * y;
    const has = (word) => Number(where.includes(word));
    return 4 + has('right') - has('left') + 3 * (has('bottom') - has('top'));
  }),
  'drag-shapes': sortShapes,
  'drag-shapes-2': sortShapes,
  'drag-single-shape': nudge,
  'drag-sort-numbers': async ({ run }) => {
    for (const to of range(3)) {
      const items = await itemsOf(run);
      const from = items.indexOf(best(items.slice(to), ({ name }) => Number(name)));
      if (from !== to) await move(run, items, from, to);
    }
    await submit(run);
  },
  'draw-circle': async (caller) => {
    const dot = dotIn(await caller.look(caller.ref('img')));
    await draw(
      caller,
      range(13).map((i) =>
        plus(
          dot,
          [Math.cos, Math.sin].map((wave) => wave((i * Math.PI) / 6)),
          18,
        ),
      ),
    );
  },
  'draw-line': async (caller) => {
    const image = await caller.look(caller.ref('img'));
    // The page measures from the dot's top left corner.
    const dot = minus(dotIn(image), [2, 2]);
    const [axis, size] = caller.query.includes('horizontal') ? [0, image.width] : [1, image.height];
    const ends = [3, size - 3].map((end) => dot.map((value, i) => (i === axis ? end : value)));
    const [near, far] = ends.sort((a, b) => distance(a, dot) - distance(b, dot));
    await draw(caller, [near, dot, far]);
  },
  'highlight-text': highlight,
  'highlight-text-2': highlight,
  'resize-textarea': async ({ run, query }) => {
    const corner = (await boxes(run, /hint="resize/)).at(-1);
    const way = query.includes('width') ? ways.right : ways.down;
    await run('drag', corner.ref, '--by', place(plus([0, 0], way, query.includes('larger') ? 15 : -15)));
    await submit(run);
  },
  'text-editor': async ({ run, ref, look, query }) => {
    const [, word, style, color] =
      /(?:the text (\S+)|everything) the (?:style (bold|italic|underline)|color (\w+))/.exec(
        query.replace('the text editor', ''),
      );
    await run('select-text', ref('textbox'), ...(word ? [word, '--nth', '1'] : []));
    if (style) await run('click', `button "ql ${style}"`);
    else {
      await run('click', ref('generic'));
      const swatches = await boxes(run, /picker item/);
      const image = await look();
      const wanted = {
        red: [230, 0, 0],
        orange: [255, 153, 0],
        yellow: [255, 255, 0],
        green: [0, 138, 0],
        blue: [0, 102, 204],
        purple: [153, 51, 255],
      }[color];
      await run('click', best(swatches, ({ center }) => distance(colorAt(image, center), wanted)).ref);
    }
    await submit(run);
  },
  'use-slider': slide,
  'use-slider-2': slide,
};
