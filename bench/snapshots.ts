// Snapshots and clicks on the web, beside the peers and beside the least that a snapshot could cost.
import { encode } from 'gpt-tokenizer';
import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chartOf } from './chart';
import { unhide } from './pages';
import { starters, type Tool } from './tools';

const stepPages = ['/counter-3000', '/counter-tiny'];

const [paintMs, restMs] = [250, 20];

type Figures = Map<string, number>;

// It reads each element's tag and whether it shows, and each text. It has no roles, names or refs.
const bareWalk = `(() => {
  const parts = [];
  const isShown = (node) => node.nodeType === 3 || getComputedStyle(node).display !== 'none' ? 1 : 2;
  for (const walker = document.createTreeWalker(document.body, 5, isShown); walker.nextNode(); )
    parts.push(walker.currentNode.data ?? walker.currentNode.localName);
  return parts.join().length;
})()`;

const middleOf = (times: number[]): number => times.toSorted((a, b) => a - b)[times.length >> 1] ?? NaN;

/** With no roles, states, quotation marks or nesting. */
const wordsAndRefsIn = (snapshot: string): string =>
  [...snapshot.matchAll(/"((?:[^"\\]|\\.)*)"|\[e\d+\]/g)].map(([ref, words]) => words ?? ref).join(' ');

const meanOf = (ratios: number[]): number =>
  Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);

function expectIn(text: string, part: string, tool: Tool): void {
  if (!text.includes(part)) throw new Error(`${tool.name} did not show "${part}"`);
}

/** Medians, with the tools taking turns in each run, so that all meet the same load. The first run warms up. */
async function inTurns(
  tools: Tool[],
  runs: number,
  measured: (tool: Tool, run: number) => Promise<unknown>,
  before?: (tool: Tool, run: number) => Promise<unknown>,
): Promise<number[]> {
  const times = tools.map((): number[] => []);
  for (let run = 0; run <= runs; run++) {
    for (const [at, tool] of tools.entries()) {
      // Until its browser has painted, or collected the garbage of the last turn.
      await before?.(tool, run).then(() => sleep(paintMs));
      const start = performance.now();
      await measured(tool, run);
      if (run > 0) times[at]?.push(performance.now() - start);
      await sleep(restMs);
    }
  }
  return times.map(middleOf);
}

// Each new body carries a mark, so that a stale snapshot cannot pass. Its layout is done before the clock starts: the
// peers wait after a script, and would otherwise have it for free.
const replaceBody = (tool: Tool, run: number): Promise<string> =>
  tool.evaluate(
    `(document.body.innerHTML = '<p>Edition${run}</p>' + (window.original ??= document.body.innerHTML), document.body.offsetHeight)`,
  );

async function measure(
  tools: Tool[],
  pages: string[],
  stepUrls: string[],
  runs: number,
  sizes: Figures,
): Promise<Map<string, Figures>> {
  const results = new Map(tools.map(({ name }): [string, Figures] => [name, new Map<string, number>()]));
  const record = (key: string, figures: number[]): void =>
    figures.forEach((figure, at) => results.get(tools[at]?.name ?? '')?.set(key, figure));
  const [handrail] = tools as [Tool];
  for (const page of pages) {
    console.error(`measuring ${page}`);
    const texts: string[] = [];
    for (const tool of tools) {
      await tool.open(page);
      await tool.evaluate(unhide);
      texts.push(await tool.fullSnapshot());
    }
    sizes.set(page, Number(await handrail.evaluate("document.querySelectorAll('*').length")));
    record(
      `tokens ${page}`,
      texts.map((text) => encode(text).length),
    );
    record(`words ${page}`, [encode(wordsAndRefsIn(texts[0] ?? '')).length]);
    const look = async (tool: Tool, run: number): Promise<void> =>
      expectIn(await tool.fullSnapshot(), `Edition${run}`, tool);
    record(`fresh ${page}`, await inTurns(tools, runs, look, replaceBody));
    record(`unchanged ${page}`, await inTurns(tools, runs, (tool) => look(tool, runs)));
    const walks: number[] = [];
    for (let count = 0; count < runs; count++) {
      await replaceBody(handrail, count);
      await sleep(paintMs);
      const start = performance.now();
      await handrail.evaluate(bareWalk);
      walks.push(performance.now() - start);
      await sleep(restMs);
    }
    record(`floor ${page}`, [middleOf(walks)]);
  }
  for (const page of stepUrls) {
    const refs = new Map<Tool, string>();
    for (const tool of tools) {
      await tool.open(page);
      refs.set(
        tool,
        tool.refIn((await tool.fullSnapshot()).split('\n').find((line) => line.includes('"Add one"')) ?? '') ?? '',
      );
    }
    const step = async (tool: Tool, run: number): Promise<void> =>
      expectIn(await tool.step(refs.get(tool) ?? ''), `Total: ${run + 1}`, tool);
    record(`step ${page}`, await inTurns(tools, 2 * runs + 1, step));
  }
  return results;
}

