// How many of the words that a page shows are in its snapshot. The browser's own layout says which are shown.
import { basename } from 'node:path';
import { unhide } from './pages';
import type { Tool } from './tools';

/** The text that has a size, is not transparent, and is neither off the page nor in a box that has shrunk to nothing. */
const shownText = `(() => {
  const [range, parts] = [new Range(), []];
  const isShrunk = (box) => getComputedStyle(box).overflow !== 'visible' && Math.min(box.offsetWidth, box.offsetHeight) <= 1;
  for (const walker = document.createTreeWalker(document.body, 4); walker.nextNode(); ) {
    const { data, parentElement } = walker.currentNode;
    range.selectNode(walker.currentNode);
    const { width, height, right, bottom } = range.getBoundingClientRect();
    let isShown = width > 1 && height > 1 && right > 0 && bottom > 0;
    isShown &&= parentElement.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    for (let box = parentElement; isShown && box !== document.body; box = box.parentElement) isShown = !isShrunk(box);
    if (isShown) parts.push(data);
  }
  return parts;
})()`;

const wordsIn = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** The texts in quotation marks, with nothing between their words, since markup may split a word. */
const lettersIn = (snapshot: string): string =>
  wordsIn([...snapshot.matchAll(/"(?:[^"\\]|\\.)*"/g)].map(([text]) => JSON.parse(text) as string).join(' ')).join('');

/** A text counts only if it is there whole, so a common word elsewhere on the page does not stand in for it. */
export async function reportWords(handrail: Tool, urls: string[]): Promise<void> {
  console.log('\nVisible words\n\n| Page | Shown | Missing from the snapshot |\n|---|--:|--:|');
  let [allShown, allMissing] = [0, 0];
  for (const url of urls) {
    await handrail.open(url);
    await handrail.evaluate(unhide);
    const letters = lettersIn(await handrail.fullSnapshot());
    const texts = (JSON.parse(await handrail.evaluate(shownText)) as string[]).map(wordsIn);
    const missing = texts.filter((words) => !letters.includes(words.join('')));
    for (const words of missing) console.error(`${basename(url)} lacks: ${words.join(' ').slice(0, 100)}`);
    console.log(`| ${basename(url, '.html')} | ${texts.flat().length} | ${missing.flat().length} |`);
    allShown += texts.flat().length;
    allMissing += missing.flat().length;
  }
  await handrail.close();
  console.log(`\n${(100 - (100 * allMissing) / allShown).toFixed(2)}% of ${allShown} words are in the snapshots.`);
}
