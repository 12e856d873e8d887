// A dump of an Android screen beside Python's parser, and the round trips of a snapshot from the simulated phone.
import { encode } from 'gpt-tokenizer';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { median } from './median';
import { run } from './tools';

const views = 1000;

function view(name: string, text: string, top: number, isClickable: boolean, content = ''): string {
  const flags = ['checkable', 'checked', 'scrollable', 'long-clickable', 'password', 'selected', 'focused'];
  return (
    `<node index="0" text="${text}" resource-id="com.example.shop:id/${name.toLowerCase()}" class="android.widget.${name}" ` +
    `package="com.example.shop" content-desc="" clickable="${isClickable}" focusable="${isClickable}" enabled="true" ` +
    `${flags.map((flag) => `${flag}="false"`).join(' ')} bounds="[0,${top}][1080,${top + 10}]">${content}</node>`
  );
}

// Each edition differs, so that none is served from the one before.
function dump(edition: number): string {
  const rows = Array.from({ length: (views - 5) / 5 }, (_, at) => {
    const parts = [
      ['ImageView', ''],
      ['TextView', `Order ${at}`],
      ['TextView', 'Shipped on Monday'],
      ['Button', 'Track'],
    ] as const;
    return view(
      'LinearLayout',
      '',
      10 * at,
      true,
      parts.map(([name, text]) => view(name, text, 10 * at, name === 'Button')).join(''),
    );
  });
  const content =
    view('TextView', `Edition${edition}`, 0, false) +
    view('Button', 'Help', 0, true) +
    view('ListView', '', 0, false, rows.join(''));
  const root = view('FrameLayout', '', 0, false, view('LinearLayout', '', 0, false, content));
  return `<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy rotation="0">${root}</hierarchy>`;
}

export async function reportAndroid(root: string, scratch: string, runs: number): Promise<void> {
  const env = { ...process.env, HANDRAIL_HOME: join(scratch, 'android') };
  const handrail = (...args: string[]): Promise<string> => run(join(root, 'build/bin/handrail'), args, env);
  const path = join(scratch, 'dump.xml');
  const save = (edition: number): Promise<void> => writeFile(path, dump(edition));
  let shown = '';
  const snapshot = async (edition: number): Promise<void> => {
    shown = await handrail('snapshot', '--full', '--file', path);
    if (!shown.includes(`Edition${edition}`)) throw new Error('handrail showed an old dump');
  };
  const parse = 'import sys, xml.etree.ElementTree as tree; tree.parse(sys.argv[1])';
  try {
    const ours = await median(4 * runs + 1, snapshot, save);
    const python = await median(4 * runs + 1, () => run('/usr/bin/python3', ['-c', parse, path], env), save);
    console.log(`\nA dump of ${views} views, in ms. Ratio: Python over handrail.\n`);
    console.log(
      "| handrail: parsed and rendered | ElementTree: parsed | Ratio | Tokens, of the XML's |\n|--:|--:|--:|--:|",
    );
    const share = encode(shown).length / encode(dump(0)).length;
    console.log(`| ${ours.toFixed(1)} | ${python.toFixed(1)} | ${(python / ours).toFixed(1)} | ${share.toFixed(3)} |`);
  } finally {
    await handrail('daemon', 'stop');
  }
  const android = join(root, 'tests/android');
  await run(join(android, 'build-phone'), []);
  console.log(`\n${await run(join(root, 'tests/isolated'), [process.execPath, join(android, 'round-trips.js')])}`);
}
