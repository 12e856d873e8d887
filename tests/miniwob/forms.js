// Tasks of typing and choosing.
import { sourceOf, textsIn } from './episode.js';
import {
  areaIn,
  elementsIn,
  fieldsIn,
  firstTextIn,
  hinted,
  linesIn,
  named,
  newIn,
  ordinalsIn,
  partsOf,
  quotesIn,
  refsIn,
} from './replies.js';

const submit = ({ run, ref }) => run('click', ref('button "Submit"'));

const submitted = (solve) => async (caller) => {
  await solve(caller);
  await submit(caller);
};

/** A task whose answer goes into its last field. */
const answered = (answer) =>
  submitted(async (caller) => caller.run('fill', refsIn(caller.snapshot, 'textbox').at(-1), `${await answer(caller)}`));

const enterText = answered(({ query }) => quotesIn(query)[0]);

const checkNamed = submitted(async ({ run, ref, query }) => {
  const names = partsOf(query, /^Select (.*) and click/)[0].split(', ');
  for (const name of names) if (name !== 'nothing') await run('check', ref(named('checkbox', name)));
});

const selectNamed = (role) =>
  submitted(({ run, ref, query }) => run('select', ref(role), ...partsOf(query, /^Select (.*) from/)[0].split(', ')));

const copyPaste = submitted(async ({ run, query, snapshot }) => {
  const fields = refsIn(snapshot, 'textbox');
  const empty = hinted(snapshot, 'answer input');
  await run('copy', fields.filter((field) => field !== empty)[ordinalsIn(query)[0] ?? 0]);
  await run('paste', empty);
});

/** Chooses MM/DD/YYYY in the calendar that a read-only field opens. */
export async function pickDate({ run, ref }, date) {
  const [month, day, year] = date.split('/').map(Number);
  const calendar = await run('click', ref('textbox [readonly]'));
  const shown = new Date(`1 ${partsOf(calendar, /text "(\w+\s\d{4})"/)[0]}`);
  const months = 12 * (year - shown.getFullYear()) + month - 1 - shown.getMonth();
  for (let i = 0; i < Math.abs(months); i++) await run('click', named('generic', months < 0 ? 'Prev' : 'Next'));
  await run('click', `link "${day}"`);
}

/** Types the start of an entry, and takes the first suggestion that fits. */
export async function complete({ run }, field, start, fits) {
  const lines = linesIn(newIn(await run('fill', field, start))).filter((line) => line.includes('listitem [clickable]'));
  await run(
    'click',
    refsIn(
      lines.find((line) => fits(textsIn(line)[0])),
      'listitem',
    )[0],
  );
}

const chooseDate = submitted((caller) => pickDate(caller, /[\d/]+/.exec(caller.query)[0]));

const autocomplete = submitted((caller) => {
  const [start, end = ''] = quotesIn(caller.query);
  return complete(caller, caller.ref('textbox "Tags:"'), start, (item) => item.startsWith(start) && item.endsWith(end));
});

const stepBy = async (run, ref, steps, down, up) =>
  steps && run('press', ref, steps < 0 ? down : up, '--count', `${Math.abs(steps)}`);

async function logIn({ run, ref, query, snapshot }) {
  const fields = refsIn(snapshot, 'textbox');
  for (const [i, text] of quotesIn(query).entries()) {
    // The focus may bring up a question, which disables the form.
    if ((await run('click', fields[i])).includes('button "Cancel"')) await run('click', ref('button "Cancel"'));
    await run('fill', fields[i], text);
  }
  await run('click', refsIn(snapshot, 'button')[0]);
}

async function searchMovies({ run, query, snapshot }) {
  const [genre, director, year] = partsOf(query, /for (.*) movies directed by (.*) from year (\d+)/);
  // Each layout has its labels in the order of its fields, but one has them below.
  const labels = areaIn(snapshot).match(/Genre|Director|Year|Date/g);
  for (const [i, field] of refsIn(snapshot, 'textbox').entries()) {
    await run('fill', field, { Genre: genre, Director: director }[labels[i]] ?? year);
  }
  await run('click', elementsIn(snapshot).find(({ name }) => /^(Submit|Search|Go!)$/.test(name)).ref);
}

async function readTable(run) {
  const rows = (await run('table')).split(/\r?\n/);
  return Object.fromEntries(rows.map((row) => partsOf(row, /^(.*?),"?(.*?)"?$/)));
}

const scrollToEnd = (run, field, end) => run('scroll', field, end === 'top' ? 'up' : 'down', '10000');

