// Tasks of finding something and clicking it.
import assert from 'node:assert/strict';
import {
  areaIn,
  boxIn,
  elementsIn,
  linesIn,
  lowest,
  named,
  newIn,
  ordinalsIn,
  partsOf,
  quotesIn,
  refsIn,
} from './replies.js';

const clickQuoted =
  (role) =>
  ({ run, ref, query }) =>
    run('click', ref(named(role, quotesIn(query)[0])));

async function clickButtons({ run, ref, query }) {
  for (const [, name] of query.matchAll(/button (\w+)/g)) await run('click', ref(named('button', name)));
}

// The page takes the focus away again at once, which `focus` would report as a failure.
const focusField = ({ run, query, snapshot }) => run('click', refsIn(snapshot, 'textbox')[ordinalsIn(query)[0] ?? 0]);

function clickInDialog({ run, query }) {
  const [label] = quotesIn(query);
  return run('click', `dialog >> ${named('button', label === 'x' ? 'Close' : label)}`);
}

async function expandAndSubmit({ run, ref, snapshot }) {
  await run('expand', refsIn(snapshot, 'tab')[0]);
  await run('click', ref('button "Submit"'));
}

/** Opens the closed tabs or sections in turn, until one has the link. */
const findLink =
  (command) =>
  async ({ run, query, snapshot }) => {
    const linkIn = (reply) =>
      elementsIn(reply).find(({ role, name }) => role === 'generic' && name === quotesIn(query)[0]);
    let link = linkIn(snapshot);
    for (const tab of elementsIn(snapshot).filter(({ details }) => details.includes('[collapsed]'))) {
      if (link) break;
      // One variant ends as soon as the right tab is opened.
      if ((await run(command, tab.ref)).includes('"START"')) return;
      // A reply may come before the section has slid open.
      await run('wait', named('tabpanel', tab.name));
      link = linkIn(await run('snapshot'));
    }
    await run('click', link.ref);
  };

/** How unlike a menu item's icon is to the best match in a box. */
function iconDistance(picture, item, box) {
  const size = 16;
  const ink = (x, y) => 255 - picture.at(x, y)[0];
  const [left, top] = [Math.round(item.x), Math.round(item.y + (item.height - size) / 2)];
  let best = Infinity;
  for (let y = Math.round(box.y); y < box.y + box.height; y++) {
    for (let x = Math.round(box.x); x < box.x + box.width; x++) {
      let [difference, total] = [0, 0];
      for (let i = 0; i < size * size; i++) {
        const [dx, dy] = [i % size, Math.floor(i / size)];
        const [a, b] = [ink(left + 3 + dx, top + dy), ink(x + dx, y + dy)];
        difference += Math.abs(a - b);
        total += a + b;
      }
      if (total) best = Math.min(best, difference / total);
    }
  }
  return best;
}

async function clickMenuItem({ run, ref, look, query }) {
  const top = elementsIn(await run('click', ref('button "Menu"'))).map(({ name }) => name);
  const distances = new Map();
  // No reply shows the icons, so they are compared in pictures.
  const compareIcons = async () => {
    const lines = linesIn(await run('snapshot', '--bounds'));
    const picture = await look();
    for (const line of lines.filter((line) => line.includes('menuitem'))) {
      const { name } = elementsIn(line).at(-1);
      if (!distances.has(name))
        distances.set(name, iconDistance(picture, boxIn(line.split('menuitem')[1]), boxIn(lines[0])));
    }
  };
  let [, label] = quotesIn(query);
  if (!label) {
    await compareIcons();
    await run('hover', ref('menuitem "Playback"'));
    await compareIcons();
    [label] = lowest([...distances], ([, distance]) => distance);
  }
  await run('select', ref('menu', 'button "Menu"'), top.includes(label) ? label : `Playback > ${label}`);
}

export const solutions = {
  'button-delay': async ({ run, ref, query }) => {
    // The wait counts from the first click's start, since its reply comes only when the page has settled.
    const due = Date.now() + 1000 * partsOf(query, /wait (\d+)/)[0];
    await run('click', ref('button "ONE"'));
    await run('wait', `${Math.max(due - Date.now() - 20, 1)}`);
    await run('click', ref('button "TWO"'));
  },
  'click-button': clickQuoted('button'),
  'click-button-sequence': clickButtons,
  'click-collapsible': expandAndSubmit,
  'click-collapsible-2': findLink('expand'),
  'click-collapsible-2-nodelay': findLink('expand'),
  'click-collapsible-nodelay': expandAndSubmit,
  'click-dialog': clickInDialog,
  'click-dialog-2': clickInDialog,
  'click-link': clickQuoted('generic'),
  'click-menu': ({ run, ref, query }) =>
    run('select', ref('menu'), query.replace('Select ', '').replaceAll('>', ' > ')),
  'click-menu-2': clickMenuItem,
  'click-tab': ({ run, query }) => run('click', named('link', /Tab #\d+/.exec(query)[0])),
  'click-tab-2': findLink('select'),
  'click-tab-2-easy': findLink('select'),
  'click-tab-2-hard': findLink('select'),
  'click-tab-2-medium': findLink('select'),
  'click-test': ({ run, ref }) => run('click', ref('button "Click Me!"')),
  'click-test-2': clickButtons,
  'click-test-transfer': clickButtons,
  'click-widget': async ({ run, query, snapshot }) => {
    const [kind] = quotesIn(query);
    if (!kind.startsWith('text')) return run('click', refsIn(snapshot, kind)[0]);
    // A snapshot does not tell a text area from a field of one line.
    const inputs = refsIn(await run('find', '--role', 'input'), 'textbox');
    await run(
      'click',
      refsIn(snapshot, 'textbox').find((ref) => inputs.includes(ref) === (kind === 'text')),
    );
  },
  'focus-text': focusField,
  'focus-text-2': focusField,
  'generate-number': async ({ run, query }) => {
    const bound = Number(/\d+/.exec(query));
    const tests = {
      less: (n) => n < bound,
      greater: (n) => n > bound,
      odd: (n) => n % 2 === 1,
      even: (n) => n % 2 === 0,
    };
    const fits = tests[/less|greater|odd|even/.exec(query)[0]];
    let number;
    // The same number again changes nothing.
    do number = /text "(\d+)"$/m.exec(newIn(await run('click', 'button "Generate"')))?.[1];
    while (!number || !fits(Number(number)));
    await run('click', 'button "Submit"');
  },
  'navigate-tree': async ({ run, query, snapshot }) => {
    const name = JSON.stringify(quotesIn(query)[0]);
    for (let tree = snapshot; ; tree = await run('snapshot')) {
      const line = linesIn(areaIn(tree)).find((line) => line.includes(name));
      if (line) return run('click', `list >> text ${name}`);
      const closed = elementsIn(tree).find(({ details }) => details.includes('expandable'));
      assert.ok(closed, `The tree has no ${name}`);
      await run('click', closed.ref);
    }
  },
  'odd-or-even': async ({ run, ref, snapshot }) => {
    for (const [, odd, number, even] of snapshot.matchAll(/"Odd" \[(e\d+)\]\n.*"(-?\d+)"\n.*"Even" \[(e\d+)\]/g)) {
      await run('click', number % 2 ? odd : even);
    }
    await run('click', ref('button "Submit"'));
  },
  'unicode-test': clickQuoted('button'),
};
