// Snapshots and clicks on the web, beside the peers and beside the least that a snapshot could cost.
import { encode } from 'gpt-tokenizer';
import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { chartOf } from './chart';
import { median } from './median';
import { snapshotPages } from './pages';
import { run, starters, type Tool } from './tools';

const stepPages = ['/counter-3000', '/counter-tiny'];

type Figures = Map<string, number>;

// It reads each element's tag and whether it shows, and each text. It has no roles, names or refs.
const bareWalk = `(() => {
  const [start, parts] = [performance.now(), []];
  const isShown = (node) => node.nodeType === 3 || getComputedStyle(node).display !== 'none' ? 1 : 2;
  for (const walker = document.createTreeWalker(document.body, 5, isShown); walker.nextNode(); )
    parts.push(walker.currentNode.data ?? walker.currentNode.localName);
  return parts.join().length && performance.now() - start;
})()`;

/** With no roles, states, quotation marks or nesting. */
const wordsAndRefsIn = (snapshot: string): string =>
  [...snapshot.matchAll(/"((?:[^"\\]|\\.)*)"|\[e\d+\]/g)].map(([ref, words]) => words ?? ref).join(' ');

const meanOf = (ratios: number[]): number =>
  Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);

function expectIn(text: string, part: string, tool: Tool): void {
  if (!text.includes(part)) throw new Error(`${tool.name} did not show "${part}"`);
}

async function measure(tool: Tool, origin: string, runs: number, sizes: Figures): Promise<Figures> {
  const figures: Figures = new Map();
  for (const page of snapshotPages) {
    await tool.open(origin + page);
    if (tool.name === 'handrail') sizes.set(page, Number(await tool.evaluate("document.querySelectorAll('*').length")));
    const text = await tool.fullSnapshot();
    figures.set(`tokens ${page}`, encode(text).length);
    if (tool.name === 'handrail') figures.set(`words ${page}`, encode(wordsAndRefsIn(text)).length);
    // Each new body carries a mark, so that a stale snapshot cannot pass. Its layout is done before the clock
    // starts: the peers wait after a script, and would otherwise have it for free.
    const replace = (run: number): Promise<string> =>
      tool.evaluate(
        `(document.body.innerHTML = '<p>Edition${run}</p>' + (window.original ??= document.body.innerHTML), document.body.offsetHeight)`,
      );
    const fresh = async (run: number): Promise<void> => expectIn(await tool.fullSnapshot(), `Edition${run}`, tool);
    figures.set(`fresh ${page}`, await median(runs, fresh, replace));
    figures.set(`unchanged ${page}`, await median(runs, () => fresh(runs)));
    if (tool.name !== 'handrail') continue;
    const walks: number[] = [];
    for (let count = 0; count < runs; count++) {
      await replace(count);
      walks.push(Number(await tool.evaluate(bareWalk)));
    }
    figures.set(`bare ${page}`, walks.sort((a, b) => a - b)[runs >> 1] ?? NaN);
  }
  for (const page of stepPages) {
    await tool.open(origin + page);
    const ref =
      tool.refIn((await tool.fullSnapshot()).split('\n').find((line) => line.includes('"Add one"')) ?? '') ?? '';
    figures.set(
      `step ${page}`,
      await median(2 * runs + 1, async (run) => expectIn(await tool.step(ref), `Total: ${run + 1}`, tool)),
    );
  }
  return figures;
}

function report(title: string, kind: string, pages: string[], results: Map<string, Figures>, sizes: Figures): void {
  const names = [...results.keys()];
  console.log(`\n${title}\n\n| Page | ${names.join(' | ')} | Ratio |\n|---|${'--:|'.repeat(names.length + 1)}`);
  const ratios = pages.map((page) => {
    const [ours = NaN, ...peers] = names.map((name) => results.get(name)?.get(`${kind} ${page}`) ?? NaN);
    const ratio = kind === 'tokens' ? ours / Math.min(...peers) : Math.min(...peers) / ours;
    const label = basename(page, '.html') + (sizes.has(page) ? ` (${String(sizes.get(page))} elements)` : '');
    console.log(
      `| ${label} | ${[ours, ...peers].map((figure) => figure.toFixed(figure < 100 ? 1 : 0)).join(' | ')} | ${ratio.toFixed(2)} |`,
    );
    return ratio;
  });

  if (kind !== 'step') console.log(`| Geometric mean |${' |'.repeat(names.length)} ${meanOf(ratios).toFixed(2)} |`);
}

export async function reportPages(
  root: string,
  scratch: string,
  origin: string,
  runs: number,
  only?: string,
): Promise<void> {
  const results = new Map<string, Figures>();
  const sizes: Figures = new Map();
  for (const [name, start] of Object.entries(starters(root, scratch))) {
    if (name !== 'handrail' && only !== undefined && name !== only) continue;
    console.error(`measuring ${name}`);
    const tool = await start();
    try {
      results.set(name, await measure(tool, origin, runs, sizes));
    } finally {
      await tool.close();
    }
  }
  report(
    'Full snapshot after the body was replaced, in ms. Ratio: fastest peer over handrail.',
    'fresh',
    snapshotPages,
    results,
    sizes,
  );
  report('Full snapshot of an unchanged page, in ms.', 'unchanged', snapshotPages, results, sizes);
  report('Tokens of the full snapshot. Ratio: handrail over smallest peer.', 'tokens', snapshotPages, results, sizes);
  report('A click and its outcome, in ms. Ratio: fastest peer over handrail.', 'step', stepPages, results, sizes);

  const meanFor = (name: string, kind: string, more = 0): number =>
    meanOf(snapshotPages.map((page) => more + (results.get(name)?.get(`${kind} ${page}`) ?? NaN)));
  const start = await median(21, () => run(join(root, 'build/bin/handrail'), ['--version']));
  const floor = meanFor('handrail', 'bare', start);
  console.log(`\nA process start (${start.toFixed(1)} ms) and a bare walk of a new body: ${floor.toFixed(1)} ms.`);
  console.log(`A snapshot of a new body takes ${(meanFor('handrail', 'fresh') / floor).toFixed(1)} times that.`);
  const share = meanFor('handrail', 'words') / meanFor('handrail', 'tokens');
  console.log(`The pages' own words and the refs are ${(100 * share).toFixed(0)}% of handrail's tokens.`);
  const bars = (kind: string): [string, number][] => [...results.keys()].map((name) => [name, meanFor(name, kind)]);
  const chart = chartOf([
    ['A full snapshot after the body was replaced', [['a start and a bare walk', floor], ...bars('fresh')]],
    ['A full snapshot of an unchanged page', bars('unchanged')],
  ]);
  writeFileSync(join(root, 'build/snapshots.svg'), chart);
}