export const solutions = {
  'choose-date': chooseDate,
  'choose-date-easy': chooseDate,
  'choose-date-medium': chooseDate,
  'choose-date-nodelay': chooseDate,
  'choose-list': selectNamed('combobox'),
  'click-checkboxes': checkNamed,
  'click-checkboxes-large': checkNamed,
  'click-checkboxes-soft': submitted(async ({ run, query, snapshot }) => {
    // A script knows no English, so the package's own lists of synonyms are its dictionary.
    const synonyms = sourceOf('click-checkboxes-soft').match(/\['.*'\]/g);
    const words = partsOf(query, /similar to (.*) and click/)[0].split(', ');
    const isAsked = (name) =>
      synonyms.some((list) => list.includes(`'${name}'`) && words.some((word) => list.includes(`'${word}'`)));
    for (const { role, name, ref } of elementsIn(snapshot))
      if (role === 'checkbox' && isAsked(name)) await run('check', ref);
  }),
  'click-checkboxes-transfer': checkNamed,
  'click-option': submitted(({ run, ref, query }) => run('check', ref(named('radio', query.split(' ')[1])))),
  'click-scroll-list': selectNamed('listbox'),
  'copy-paste': copyPaste,
  'copy-paste-2': copyPaste,
  'enter-date': answered(({ query }) => {
    const [month, day, year] = partsOf(query, /(\d+)\/(\d+)\/(\d+)/);
    return `${year}-${month}-${day}`;
  }),
  'enter-password': submitted(async ({ run, query, snapshot }) => {
    for (const field of refsIn(snapshot, 'textbox')) await run('fill', field, quotesIn(query)[0]);
  }),
  'enter-text': enterText,
  'enter-text-2': answered(({ query }) => {
    const [text] = quotesIn(query);
    return query.includes('upper case') ? text.toUpperCase() : text.toLowerCase();
  }),
  'enter-text-dynamic': enterText,
  'enter-time': answered(({ query }) => {
    const [hour, minute, half] = partsOf(query, /(\d+):(\d+)\s([AP])M/);
    return `${String((hour % 12) + (half === 'P' ? 12 : 0)).padStart(2, '0')}:${minute}`;
  }),
  'find-word': answered(({ query, snapshot }) => firstTextIn(areaIn(snapshot)).match(/\w+/g)[ordinalsIn(query)[0]]),
  'form-sequence': submitted(async ({ run, query, snapshot }) => {
    // The slider has no role, so `fill` does not take it.
    const steps = partsOf(query, /(-?\d+)/)[0] - firstTextIn(areaIn(snapshot));
    await stepBy(run, refsIn(snapshot, 'generic')[0], steps, 'ArrowLeft', 'ArrowRight');
    await run('check', refsIn(snapshot, 'checkbox')[ordinalsIn(query)[0]]);
  }),
  'form-sequence-2': submitted(async ({ run, query, snapshot }) => {
    const [radio, field] = ordinalsIn(query);
    await run('check', refsIn(snapshot, 'radio')[radio]);
    await run('fill', refsIn(snapshot, 'textbox')[field], quotesIn(query)[0]);
  }),
  'form-sequence-3': async ({ run, ref, query }) => {
    await run('select', ref('generic "▾"'), partsOf(query, /^Choose (.*) from/)[0]);
    await run('click', ref(named('button', quotesIn(query)[0])));
  },
  'guess-number': async (caller) => {
    let [low, high] = partsOf(caller.query, /(\d+)-(\d+)/).map(Number);
    while (low <= high) {
      const guess = Math.floor((low + high) / 2);
      await caller.run('fill', 'spinbutton', `${guess}`);
      const feedback = newIn(await submit(caller));
      if (feedback.includes('lower')) high = guess - 1;
      else if (feedback.includes('higher')) low = guess + 1;
      else return;
    }
  },
  'login-user': logIn,
  'login-user-popup': logIn,
  'multi-layouts': searchMovies,
  'multi-orderings': searchMovies,
  'read-table': answered(async ({ run, query }) => (await readTable(run))[partsOf(query, /value of (.*) into/)[0]]),
  'read-table-2': submitted(async ({ run }) => {
    const values = await readTable(run);
    for (const { ref, label } of fieldsIn(await run('form'))) await run('fill', ref, values[label.replace(/:$/, '')]);
  }),
  'scroll-text': answered(async ({ run, snapshot }) =>
    (await run('get', refsIn(snapshot, 'textbox')[0], 'value')).match(/\w+/g).at(-1),
  ),
  'scroll-text-2': submitted(({ run, ref, query }) => scrollToEnd(run, ref('textbox'), /top|bottom/.exec(query)[0])),
  'sign-agreement': async ({ run, ref, query }) => {
    const [name, button = 'Cancel'] = quotesIn(query);
    if (name) {
      await scrollToEnd(run, ref('textbox'), 'bottom');
      await run('fill', ref('textbox "Name"'), name);
    }
    await run('click', ref(named('button', button)));
  },
  'simple-algebra': answered(({ snapshot }) => {
    const [left, operator, right, result] = partsOf(snapshot, /(\w+) ([-+]) (\w+) = (\d+)/);
    const sign = operator === '+' ? 1 : -1;
    return left === 'x' ? result - sign * right : sign * (result - left);
  }),
  'simple-arithmetic': answered(({ snapshot }) => {
    const [a, operator, b] = partsOf(snapshot, /(\d+) ([-+x]) (\d+) =/);
    return { '+': Number(a) + Number(b), '-': a - b, x: a * b }[operator];
  }),
  'use-autocomplete': autocomplete,
  'use-autocomplete-nodelay': autocomplete,
  // The field refuses typing, so `fill` fails.
  'use-spinner': submitted(({ run, query, snapshot }) => {
    const steps = partsOf(query, /(-?\d+)/)[0] - partsOf(snapshot, /value="(-?\d+)"/)[0];
    return stepBy(run, 'spinbutton', steps, 'ArrowDown', 'ArrowUp');
  }),
};
