// Tasks that ask about colours, shapes and places.
import { textsIn } from './episode.js';
import {
  best,
  boxes,
  card,
  colorAt,
  colors,
  distance,
  dots,
  isDark,
  mean,
  minus,
  outline,
  patches,
  pixels,
  place,
  plus,
  pointsIn,
  range,
  sum,
  unit,
} from './pixels.js';

const submit = (run) => run('click', 'button "Submit"');
const hex = (color) => Buffer.from(color).toString('hex');

/** Smoothed letters are their colour mixed with white, which keeps its direction from white. */
function inkOf(image, [x, y]) {
  const points = pointsIn({ x: Math.round(x) - 5, y: Math.round(y) - 6, width: 10, height: 12 });
  const tint = (color) => unit(minus(colors.white, color));
  const seen = tint(mean(points.map((point) => image.at(...point))));
  const inks = ['red', 'green', 'blue', 'aqua', 'black', 'magenta', 'yellow'];
  return best(inks, (name) => distance(tint(colors[name]), seen));
}

function kindOf({ name, hint }) {
  if (name) return /\d/.test(name) ? 'digit' : 'letter';
  return { rect: 'rectangle', circle: 'circle', polygon: 'triangle' }[hint.split(' ').at(-1)];
}

/** The figures that fit words such as "small red letter". */
async function figures({ run, look }, description) {
  const all = await boxes(run, /generic .*\[clickable\]/);
  const image = await look();
  return all.filter((figure) => {
    const size = figure.height > 15 ? 'large' : 'small';
    const words = ['item', figure.name ?? 'shape', kindOf(figure), size, inkOf(image, figure.center)];
    return description.split(' ').every((word) => words.includes(word));
  });
}

/** These pages put their mark 2 pixels right of the pointer, and 2 below it. */
async function mark({ run, ref }, point) {
  await run('click', place(minus(point, [2, 2]), ref('img')));
  await submit(run);
}

/** The blue dot, and the directions from it to the black ones. */
async function angle({ look, ref }, count) {
  const image = await look(ref('img'));
  const all = dots(image, count);
  const blueness = ([x, y]) =>
    pixels(image, ([r, , b]) => b - r > 100, { x: x - 3, y: y - 3, width: 6, height: 6 }).length;
  const vertex = best(all, (dot) => -blueness(dot));
  return { vertex, arms: all.filter((dot) => dot !== vertex).map((dot) => unit(minus(dot, vertex))) };
}

/** The whole pixel that lies most exactly in one of these directions, above the button. */
function towards(vertex, directions) {
  const points = pointsIn({ x: 3, y: 3, width: 145, height: 120 }).filter((point) => distance(point, vertex) > 10);
  return best(points, (point) => Math.min(...directions.map((way) => distance(unit(minus(point, vertex)), unit(way)))));
}

async function pickColor({ run, ref }, color) {
  await run('fill', ref('textbox'), hex(color));
  await submit(run);
}

async function pie({ run, ref, query }) {
  await run('click', ref('generic "+"'));
  await run('click', ref(`generic "${textsIn(query)[0]}"`));
}

