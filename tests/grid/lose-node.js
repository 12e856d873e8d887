// For scripts/bench: explores 200 pages on a Grid, and kills one of its two nodes halfway.
import assert from 'node:assert/strict';
import { Handrail, Site } from '../web/support.js';
import { addShelf } from '../webdriver/support.js';
import { Grid } from './support.js';

const count = 200;
const [h, site, grid] = [new Handrail(), new Site(), new Grid()];
await Promise.all([site.start(), grid.start()]);
try {
  let served = 0;
  const start = addShelf(site, count, () => ++served === count / 2 && grid.nodes[0].kill());
  const began = Date.now();
  const map = await h.data('explore', start, '--parallel', '4', '--webdriver', grid.url, '--browser', 'chrome');
  const lost = map.events?.[0].browsers_lost ?? 0;
  console.log(
    `Exploring ${count} pages with ${map.browsers} browsers, of which ${lost} went with their node: ` +
      `${map.pages.length} read, ${map.failed.length} failed, in ${((Date.now() - began) / 1000).toFixed(0)} s`,
  );
  assert.ok(lost > 0, 'the node had no browser');
  assert.equal(map.pages.length, count);
} finally {
  await h.dispose();
  site.stop();
  await grid.stop();
}
