import Sortable from 'sortablejs';
import { main, report } from './report.js';

// As boards for touch screens do, `?delay=200` makes a card wait before it can be dragged.
const delay = Number(new URLSearchParams(window.location.search).get('delay'));
const columns = { Planned: ['Plan', 'Build', 'Test', 'Ship'], Done: ['Sketch'] };

const card = (name) =>
  `<li data-id="${name}" style="margin: 8px; padding: 16px; border: 1px solid; cursor: move">${name}`;
main.style.display = 'flex';
main.innerHTML = Object.entries(columns)
  .map(
    ([name, cards]) =>
      `<section><h2>${name}</h2><ul style="width: 200px; height: 400px">${cards.map(card).join('')}</ul></section>`,
  )
  .join('');

const reportCards = () => report(lists.map((list) => list.toArray()));
const lists = [...main.querySelectorAll('ul')].map(
  (list) => new Sortable(list, { group: 'board', delay, onEnd: reportCards }),
);
reportCards();
