import assert from 'node:assert/strict';
import { test } from 'node:test';
import { hardCases } from '../cases.js';
import { useHandrail } from './support.js';

const { h, site } = useHandrail();
const refusals = [];
hardCases(h, site, undefined, 'steady', refusals);

test('at most two of them were refused', () => assert.ok(refusals.length <= 2, refusals.join('\n')));
