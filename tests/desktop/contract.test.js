// The contract of every back end, on the web and in the desktop's toolkits.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { contract } from '../contract.js';
import { root, Site, Witness } from '../web/support.js';
import { toolkits, useDesktop } from './support.js';

const { h, start } = useDesktop();

async function startPage() {
  const site = new Site();
  const app = Object.assign(new Witness(), { stop: () => site.stop() });
  await site.start();
  site.routes.set('/tell', (request, response) =>
    response.end(void app.lines.push(decodeURIComponent(request.url.slice(6)))),
  );
  await h.text('open', site.origin + site.add(readFileSync(join(root, 'tests/desktop/apps/form.html'), 'utf8')));
  return app;
}

async function startApp(toolkit) {
  const app = await start(null, toolkit);
  await h.text('snapshot', '--app', app.name);
  return app;
}

contract('the web', h, startPage);
for (const toolkit of Object.keys(toolkits))
  contract(toolkit, h, () => startApp(toolkit), toolkit === 'Qt' ? ['expander'] : []);
