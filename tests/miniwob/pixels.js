// Where things are on the screen, and what a screenshot shows there. A point is [x, y].
import { textsIn } from './episode.js';

/** CSS's names, which anyone who is asked for "teal" has to know. */
export const colors = {
  aqua: [0, 255, 255],
  black: [0, 0, 0],
  blue: [0, 0, 255],
  cyan: [0, 255, 255],
  gold: [255, 215, 0],
  gray: [128, 128, 128],
  green: [0, 128, 0],
  grey: [128, 128, 128],
  lime: [0, 255, 0],
  magenta: [255, 0, 255],
  maroon: [128, 0, 0],
  navy: [0, 0, 128],
  olive: [128, 128, 0],
  orange: [255, 165, 0],
  pink: [255, 192, 203],
  purple: [128, 0, 128],
  red: [255, 0, 0],
  silver: [192, 192, 192],
  teal: [0, 128, 128],
  white: [255, 255, 255],
  yellow: [255, 255, 0],
};

export const range = (count) => [...Array(count).keys()];
export const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
export const plus = (a, b, times = 1) => a.map((value, i) => value + times * b[i]);
export const minus = (a, b) => plus(a, b, -1);
export const distance = (a, b) => Math.hypot(...minus(a, b));
export const unit = (vector) => vector.map((value) => value / Math.hypot(...vector));
export const mean = (points) => points[0].map((_, i) => sum(points.map((point) => point[i])) / points.length);
export const isDark = (color) => Math.max(...color) < 80;

/** The item with the lowest cost. */
export function best(items, cost) {
  const costs = items.map(cost);
  return items[costs.indexOf(costs.reduce((a, b) => Math.min(a, b), Infinity))];
}

/** A point as a target: on the screen, or in an element. */
export const place = (point, ref) => (ref ? `${ref}@` : '') + point.map(Math.round).join(',');

/** The lines of a snapshot that match, each as its last element. */
export async function boxes(run, pattern) {
  const lines = (await run('snapshot', '--bounds')).split('\n');
  return lines
    .filter((line) => pattern.test(line) && line.includes('[box='))
    .map((line) => {
      const last = line.split('] > ').at(-1);
      const [x, y, width, height] = /\[box=(.*?)\]/.exec(last)[1].split(',').map(Number);
      const [name] = textsIn(last.replace(/\[.*/, ''));
      const [hint, ref] = [/\[hint="(.*?)"/, /\[(e\d+)\]/].map((part) => part.exec(last)?.[1]);
      return { name, hint, ref, x, y, width, height, center: [x + width / 2, y + height / 2] };
    });
}

/** The card that a task is drawn on, without the score beside it. */
export const card = { x: 0, y: 0, width: 160, height: 210 };

export const pointsIn = ({ x = 0, y = 0, width, height }) =>
  range(width * height).map((i) => [x + (i % width), y + Math.floor(i / width)]);

export const pixels = (image, test, box = image) => pointsIn(box).filter((point) => test(image.at(...point)));

export const colorAt = (image, point) => image.at(...point.map(Math.floor));

/** A pixel's middle is half a pixel from its corner. */
export const middle = (points) => plus(mean(points), [0.5, 0.5]);

export function outline(points) {
  const [xs, ys] = [0, 1].map((i) => points.map((point) => point[i]));
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x + 1, height: Math.max(...ys) - y + 1 };
}

/** The groups of points that touch. */
export function patches(points) {
  const left = new Map(points.map((point) => [String(point), point]));
  const groups = [];
  for (const [key, first] of left) {
    const group = [first];
    left.delete(key);
    for (const [x, y] of group) {
      const around = [
        [x - 1, y],
        [x + 1, y],
        [x, y - 1],
        [x, y + 1],
      ];
      group.push(...around.filter((point) => left.delete(String(point))));
    }
    groups.push(group);
  }
  return groups;
}

/** The centers of dots of 7 pixels, black or blue. Lines may join them, so patches would not do. */
export function dots(image, count) {
  const disc = pointsIn({ x: -4, y: -4, width: 8, height: 8 }).filter(([x, y]) => Math.hypot(x + 0.5, y + 0.5) < 3.6);
  const lightness = (point) => sum(disc.map((step) => image.at(...plus(point, step))[0] ?? 255));
  let candidates = pixels(image, ([red]) => red < 80);
  return range(count).map(() => {
    const dot = best(candidates, lightness);
    candidates = candidates.filter((point) => distance(point, dot) > 20);
    return dot;
  });
}
