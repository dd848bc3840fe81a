import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { shareFiles } from '../../src/project/copy-files.ts';
import { indexProjectFiles } from '../../src/project/files.ts';
import { openBase, openWorkingTree, withCheckout } from '../../src/project/revision.ts';
import { project } from '../support/project.ts';

const read = (root, file) => (existsSync(join(root, file)) ? readFileSync(join(root, file), 'utf8') : undefined);

test('a copy is the commit but for the kept changes: edits, additions, deletions and a file become a folder', async () => {
  const repo = project({ 'edited 名.md': 'old', deleted: 'old', swapped: 'old', reverted: 'old' });
  const commit = repo.commit();
  repo.write({ deleted: null, swapped: null });
  repo.write({ 'edited 名.md': 'new', 'swapped/inner': 'new', 'deep/added': 'new', reverted: 'new' });
  const files = ['edited 名.md', 'deleted', 'deep/added', 'swapped/inner', 'reverted'];
  const base = await openBase(repo.dir, commit);
  const contents = (kept) =>
    withCheckout(base.checkout({ kept }), async (root) => files.map((file) => read(root, file)));

  expect(await contents([])).toEqual(['old', 'old', undefined, undefined, 'old']);
  expect(await contents(base.changed.filter((path) => path !== 'reverted'))).toEqual([
    'new',
    undefined,
    'new',
    'new',
    'old',
  ]);
});

test('changes beside a project that lies below the git root are kept or undone too', async () => {
  const repo = project({ 'apps/bot/prompt.md': 'old', 'shared/rules.md': 'old' });
  const commit = repo.commit();
  repo.write({ 'apps/bot/prompt.md': 'new', 'shared/rules.md': 'new' });
  const base = await openBase(repo.path('apps/bot'), commit);
  expect(base.changed).toEqual(['../../shared/rules.md', 'prompt.md']);
  await withCheckout(base.checkout({ kept: ['../../shared/rules.md'] }), async (root) => {
    expect(base.changed.map((file) => read(root, file))).toEqual(['new', 'old']);
  });
});

const toRun = { run: { reinstall: [], hasSetup: false } };

test('ignored files are copied with their times, but not as harness, and known build output is left out', async () => {
  const ignored = { '.env': 'key', '.venv/lib/x.py': 'lib', 'local/notes.md': 'mine', 'dist/agent.js': 'head' };
  const repo = project({ '.gitignore': '.env\n.venv/\n*.md\ndist/\n', ...ignored });
  utimesSync(repo.path('local/notes.md'), 1000, 1000);
  chmodSync(repo.path('local/notes.md'), 0o444);
  const base = await openBase(repo.dir, repo.commit());
  await withCheckout(base.checkout(toRun), async (root) => {
    expect(Object.keys(ignored).map((file) => read(root, file))).toEqual(['key', 'lib', 'mine', undefined]);
    expect((await indexProjectFiles(root, 'evals')).paths).toEqual(['.gitignore']);
    expect(statSync(join(root, 'local/notes.md'))).toMatchObject({ mtimeMs: 1_000_000, mode: 0o100644 });
    expect(statSync(join(root, '.env')).mtimeMs).toBeLessThan(statSync(join(root, '.gitignore')).mtimeMs - 1000);
    for (const file of ['.env', '.venv/lib/x.py', 'local/notes.md']) writeFileSync(join(root, file), 'written');
  });
  expect(Object.keys(ignored).map(repo.read)).toEqual(Object.values(ignored));
});

test('a copy shares only the package files that are as they were installed', async () => {
  const times = { 'left/index.js': 1000, '.cache/prompt': 1000, '.package-lock.json': 2000, 'left/generated.js': 3000 };
  const repo = project({ '.gitignore': 'node_modules\n' });
  for (const [file, time] of Object.entries(times)) {
    repo.write({ [`node_modules/${file}`]: '' });
    utimesSync(repo.path(`node_modules/${file}`), time, time);
  }
  await withCheckout((await openBase(repo.dir, repo.commit())).checkout(toRun), async (root) => {
    const shared = Object.keys(times).filter((file) => statSync(join(root, 'node_modules', file)).nlink > 1);
    expect(shared).toEqual(['left/index.js']);
    expect(realpathSync(join(root, 'node_modules/left'))).toBe(join(root, 'node_modules/left'));
  });
});