/** The ratio is to the better of agent-browser and Playwright. The last row has it with Chrome DevTools MCP too. */
function report(title: string, kind: string, pages: string[], results: Map<string, Figures>, sizes: Figures): void {
  const names = [...results.keys()];
  const figuresOf = (page: string, tools: string[]): number[] =>
    tools.map((name) => results.get(name)?.get(`${kind} ${page}`) ?? NaN);
  const ratioOf = (page: string, tools: string[]): number => {
    const [ours = NaN, ...peers] = figuresOf(page, tools);
    return kind === 'tokens' ? ours / Math.min(...peers) : Math.min(...peers) / ours;
  };
  const main = names.filter((name) => name !== 'chrome-devtools-mcp' || names.length === 2);
  console.log(`\n${title}\n\n| Page | ${names.join(' | ')} | Ratio |\n|---|${'--:|'.repeat(names.length + 1)}`);
  for (const page of pages) {
    const label = basename(page, '.html') + (sizes.has(page) ? ` (${String(sizes.get(page))} elements)` : '');
    const figures = figuresOf(page, names).map((figure) => figure.toFixed(figure < 100 ? 1 : 0));
    console.log(`| ${label} | ${figures.join(' | ')} | ${ratioOf(page, main).toFixed(2)} |`);
  }
  if (kind === 'step') return;
  for (const [label, tools] of [
    ['Geometric mean', main],
    ['The same, to the best of all', names],
  ] as const) {
    const mean = meanOf(pages.map((page) => ratioOf(page, tools)));
    console.log(`| ${label} |${' |'.repeat(names.length)} ${mean.toFixed(2)} |`);
  }
}

export async function reportPages(
  root: string,
  scratch: string,
  origin: string,
  pages: string[],
  runs: number,
  only?: string,
): Promise<void> {
  const sizes: Figures = new Map();
  const tools: Tool[] = [];
  const steps = stepPages.map((path) => origin + path);
  let results: Map<string, Figures>;
  try {
    for (const [name, start] of Object.entries(starters(root, scratch))) {
      if (name === 'handrail' || (only ?? name) === name) tools.push(await start());
    }
    results = await measure(tools, pages, steps, runs, sizes);
  } finally {
    for (const tool of tools) await tool.close();
  }
  report(
    'Full snapshot after the body was replaced, in ms. Ratio: fastest peer over handrail.',
    'fresh',
    pages,
    results,
    sizes,
  );
  report('Full snapshot of an unchanged page, in ms.', 'unchanged', pages, results, sizes);
  report('Tokens of the full snapshot. Ratio: handrail over smallest peer.', 'tokens', pages, results, sizes);
  report('A click and its outcome, in ms. Ratio: fastest peer over handrail.', 'step', steps, results, sizes);

  const meanFor = (name: string, kind: string): number =>
    meanOf(pages.map((page) => results.get(name)?.get(`${kind} ${page}`) ?? NaN));
  const floor = meanFor('handrail', 'floor');
  const best = meanOf(
    pages.map((page) =>
      Math.min(...[...results.values()].slice(1, 3).map((figures) => figures.get(`fresh ${page}`) ?? NaN)),
    ),
  );
  console.log(
    `\nThe floor, a whole call that makes a bare walk of a new body: ${floor.toFixed(1)} ms, a ratio of ${(best / floor).toFixed(1)}.`,
  );
  console.log(`A snapshot of a new body takes ${(meanFor('handrail', 'fresh') / floor).toFixed(1)} times that.`);
  const share = meanFor('handrail', 'words') / meanFor('handrail', 'tokens');
  console.log(`The pages' own words and the refs are ${(100 * share).toFixed(0)}% of handrail's tokens.`);
  const bars = (kind: string): [string, number][] => [...results.keys()].map((name) => [name, meanFor(name, kind)]);
  const chart = chartOf([
    ['A full snapshot after the body was replaced', [['a bare walk', floor], ...bars('fresh')]],
    ['A full snapshot of an unchanged page', bars('unchanged')],
  ]);
  writeFileSync(join(root, 'build/snapshots.svg'), chart);
}
