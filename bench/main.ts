// Measures handrail beside its peers, one tool after another, on the same pages in the same browser.
// Usage: scripts/bench [--only TOOL] [--runs N] [--part pages|servers|desktop|android|webdriver|node|audit]
import { encode } from 'gpt-tokenizer';
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { reportAndroid } from './android';
import { reportAudit } from './audit';
import { reportDesktop } from './desktop';
import { median } from './median';
import { reportNode } from './node';
import { servePages, snapshotPages } from './pages';
import { reportServers } from './servers';
import { starters, type Tool } from './tools';
import { reportWebDriver } from './webdriver';

const { values: options } = parseArgs({
  options: { only: { type: 'string' }, runs: { type: 'string', default: '7' }, part: { type: 'string' } },
});
const runs = Number(options.runs);
const stepPages = ['/counter-3000', '/counter-tiny'];

type Figures = Map<string, number>;

function expectIn(text: string, part: string, tool: Tool): void {
  if (!text.includes(part)) throw new Error(`${tool.name} did not show "${part}"`);
}

async function measure(tool: Tool, origin: string, sizes: Figures): Promise<Figures> {
  const figures: Figures = new Map();
  for (const page of snapshotPages) {
    await tool.open(origin + page);
    if (tool.name === 'handrail') sizes.set(page, Number(await tool.evaluate("document.querySelectorAll('*').length")));
    figures.set(`tokens ${page}`, encode(await tool.fullSnapshot()).length);
    // Each new body carries a mark, so that a stale snapshot cannot pass. Its layout is done before the clock
    // starts: the peers wait after a script, and would otherwise have it for free.
    const replace = (run: number): Promise<string> =>
      tool.evaluate(
        `(document.body.innerHTML = '<p>Edition${run}</p>' + (window.original ??= document.body.innerHTML), document.body.offsetHeight)`,
      );
    const fresh = async (run: number): Promise<void> => expectIn(await tool.fullSnapshot(), `Edition${run}`, tool);
    figures.set(`fresh ${page}`, await median(runs, fresh, replace));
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
  const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
  if (kind !== 'step') console.log(`| Geometric mean |${' |'.repeat(names.length)} ${mean.toFixed(2)} |`);
}

async function reportPages(root: string, scratch: string, origin: string): Promise<void> {
  const results = new Map<string, Figures>();
  const sizes: Figures = new Map();
  for (const [name, start] of Object.entries(starters(root, scratch))) {
    if (name !== 'handrail' && options.only !== undefined && name !== options.only) continue;
    console.error(`measuring ${name}`);
    const tool = await start();
    try {
      results.set(name, await measure(tool, origin, sizes));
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
  report('Tokens of the full snapshot. Ratio: handrail over smallest peer.', 'tokens', snapshotPages, results, sizes);
  report('A click and its outcome, in ms. Ratio: fastest peer over handrail.', 'step', stepPages, results, sizes);
}

const root = process.cwd();
const scratch = mkdtempSync(join(tmpdir(), 'handrail-bench-'));
const { origin, server } = await servePages(root);
const wants = (part: string): boolean => (options.part ?? part) === part;
console.log(`${cpus().length} cores of ${cpus()[0]?.model ?? 'an unknown processor'}; medians of ${runs} runs`);
try {
  if (wants('pages')) await reportPages(root, scratch, origin);
  if (wants('servers')) await reportServers(root, scratch, origin, runs, options.only);
  if (wants('desktop')) await reportDesktop(root, scratch, runs);
  if (wants('android')) await reportAndroid(root, scratch, runs);
  if (wants('webdriver')) await reportWebDriver(root, scratch, origin, runs);
  if (wants('node')) await reportNode(root, runs);
  if (wants('audit')) await reportAudit(root, scratch, origin, runs);
} finally {
  server.close();
  rmSync(scratch, { recursive: true, force: true, maxRetries: 10 });
}