test('a `base_setup` that patches a package leaves the package of the checkout as it is', async () => {
  const installed = { 'node_modules/left/index.js': 'head', 'node_modules/.package-lock.json': '' };
  const repo = project({ '.gitignore': 'node_modules\n', ...installed });
  utimesSync(repo.path('node_modules/left/index.js'), 1000, 1000);
  const base = await openBase(repo.dir, repo.commit());
  await withCheckout(base.checkout({ run: { reinstall: [], hasSetup: true } }), async (root) => {
    expect(read(root, 'node_modules/left/index.js')).toBe('head');
    writeFileSync(join(root, 'node_modules/left/index.js'), 'patched');
  });
  expect(repo.read('node_modules/left/index.js')).toBe('head');
});

function withSubmodule(files) {
  const library = project(files);
  library.commit();
  const repo = project({ file: '' });
  repo.commit();
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', library.dir, 'vendor');
  return repo;
}

test('a `base_setup` that patches a package in a submodule leaves that package as it is too', async () => {
  const repo = withSubmodule({ '.gitignore': 'node_modules\n' });
  const file = 'vendor/node_modules/left/index.js';
  repo.write({ [file]: 'head', 'vendor/node_modules/.package-lock.json': '' });
  utimesSync(repo.path(file), 1000, 1000);
  const base = await openBase(repo.dir, repo.commit());
  await withCheckout(base.checkout({ run: { reinstall: [], hasSetup: true } }), async (root) => {
    expect(read(root, file)).toBe('head');
    writeFileSync(join(root, file), 'patched');
  });
  expect(repo.read(file)).toBe('head');
});

test('an ignored link or setting that names the checkout names the copy', async () => {
  const repo = project({ '.gitignore': 'local\n', 'prompt.md': 'old' });
  const commit = repo.commit();
  repo.write({ 'prompt.md': 'new', 'local/paths': `${repo.dir}/a ${repo.dir}-other` });
  symlinkSync(repo.path('prompt.md'), repo.path('local/prompt'));
  await withCheckout((await openBase(repo.dir, commit)).checkout(toRun), async (root) => {
    expect([read(root, 'local/prompt'), read(root, 'local/paths')]).toEqual([
      'old',
      `${join(root, 'a')} ${repo.dir}-other`,
    ]);
  });
});

test("installed packages are lent even if git does not ignore them, and a workspace package is the copy's own", async () => {
  const repo = project({ 'packages/prompts/index.js': 'old' });
  const commit = repo.commit();
  repo.write({ 'packages/prompts/index.js': 'new', 'node_modules/left/index.js': 'installed' });
  mkdirSync(repo.path('node_modules/@team'));
  symlinkSync('../../packages/prompts', repo.path('node_modules/@team/prompts'));
  mkdirSync(repo.path('node_modules/.bin'));
  symlinkSync('../@team/prompts/index.js', repo.path('node_modules/.bin/prompts'));
  const base = await openBase(repo.dir, commit);
  expect((await base.inspect()).sources).toEqual(['packages/prompts/index.js']);
  await withCheckout(base.checkout(toRun), async (root) => {
    expect(read(root, 'node_modules/left/index.js')).toBe('installed');
    expect(read(root, 'node_modules/@team/prompts/index.js')).toBe('old');
    expect(read(root, 'node_modules/.bin/prompts')).toBe('old');
  });
});

test('packages installed above the repository are found', async () => {
  const outer = project({ 'node_modules/left/index.js': 'installed', 'repo/file': '' });
  outer.git('-C', 'repo', 'init', '-q');
  outer.git('-C', 'repo', 'commit', '-q', '--allow-empty', '-m', 'start');
  const base = await openBase(outer.path('repo'), outer.git('-C', 'repo', 'rev-parse', 'HEAD'));
  expect(await withCheckout(base.checkout(), async (root) => read(root, '../node_modules/left/index.js'))).toBe(
    'installed',
  );
});

test('a submodule is lent while it is unchanged, and refused once it has changed', async () => {
  const repo = withSubmodule({ 'rules.md': 'shared' });
  const commit = repo.commit();
  const base = await openBase(repo.dir, commit);
  expect(await withCheckout(base.checkout(toRun), async (root) => read(root, 'vendor/rules.md'))).toBe('shared');
  repo.write({ 'vendor/rules.md': 'edited' });
  await expect((await openBase(repo.dir, commit)).inspect()).rejects.toThrow('the submodule vendor changed');
});

test('a link that replaced a folder is not written through, and the copy goes even when its user throws', async () => {
  const outside = project({ 'notes.md': 'precious' });
  const repo = project({ 'agent/notes.md': 'old' });
  const commit = repo.commit();
  repo.write({ agent: null });
  symlinkSync(outside.dir, repo.path('agent'));
  const base = await openBase(repo.dir, commit);
  const use = vi.fn(async (root) => {
    expect(lstatSync(join(root, 'agent')).isSymbolicLink()).toBe(true);
    throw new Error('stopped');
  });
  await expect(withCheckout(base.checkout({ kept: base.changed }), use)).rejects.toThrow('stopped');
  expect(existsSync(use.mock.calls[0][0])).toBe(false);
  expect(outside.read('notes.md')).toBe('precious');
});

