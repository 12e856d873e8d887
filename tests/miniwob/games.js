// Tasks with an opponent, a memory or a clock.
import {
  best,
  boxes,
  colorAt,
  distance,
  middle,
  patches,
  pixels,
  place,
  plus,
  pointsIn,
  range,
  sum,
} from './pixels.js';

const rows = ['012', '345', '678', '036', '147', '258', '048', '246'].map((row) => [...row]);
const hasWon = (board, mark) => rows.some((row) => row.every((i) => board[i] === mark));
const free = (board) => range(9).filter((i) => board[i] === ' ');
const marked = (board, i, mark) => board.slice(0, i) + mark + board.slice(i + 1);
const known = new Map();

/** The chance to win once X has moved. About half the time, O completes or blocks a row; otherwise it plays anywhere. */
function chance(board) {
  if (hasWon(board, 'x')) return 1;
  if (!known.has(board)) {
    const after = (i) => {
      const next = marked(board, i, 'o');
      return hasWon(next, 'o') ? 0 : Math.max(0, ...free(next).map((j) => chance(marked(next, j, 'x'))));
    };
    const anywhere = sum(free(board).map(after)) / (free(board).length || 1);
    const [urgent] = ['o', 'x'].flatMap((mark) => free(board).filter((i) => hasWon(marked(board, i, mark), mark)));
    known.set(board, urgent === undefined ? anywhere : (anywhere + after(urgent)) / 2);
  }
  return known.get(board);
}

export const solutions = {
  'ascending-numbers': async ({ run }) => {
    // The first click turns the others into blank squares.
    const numbers = (await boxes(run, /generic "\d"/)).sort((a, b) => a.name - b.name);
    await run('click', numbers.shift().ref);
    const squares = await boxes(run, /generic \[clickable\]/);
    for (const { center } of numbers)
      await run('click', best(squares, (square) => distance(square.center, center)).ref);
  },
  'chase-circle': async ({ run, look }) => {
    const [field] = await boxes(run, /- img/);
    for (const end = Date.now() + 9900; Date.now() < end;) {
      const disc = pixels(await look(field.ref), (color) => sum(color) === 0);
      if (disc.length) await run('pointer', ...place(plus([field.x, field.y], middle(disc))).split(','));
    }
  },
  'find-greatest': async ({ run }) => {
    await run('click', best(await boxes(run, /generic "\d+"/), ({ name }) => -name).ref);
    await run('click', 'button "Submit"');
  },
  'hot-cold': async ({ run }) => {
    const [area] = await boxes(run, /touch area/);
    const reach = { HOT: 5, WARM: 10, COLD: 40, 'ICE COLD': Infinity };
    const signals = Object.keys(reach);
    const signalAt = ([x, y], spot) => signals.find((signal) => Math.hypot(x - spot[0], y - spot[1]) < reach[signal]);
    const some = (points, count) => points.filter((_, i) => i % (Math.floor(points.length / count) | 1) === 0);
    const everywhere = pointsIn(area);
    let spots = everywhere;
    for (let signal; ;) {
      const sample = some(spots, 150);
      const doubt = (probe) => {
        const answers = sample.map((spot) => signalAt(probe, spot));
        return sum(signals.slice(1).map((one) => answers.filter((answer) => answer === one).length ** 2));
      };
      const probe = best([...sample, ...some(everywhere, 200)], doubt);
      signal = /^[+~] .*?"(HOT|WARM|COLD|ICE COLD)"/m.exec(await run('hover', place(probe)))?.[1] ?? signal;
      if (signal === 'HOT') return run('click', place(probe));
      spots = spots.filter((spot) => signalAt(probe, spot) === signal);
    }
  },
  'moving-items': async ({ run, ref, look }) => {
    for (const end = Date.now() + 9500; Date.now() < end;) {
      const black = pixels(await look(ref('img')), (color) => sum(color) === 0);
      // A circle is slowest as it comes in.
      const disc = best(
        patches(black).filter(({ length }) => length > 20),
        ({ length }) => -length,
      );
      if (disc) await run('click', place(middle(disc), ref('img')));
    }
  },
  'simon-says': async ({ run, look }) => {
    const buttons = await boxes(run, /- button/);
    const order = [];
    for (let before, end = Date.now() + 3500; Date.now() < end;) {
      const image = await look();
      const lit = buttons.find(({ center }) => Math.min(...colorAt(image, center)) > 120);
      if (lit && lit !== before) order.push(lit);
      before = lit;
    }
    for (const { ref } of order) await run('click', ref);
  },
  'stock-market': async ({ run, ref, query }) => {
    const limit = Number(/\$(\d+\.\d+)/.exec(query)[1]);
    const start = Date.now();
    for (let before; Date.now() < start + 10_000;) {
      const price = Number(/price:" "\$([\d.]+)/.exec(await run('snapshot'))?.[1]);
      const margin = Date.now() - start < 6000 ? 3 : 0;
      if (price !== before && price <= limit - margin) return run('click', ref('button "Buy"'));
      before = price;
    }
  },
  'tic-tac-toe': async ({ run, look }) => {
    const cells = await boxes(run, /generic \[clickable\]/);
    for (let reply = ''; !reply.includes('"START"');) {
      const image = await look();
      // A cross has ink in its middle, and a ring only around it.
      const markIn = ({ x, y, width, height, center }) => {
        const isInk = (color) => Math.min(...color) < 160;
        if (isInk(colorAt(image, center))) return 'x';
        return pixels(image, isInk, { x: x + 3, y: y + 3, width: width - 6, height: height - 6 }).length ? 'o' : ' ';
      };
      const board = cells.map(markIn).join('');
      reply = await run('click', cells[best(free(board), (i) => -chance(marked(board, i, 'x')))].ref);
    }
  },
};

/** It pays by the share of the time that the pointer is in the circle. */
export const terms = { 'chase-circle': { least: 0.8 } };
