// Tasks in small applications: mail, shops, feeds and a terminal.
import { textsIn } from './episode.js';
import { complete, pickDate } from './forms.js';
import {
  areaIn,
  elementsIn,
  firstTextIn,
  hinted,
  linesIn,
  lowest,
  named,
  newIn,
  ordinalsIn,
  partsOf,
  piecesIn,
  quotesIn,
  refsIn,
} from './replies.js';

function bookBest({ run, query }, page) {
  const offers = piecesIn(page, /"Duration:"/).map((offer) => {
    const [hours, minutes, price] = partsOf(offer, /(\d+)h (\d+)m[^$]*\$(\d+)/).map(Number);
    return { ref: refsIn(offer, 'button')[0], cost: /shortest|longest/.test(query) ? 60 * hours + minutes : price };
  });
  return run('click', lowest(offers, ({ cost }) => (/longest|expensive/.test(query) ? -cost : cost)).ref);
}

async function bookFlight(caller) {
  const { run, ref, query } = caller;
  const [from, to, date] = partsOf(query, /from: (.*) to: (.*) on ([\d/]+)/);
  await complete(caller, ref('textbox "From:"'), from, (airport) => airport.includes(from));
  await complete(caller, ref('textbox "To:"'), to, (airport) => airport.includes(to));
  await pickDate(caller, date);
  await run('click', ref('button "Search"'));
  await bookBest(caller, await run('snapshot'));
}

/** What an instruction in free words asks for, judged by its verbs and by the words around its names. */
function requestIn(query, senders) {
  const text = /"(.*)"/.exec(query)?.[1];
  const words = query.replace(/".*"/, '');
  const mentioned = senders.filter((name) => new RegExp(`\\b${name}s?\\b`).test(words));
  const isSource = (name) => new RegExp(`\\b(from|by|of) ${name}\\b|\\b${name}(['’]?s\\b| sent| wrote)`).test(words);
  const sender = mentioned.find(isSource) ?? mentioned.find((name) => !words.includes(`to ${name}`)) ?? mentioned[0];
  if (text !== undefined) return { sender, text };
  if (/\b(delet|trash|remov|eras|rid\b|discard)/i.test(words)) return { sender, icon: 'trash' };
  if (/\b(star(red)?|important|importance|flag|mark|favou?rite)\b/i.test(words)) return { sender, icon: 'star' };
  const others = [...words.matchAll(/\b[A-Z][\w-]+/g)].filter(
    ([name]) => name.replace(/s$/, '') !== sender && name !== sender,
  );
  const isTarget = ({ index }) => /\b(to|with) $/.test(words.slice(0, index));
  const isInSentence = ({ index }) => /[^.?!] $/.test(words.slice(0, index));
  return { sender, recipient: (others.find(isTarget) ?? others.find(isInSentence) ?? others[0])?.[0] ?? sender };
}

const senderOf = (mail) => textsIn(mail)[0];

async function handleMail({ run, ref, query, snapshot }) {
  const mails = piecesIn(snapshot, /generic \[clickable\] \[e\d+\] > text/);
  const { sender, icon, text, recipient } = requestIn(query, mails.map(senderOf));
  const mail = mails.findLast((mail) => senderOf(mail) === sender);
  if (icon) return run('click', hinted(mail, icon));
  await run('click', elementsIn(mail)[0].ref);
  const draft = newIn(await run('click', ref(named('generic', recipient ? 'Forward' : 'Reply'))));
  await run('fill', refsIn(draft, 'textbox')[0], recipient ?? text);
  await run('click', hinted(draft, recipient ? 'send forward' : 'send reply'));
}

function postsAsked({ query, snapshot }) {
  const [user] = partsOf(query, /(@[^\s,]+)/);
  return piecesIn(areaIn(snapshot), /text ".*@/).filter((post) => firstTextIn(post).split(' ').includes(user));
}

async function markPosts(caller) {
  const { run, ref, query } = caller;
  const posts = postsAsked(caller).slice(0, /on (\d+) post/.exec(query)?.[1]);
  for (const post of posts) await run('click', hinted(post, quotesIn(query)[0].toLowerCase()));
  await run('click', ref('button "Submit"'));
}

export const solutions = {
  'book-flight': bookFlight,
  'book-flight-nodelay': bookFlight,
  'buy-ticket': (caller) => bookBest(caller, caller.snapshot),
  'email-inbox': handleMail,
  'email-inbox-delete': handleMail,
  'email-inbox-forward': handleMail,
  'email-inbox-forward-nl': handleMail,
  'email-inbox-forward-nl-turk': handleMail,
  'email-inbox-important': handleMail,
  'email-inbox-nl-turk': handleMail,
  'email-inbox-noscroll': handleMail,
  'email-inbox-reply': handleMail,
  'email-inbox-star-reply': handleMail,
  'order-food': async ({ run, ref, query, snapshot }) => {
    const dishes = piecesIn(areaIn(snapshot), /- text /);
    const [, count, kind] = /(\d+) items that are (.*)/.exec(query) ?? [];
    const order = kind
      ? Array(Number(count)).fill(dishes.find((dish) => dish.includes(named('img', kind))))
      : dishes.filter((dish) => query.includes(firstTextIn(dish)));
    for (const dish of order) await run('click', elementsIn(dish).find(({ name }) => name === '+').ref);
    await run('click', ref('button "Order!"'));
  },
  'phone-book': async ({ run, ref, query, snapshot }) => {
    const [name, detail] = partsOf(query, /^Find (.*) in the .* their (\w+)/);
    for (let page = snapshot; !page.includes(named('heading', name));) page = newIn(await run('click', 'link ">"'));
    await run('snapshot');
    await run('click', ref(/generic ".*"/, `"${detail[0].toUpperCase()}${detail.slice(1)}:"`));
  },
  'search-engine': async ({ run, ref, query }) => {
    const resultsIn = (page) => elementsIn(page).filter(({ role, name }) => role === 'link' && !/^[\d<>]+$/.test(name));
    await run('fill', ref('textbox'), quotesIn(query)[0]);
    const { length } = resultsIn(await run('click', ref('button "Search"')));
    const [index] = ordinalsIn(query);
    if (index >= length) await run('click', ref(`link "${Math.floor(index / length) + 1}"`));
    await run('click', resultsIn(await run('snapshot'))[index % length].ref);
  },
  'social-media': async (caller) => {
    const { run, query } = caller;
    const [[post], [action]] = [postsAsked(caller), quotesIn(query)];
    if (post.includes(`[hint="${action.toLowerCase()}"]`)) return run('click', hinted(post, action.toLowerCase()));
    const menu = linesIn(newIn(await run('click', hinted(post, 'more'))));
    await run('click', elementsIn(menu.find((line) => line.includes(`"${action}`)))[0].ref);
  },
  'social-media-all': markPosts,
  'social-media-some': markPosts,
  terminal: async ({ run, ref, query }) => {
    const enter = async (command) => (await run('type', ref('textbox'), command), run('press', 'Enter'));
    const files = partsOf(await enter('ls'), /"user\$ ls" (.*)/)
      .flatMap(textsIn)[0]
      .split(' ');
    const extension = /extension (\.\S+)/.exec(query)?.[1];
    await enter(`rm ${files.find((file) => (extension ? file.endsWith(extension) : !file.includes('.')))}`);
  },
};