export const solutions = {
  'bisect-angle': async (caller) => {
    const { vertex, arms } = await angle(caller, 3);
    await mark(caller, towards(vertex, [plus(...arms)]));
  },
  'circle-center': async (caller) => {
    const image = await caller.look(caller.ref('img'));
    const ring = pixels(image, ([red]) => red < 160, { width: image.width, height: 126 });
    const { x, y, width, height } = outline(ring);
    await mark(caller, [x + width / 2, y + height / 2]);
  },
  'click-color': async ({ run, look, query }) => {
    const swatches = await boxes(run, /generic \[clickable\]/);
    const image = await look();
    const wanted = colors[/the (\w+) colored/.exec(query)?.[1]] ?? colorAt(image, swatches.shift().center);
    await run('click', best(swatches, ({ center }) => distance(colorAt(image, center), wanted)).ref);
  },
  'click-pie': pie,
  'click-pie-nodelay': pie,
  'click-shades': async ({ run, look, query }) => {
    const channel = ['red', 'green', 'blue'].indexOf(/shades of (\w+)/.exec(query)[1]);
    const image = await look();
    for (const { ref, center } of await boxes(run, /generic \[clickable\]/)) {
      const color = colorAt(image, center);
      if (color[channel] === Math.max(...color)) await run('click', ref);
    }
    await submit(run);
  },
  'click-shape': async (caller) => {
    const [figure] = await figures(caller, /on a (.*)/.exec(caller.query)[1]);
    await caller.run('click', figure.ref);
  },
  'count-shape': async (caller) => {
    const { length } = await figures(caller, /many (.*)s are/.exec(caller.query)[1]);
    await caller.run('click', caller.ref(`button "${length}"`));
  },
  'count-sides': async ({ run, ref, look }) => {
    const stroke = pixels(await look(ref('canvas')), isDark);
    const center = mean(stroke);
    const spokes = stroke.map((point) => minus(point, center)).map(([x, y]) => [Math.hypot(x, y), Math.atan2(y, x)]);
    const [radius] = mean(spokes);
    // The distance from the center swells once at each corner.
    const swell = (n) =>
      Math.hypot(...[Math.cos, Math.sin].map((wave) => sum(spokes.map(([r, turn]) => (r - radius) * wave(n * turn)))));
    await run('click', ref(`button "${best([3, 4, 5, 6, 7], (n) => -swell(n))}"`));
  },
  'find-midpoint': async (caller) => mark(caller, mean(dots(await caller.look(caller.ref('img')), 2))),
  'grid-coordinate': async ({ run, query }) => {
    const [x, y] = query.match(/-?\d/g).map(Number);
    const points = await boxes(run, /circle"/);
    const step = distance(points[0].center, points[1].center);
    const wanted = plus(mean(points.map(({ center }) => center)), [x, -y], step);
    await run('click', best(points, ({ center }) => distance(center, wanted)).ref);
  },
  'identify-shape': async ({ run }) => {
    const [figure] = await boxes(run, /generic .*\[clickable\]/);
    await run('click', `button "${kindOf(figure).replace('digit', 'number')}"`);
  },
  'number-checkboxes': async ({ run, look }) => {
    const checkboxes = await boxes(run, /- checkbox/);
    const image = await look();
    const [left, top] = [checkboxes[3].x + checkboxes[3].width, checkboxes[0].y - 8];
    const { x, y, width, height } = outline(
      pixels(image, isDark, { x: left, y: top, width: card.width - left, height: 124 }),
    );
    for (const [i, { ref }] of checkboxes.entries()) {
      const cell = [x + (width * ((i % 4) + 0.5)) / 4, y + (height * (Math.floor(i / 4) + 0.5)) / 7];
      if (colorAt(image, cell)[0] > 200) await run('check', ref);
    }
    await submit(run);
  },
  'right-angle': async (caller) => {
    const { vertex, arms } = await angle(caller, 2);
    const [x, y] = arms[0];
    await mark(
      caller,
      towards(vertex, [
        [-y, x],
        [y, -x],
      ]),
    );
  },
  'text-transform': async ({ run, ref, snapshot }) => {
    await run('fill', ref('textbox'), textsIn(snapshot.split('\n')[2]).join(''));
    await submit(run);
  },
  'use-colorwheel': (caller) => pickColor(caller, colors[/Select (\w+)/.exec(caller.query)[1]]),
  'use-colorwheel-2': async (caller) => {
    const image = await caller.look();
    const isFramed = ([x, y]) => range(12).every((i) => isDark(image.at(x + i, y)) && isDark(image.at(x, y + i)));
    await pickColor(caller, colorAt(image, plus(pointsIn(card).find(isFramed), [6, 6])));
  },
  'visual-addition': async ({ run, ref, look }) => {
    const blocks = patches(pixels(await look(), ([r, , b]) => b - r > 100, card)).filter(({ length }) => length > 50);
    await run('fill', ref('textbox'), String(blocks.length));
    await submit(run);
  },
};

/** These pay by the distance from an exact place, which whole pixels cannot always reach. */
const near = { least: 0.9 };
/** The page takes its first slice out and puts it back at each event of the pointer, so nobody can click that one. */
const otherSlice = { seed: '2' };

export const terms = {
  'bisect-angle': near,
  'circle-center': near,
  'click-pie': otherSlice,
  'click-pie-nodelay': otherSlice,
  'find-midpoint': near,
  'right-angle': near,
};
