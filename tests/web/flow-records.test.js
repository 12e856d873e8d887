import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';
import { addressOf, casesIn } from '../cases.js';
import { useHandrail } from './support.js';

const { h, site } = useHandrail();

describe('a flow acts on the record that it was recorded on, or stops', () => {
  for (const { page, steps } of casesIn('truth').filter(({ steps }) => steps.some(({ value }) => value === 'F8'))) {
    it(page, async () => {
      const [{ role, name, nth }, action] = [steps[0], steps.at(-1)];
      const flow = join(h.folder, `${page}.flow`);
      await h.text('open', addressOf(site, `truth/${page}`));
      await h.text('record', 'start', flow);
      await h.text(action.do, await h.ref(role, name, nth), ...[action.value ?? []].flat());
      await h.text('record', 'stop');
      await h.text('replay', flow);
      assert.equal(await h.eval('document.title'), 'PASS');

      // A replay would wait for the element to come back.
      const step = readFileSync(flow, 'utf8').trimEnd().split('\n').at(-1);
      const { err } = await h.run(['batch', 'reload', "eval 'change()'", `${step} --timeout 300`]);
      assert.equal(await h.eval('document.title'), 'READY', step);
      assert.match(err, /^ELEMENT_NOT_FOUND: Step 3/);
    });
  }
});
