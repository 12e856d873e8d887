import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sourceOf, tasks } from './episode.js';

test('every task of the package that gives a reward has a solution', async () => {
  const kinds = ['applications', 'clicks', 'drags', 'forms', 'games', 'pictures'];
  const modules = await Promise.all(kinds.map((kind) => import(`./${kind}.js`)));
  assert.doesNotMatch(sourceOf('hover-shape'), /endEpisode/);
  const solved = modules.flatMap(({ solutions }) => Object.keys(solutions));
  assert.deepEqual(
    tasks.filter((task) => !solved.includes(task)),
    ['hover-shape'],
  );
});
