// A private desktop for a file of jobs, on which each job launches its own application.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach } from 'node:test';
import { useDesktop } from '../desktop/support.js';
import { assertIsolated } from './server.js';

export function useApplications() {
  assertIsolated();
  const { h } = useDesktop();
  afterEach(async () => {
    for (const { pid } of await h.data('apps')) await h.text('quit', String(pid), '--force');
  });

  /** The home folder is also where the program runs. */
  const pathOf = (name) => join(h.folder, name);
  function write(name, content) {
    mkdirSync(dirname(pathOf(name)), { recursive: true });
    writeFileSync(pathOf(name), content);
  }
  return { h, pathOf, write };
}
