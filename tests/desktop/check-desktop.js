// The contract on a real desktop, in applications that come with the system. scripts/check-desktop starts it.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, describe, it } from 'node:test';
import { contract, servePage } from '../contract.js';
import { eventually, Handrail, loopbackOnly } from '../web/support.js';

const h = new Handrail();
const chromium = (program, url) => [
  program,
  '--',
  `--app=${url}`,
  `--user-data-dir=${join(h.folder, 'profile')}`,
  '--force-renderer-accessibility',
  '--window-size=1000,760',
  '--no-first-run',
  '--password-store=basic',
  '--disable-background-networking',
  '--disable-component-update',
  '--component-updater=url-source=about:blank',
  loopbackOnly,
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];
const system = {
  win32: { browser: (url) => chromium('msedge', url), editor: 'notepad', files: 'explorer', shortcut: 'Control' },
  darwin: { browser: (url) => ['Safari', url], editor: 'TextEdit', files: 'Finder', shortcut: 'Meta' },
  linux: { browser: (url) => chromium('chromium', url) },
}[process.platform];

/** Binds the session to the one window, so that the user's other documents are out of reach. */
async function launch(command, title) {
  await h.text('launch', '--timeout', '30000', ...command);
  await eventually(() => h.text('snapshot', '--window', title), 20_000);
}

const close = (title) => h.run(['window', 'close', '--window', title]);

async function startForm() {
  const app = await servePage();
  const stopServing = app.stop;
  app.stop = () => close('Order form').finally(stopServing);
  try {
    await launch(system.browser(app.url), 'Order form');
    await h.text('wait', 'textbox "Name"', '--timeout', '30000');
  } catch (error) {
    await app.stop();
    throw error;
  }
  return app;
}

describe(`the desktop of ${process.platform}`, () => {
  after(() => h.dispose());
  it('is open to handrail', () => h.text('apps'));
  contract("the system's browser", h, startForm);

  if (system.editor)
    it(`${system.editor} saves what was typed`, async (t) => {
      const file = join(h.folder, 'handrail-note.txt');
      writeFileSync(file, 'before');
      await launch([system.editor, file], 'handrail-note');
      t.after(() => close('handrail-note'));
      const { ref } = (await h.data('find', '--role', 'textbox')).find(({ value }) => value === 'before');
      await h.text('fill', ref, 'Zoë');
      await h.text('type', ref, ' 😀');
      await h.text('press', ref, `${system.shortcut}+s`);
      await eventually(() => assert.match(readFileSync(file, 'utf8'), /^\uFEFF?Zoë 😀$/));
      assert.ok((await h.data('screenshot')).width > 100);
    });

  if (system.files)
    it(`${system.files} shows a folder, and its window can be moved and closed`, async (t) => {
      const folder = join(h.folder, 'handrail-folder');
      mkdirSync(join(folder, 'Inner folder'), { recursive: true });
      await launch([system.files, folder], 'handrail-folder');
      t.after(() => close('handrail-folder'));
      await h.text('wait', '--text', 'Inner folder');
      assert.match(await h.text('window', 'move', '40', '60'), /box=40,60,/);
      await h.text('window', 'close');
      await h.fails('WINDOW_NOT_FOUND', 'snapshot');
    });
});