test('a folder that replaced a link is not written through either', async () => {
  const outside = project({ 'notes.md': 'precious' });
  const repo = project();
  symlinkSync(outside.dir, repo.path('agent'));
  const commit = repo.commit();
  repo.write({ agent: null }).write({ 'agent/notes.md': 'new' });
  const base = await openBase(repo.dir, commit);
  expect(
    await withCheckout(base.checkout({ kept: ['agent/notes.md'] }), async (root) => read(root, 'agent/notes.md')),
  ).toBe('new');
  expect(outside.read('notes.md')).toBe('precious');
});

test.each([
  ['uv.lock', true],
  ['web/package-lock.json', true],
  ['src/bot/prompts/system.md', false],
  ['constraints.txt', true],
  ['patches/sdk.patch', true],
  ['agent.py', false],
])('a change to %s may reach a copy through what is installed: %s', async (file, reaches) => {
  const repo = project({ 'pyproject.toml': '', 'src/bot/__init__.py': '' });
  const commit = repo.commit();
  repo.write({ [file]: 'new' });
  expect((await (await openBase(repo.dir, commit)).inspect()).installed).toEqual(reaches ? [file] : []);
});

test.each([
  [{ dependencies: { sdk: '2' } }, ['package.json']],
  [{ dependencies: { sdk: '1' }, scripts: { test: 'vitest' } }, []],
])('a package.json changes what is installed only if its packages change: %j', async (manifest, installed) => {
  const repo = project({ 'package.json': { dependencies: { sdk: '1' } } });
  const commit = repo.commit();
  repo.write({ 'package.json': manifest });
  expect(await (await openBase(repo.dir, commit)).inspect()).toMatchObject({ installed });
});

test('a reusable copy keeps other changes in turn, loses what ran in it, and refuses once a file is overwritten', async () => {
  const repo = project({ edited: 'old', deleted: 'old', same: 'old' });
  const commit = repo.commit();
  repo.write({ edited: 'new', deleted: null, 'deep/added': 'new' });
  const copy = await (await openBase(repo.dir, commit)).checkout({ kept: ['deep/added', 'deleted'], isReusable: true });
  mkdirSync(join(copy.root, 'dist'));

  expect(await copy.keep(['edited'])).toBe(true);
  expect(['edited', 'deleted', 'deep', 'dist'].map((file) => read(copy.root, file))).toEqual([
    'new',
    'old',
    undefined,
    undefined,
  ]);
  writeFileSync(join(copy.root, 'same'), 'built');
  expect(await copy.keep([])).toBe(false);
  await copy.remove();
});

test('copies that share files keep their edits apart, and no write reaches the checkout', async () => {
  const repo = project({ 'lib/idle.js': 'idle', 'lib/own.js': 'own' });
  symlinkSync('idle.js', repo.path('lib/link.js'));
  repo.commit();
  const shared = await shareFiles(repo.dir, ['lib/idle.js', 'lib/link.js']);
  const tree = openWorkingTree(await indexProjectFiles(repo.dir, 'evals'), [], shared);
  const [one, other] = [await tree.checkout(), await tree.checkout()];
  await one.edit(new Map([['lib/idle.js', 'edited']]));
  writeFileSync(join(one.root, 'lib/own.js'), 'written');
  expect([read(one.root, 'lib/link.js'), read(other.root, 'lib/link.js')]).toEqual(['edited', 'idle']);
  expect(read(other.root, 'lib/own.js')).toBe('own');
  writeFileSync(join(other.root, 'lib/idle.js'), 'written');
  expect(repo.read('lib/idle.js')).toBe('idle');
  await Promise.all([one, other, shared].map((each) => each.remove()));
});

test('in a git hook, a reusable copy leaves the index of the checkout as it is', async () => {
  const repo = project({ 'prompt.md': 'old' });
  const base = await openBase(repo.dir, repo.commit());
  const readIndex = () => readFileSync(repo.path('.git/index'), 'hex');
  const before = readIndex();
  vi.stubEnv('GIT_INDEX_FILE', repo.path('.git/index'));
  await withCheckout(base.checkout({ ...toRun, isReusable: true }), async () => {}).finally(() => vi.unstubAllEnvs());
  expect(readIndex()).toBe(before);
});
