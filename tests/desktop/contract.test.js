// The contract of every backend, on the web and in the desktop's toolkits.
import { contract, startPage } from '../contract.js';
import { toolkits, useDesktop } from './support.js';

const { h, start } = useDesktop();

async function startApp(toolkit) {
  const app = await start(null, toolkit);
  await h.text('snapshot', '--app', app.name);
  return app;
}

contract('the web', h, () => startPage(h));
for (const toolkit of Object.keys(toolkits))
  contract(toolkit, h, () => startApp(toolkit), toolkit === 'Qt' ? ['expander'] : []);
