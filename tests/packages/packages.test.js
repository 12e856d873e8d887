// The packages, and the library's example, away from the checkout.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { after, before, test } from 'node:test';
import { Handrail, root } from '../web/support.js';

const h = new Handrail();
const prefix = join(h.folder, 'prefix');
const run = (file, args, options) =>
  execFileSync(file, args, { cwd: h.folder, env: h.env, encoding: 'utf8', stdio: 'pipe', ...options });

before(() => run('cmake', ['--install', join(root, 'build'), '--prefix', prefix]));
after(() => h.dispose());

function buildExample(name, setting) {
  const source = join(h.folder, name);
  cpSync(join(root, 'examples/library'), source, { recursive: true });
  const env = { ...h.env, CCACHE_BASEDIR: h.folder, CCACHE_NOHASHDIR: '1' };
  const build = join(source, 'build');
  run('cmake', ['-S', source, '-B', build, '-GNinja', '-DCMAKE_CXX_COMPILER_LAUNCHER=ccache', setting], { env });
  run('ninja', ['-C', build, `-j${availableParallelism()}`, 'basket'], { env });
  const output = run(join(build, 'basket'), [join(prefix, 'share/doc/handrail/examples/shop.html')]);
  assert.match(output, /^Standard\nExpress\nchecked radio "Express"/m);
}

test('the .deb and the tarball run the main job with no Node', async () => {
  const [deb, tarball] = run(join(root, 'scripts/package'), [])
    .trim()
    .split('\n')
    .map((path) => join(root, path));
  const fields = run('dpkg-deb', ['--field', deb]);
  assert.match(fields, /^Depends: libc6/m);
  assert.doesNotMatch(fields, /node|boost/);
  run('dpkg-deb', ['--extract', deb, 'deb']);
  mkdirSync(join(h.folder, 'tar'));
  run('tar', ['-xf', tarball, '-C', 'tar', '--strip-components=1']);
  const PATH = join(h.folder, 'bin');
  mkdirSync(PATH);
  for (const name of readdirSync('/usr/bin')) {
    if (!/^(node|np[mx])/.test(name)) symlinkSync(join('/usr/bin', name), join(PATH, name));
  }
  for (const tree of ['deb/usr', 'tar'].map((path) => join(h.folder, path))) {
    const options = { file: join(tree, 'bin/handrail'), env: { PATH } };
    const { out, err } = await h.run(['open', join(tree, 'share/doc/handrail/examples/shop.html')], options);
    assert.match(out, /button "Delivery options"/, err);
    await h.run(['daemon', 'stop'], options);
    assert.deepEqual(readdirSync(join(tree, 'bin')), ['handrail']);
    assert.match(run(join(tree, 'share/handrail/bin/agent-desktop'), ['version']), /^{"version":"1.0"/);
    for (const path of [
      'include/handrail/handrail.hpp',
      'share/man/man1/handrail.1',
      'share/handrail/skills/handrail/SKILL.md',
      'share/doc/handrail/licenses/libfmt-dev',
    ])
      assert.ok(existsSync(join(tree, path)), path);
  }
});

test('the example builds with find_package', () => buildExample('found', `-DCMAKE_PREFIX_PATH=${prefix}`));

test('the example builds with FetchContent from a git URL', () => {
  const repository = join(h.folder, 'repository');
  for (const path of ['CMakeLists.txt', 'package.json', 'android', 'cmake', 'include', 'inspector', 'page', 'src'])
    cpSync(join(root, path), join(repository, path), { recursive: true });
  const git = (...args) =>
    run('git', ['-c', 'user.name=test', '-c', 'user.email=test@localhost', ...args], { cwd: repository });
  git('init', '-q', '-b', 'main');
  git('add', '.');
  git('commit', '-qm', 'All');
  buildExample('fetched', `-DHANDRAIL_GIT_URL=file://${repository}`);
});

test('the manual page has every command, and formats without a warning', async () => {
  const { stdout, stderr } = spawnSync(
    'groff',
    ['-man', '-ww', '-Tascii', '-P-cbou', '-rLL=200n', join(prefix, 'share/man/man1/handrail.1')],
    { encoding: 'utf8' },
  );
  assert.equal(stderr, '');
  for (const [, example] of (await h.text('help', 'markdown')).matchAll(/^Example: `(.*)`$/gm))
    assert.ok(stdout.includes(example), example);
});

test('bash, zsh and fish complete commands, options and choices', () => {
  const share = join(prefix, 'share');
  const zsh = join(share, 'zsh/site-functions/_handrail');
  const shells = {
    bash: (line) =>
      run('bash', [
        '-c',
        `. "$0"; read -ra COMP_WORDS <<<"$1"; COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _handrail; echo "\${COMPREPLY[@]}"`,
        join(share, 'bash-completion/completions/handrail'),
        line,
      ]),
    fish: (line) =>
      run(
        'fish',
        [
          '--no-config',
          '-c',
          'source $argv[1]; complete -C $argv[2]',
          join(share, 'fish/vendor_completions.d/handrail.fish'),
          line,
        ],
        { env: { ...h.env, HOME: h.folder, PATH: `${prefix}/bin:${h.env.PATH}` } },
      ),
    // zsh completes only at a terminal.
    zsh: (line) =>
      run('zsh', ['-f', join(root, 'tests/packages/complete.zsh'), dirname(zsh), line], { timeout: 20_000 }),
  };
  for (const [shell, complete] of Object.entries(shells)) {
    for (const [line, word] of [
      ['handrail snaps', 'snapshot'],
      ['handrail --json serve --read', '--read-only'],
      ['handrail dialog dism', 'dismiss'],
      ['handrail click e1 --button mid', 'middle'],
    ])
      assert.ok(complete(line).includes(word), `${shell}: ${line}`);
  }
});

test('every command that the skill names exists', async () => {
  const skill = readFileSync(join(root, 'skills/handrail/SKILL.md'), 'utf8');
  const names = [...skill.matchAll(/^handrail ([a-z]+)|(?<=[ \n])`(?!handrail)([a-z]+)[ `]/gm)].map(
    (match) => match[1] ?? match[2],
  );
  assert.ok(names.length > 20);
  for (const name of new Set(names)) await h.text('help', name);
});
