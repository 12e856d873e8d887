// Random steps in four sessions at once. It fails on a wrong element, a hang, an orphan, or growth. See scripts/soak.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { browsersOf, eventually, Handrail, loopbackOnly, orElse, root, Site } from '../web/support.js';

const [steps = 10_000, seed = 1] = process.argv.slice(2).map(Number);
const hangMs = 12_000;
const maxGrowth = 1.05;

const h = new Handrail({
  HANDRAIL_BROWSER_ARGS: `${loopbackOnly} --js-flags=--expose-gc --enable-precise-memory-info`,
});
const site = new Site();
await site.start();
const tally = { picked: 0, stale: 0, navigations: 0, kills: 0, slowestMs: 0 };

const descriptorsOf = (id) => orElse(() => readdirSync(`/proc/${id}/fd`).length, 0);
const statusOf = (id, name) =>
  Number(new RegExp(`${name}:\\s*(\\d+)`).exec(readFileSync(`/proc/${id}/status`, 'utf8'))[1]);
const profileIn = (line) => /--user-data-dir=[^\0 ]+/.exec(line)[0];

// One at a time, which is how a session tells its browser from the others'.
let launching = Promise.resolve();

class Agent {
  picks = [];
  /** Refs that it has been shown, long ago too, each with its order. */
  known = [];

  /** The one that `stays` never leaves its page, so that a leak there would add up. */
  constructor(number, stays) {
    Object.assign(this, { name: `s${number}`, stays, state: seed * 7919 + number });
    this.url = `${site.origin}/${this.name}/`;
    site.routes.set(`/${this.name}/`, readFileSync(join(root, 'tests/soak/orders.html'), 'utf8'));
    site.routes.set(`/${this.name}/picked`, (request, response) =>
      response.end(void this.picks.push(request.url.split('?')[1])),
    );
  }

  below = (limit) => (this.state = (this.state * 48271) % 2147483647) % limit;
  any = (all) => all[this.below(all.length)];

  async run(args, allowed) {
    const start = performance.now();
    const { status, out, err } = await h.run([...args, '--session', this.name]);
    const tookMs = Math.round(performance.now() - start);
    if (args[0] !== 'open') tally.slowestMs = Math.max(tally.slowestMs, tookMs);
    assert.ok(tookMs < hangMs || args[0] === 'open', `${args.join(' ')} took ${tookMs} ms`);
    assert.ok(status === 0 || (allowed && err.startsWith(allowed)), `${this.name}: ${args.join(' ')}: ${err}`);
    return status === 0 ? out : undefined;
  }

  launch() {
    return (launching = launching.then(async () => {
      const before = new Set(browsersOf(h).map(({ line }) => profileIn(line)));
      await this.run(['open', this.url]);
      this.profile = browsersOf(h)
        .map(({ line }) => profileIn(line))
        .find((each) => !before.has(each));
      await this.look();
    }));
  }

  processes = () => browsersOf(h).filter(({ line }) => line.includes(this.profile));

  async look() {
    const rows = [
      ...(await this.run(['snapshot'])).matchAll(/Order (\d+)"\s+- button "Pick"(?: \[focused\])? \[(e\d+)\]/g),
    ];
    assert.equal(rows.length, 30);
    this.known = [...this.known.slice(-30), ...rows];
  }

  async pick() {
    const [, order, ref] = this.any(this.known);
    const reply = await this.run(['click', ref], 'STALE_REF');
    if (reply) await eventually(() => assert.notEqual(this.picks.length, 0));
    assert.deepEqual(this.picks.splice(0), reply ? [order] : [], `${this.name}: ${ref} reached a wrong element`);
    tally[reply ? 'picked' : 'stale']++;
  }

  async kill() {
    tally.kills++;
    process.kill(this.processes().find(({ line }) => !line.includes('--type=')).id, 'SIGKILL');
    assert.equal(await this.run(['snapshot'], 'TARGET_GONE'), undefined);
    await this.launch();
  }

  async step() {
    const roll = this.below(1000);
    if (roll < 4 && !this.stays) return this.kill();
    if (roll < 40 && !this.stays) {
      tally.navigations++;
      return this.run(this.any([['click', 'link'], ['reload'], ['open', this.url]]));
    }
    if (roll < 400) return this.pick();
    if (roll < 750) return this.look();
    if (roll < 800) return this.run(['fill', 'textbox', `Note ${roll}`]);
    return this.run(['eval', `void changes.${this.any(['rerender', 'reverse', 'recycle', 'scroll', 'replace'])}()`]);
  }
}

const agents = [0, 1, 2, 3].map((number) => new Agent(number, number === 0));

async function measure(daemon) {
  // An ordinary collection leaves V8's caches of compiled code.
  const collect = "gc({ type: 'major', execution: 'sync', flavor: 'last-resort' })";
  const heap = await agents[0].run(['eval', `(${collect}, performance.memory.usedJSHeapSize)`]);
  const renderers = agents[0].processes().filter(({ line }) => line.includes('--type=renderer'));
  return {
    daemonKb: statusOf(daemon, 'VmRSS'),
    daemonDescriptors: descriptorsOf(daemon),
    daemonThreads: statusOf(daemon, 'Threads'),
    pageHeapKb: Math.round(Number(heap) / 1024),
    pageDescriptors: Math.max(...renderers.map(({ id }) => descriptorsOf(id))),
  };
}

try {
  await Promise.all(agents.map((agent) => agent.launch()));
  const { pid } = await h.data('daemon', 'status');
  const samples = [];
  for (let tenth = 1; tenth <= 10; tenth++) {
    await Promise.all(
      agents.map(async (agent) => {
        for (let done = 0; done < steps / 40; done++) await agent.step();
      }),
    );
    samples.push(await measure(pid));
    console.log((tenth * steps) / 10, JSON.stringify(samples.at(-1)));
  }
  console.log(JSON.stringify(tally));
  assert.equal(new Set(browsersOf(h).map(({ line }) => profileIn(line))).size, agents.length, 'a browser is orphaned');
  await h.text('daemon', 'stop');
  assert.deepEqual([browsersOf(h), orElse(() => readdirSync(join(h.home, 'run/scratch')), [])], [[], []]);
  // A session's refs and the browser's own timing entries have limits, which take some thousands of steps to reach.
  for (const name of steps < 10_000 ? ['daemonDescriptors'] : Object.keys(samples[0])) {
    const [middle, late] = [samples.slice(4, 7), samples.slice(7)].map((part) =>
      Math.max(...part.map((each) => each[name])),
    );
    assert.ok(late <= middle * maxGrowth + 2, `${name} grew from ${middle} to ${late}`);
  }
  console.log('No wrong element, hang, orphan or growth.');
} finally {
  site.stop();
  await h.dispose();
}
