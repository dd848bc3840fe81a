import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { cleanEnv, node, project, repoRoot, tempDir } from '../support/project.ts';
import { toy } from '../support/toy.ts';

/** Offline, since the package must need nothing else. */
function shell(user) {
  const env = {
    ...cleanEnv(user.home),
    npm_config_offline: 'true',
    npm_config_update_notifier: 'false',
  };
  return (program, ...args) => execFileSync(program, args, { cwd: user.dir, env, encoding: 'utf8', stdio: 'pipe' });
}

/** What a clone holds: no node_modules. */
function clone() {
  const copy = project();
  for (const name of ['package.json', 'package-lock.json', 'LICENSE', 'action.yml', 'dist', 'evals']) {
    cpSync(join(repoRoot, name), copy.path(name), { recursive: true });
  }
  copy.commit();
  return copy;
}

const sources = {
  'npm pack'() {
    const copy = clone();
    return copy.path(shell(copy)('npm', 'pack', '--silent').trim());
  },
  'a git URL': () => `git+${pathToFileURL(clone().dir)}`,
};

test.each(
  Object.keys(sources).flatMap((source) => [
    [source, 'locally'],
    [source, 'globally'],
  ]),
)('installed from %s, %s: demo, init and run work', (source, scope) => {
  const user = toy({ files: { 'package.json': { private: true } } });
  const sh = shell(user);
  const prefix = tempDir();
  // This is the README's flag. npm 12 refuses a git URL without it.
  sh(
    'npm',
    'install',
    '--allow-git=root',
    sources[source](),
    ...(scope === 'globally' ? ['--global', '--prefix', prefix] : []),
  );
  const passbar = scope === 'globally' ? join(prefix, 'bin/passbar') : user.path('node_modules/.bin/passbar');

  expect(sh(passbar, 'run')).toMatch(/3 of 3|3\/3/);
  expect(sh(passbar, 'demo')).toMatch(/scripted/i);
  const fresh = project({ 'CLAUDE.md': 'Be brief.' });
  sh(passbar, '-C', fresh.dir, 'init');
  sh(passbar, '-C', fresh.dir, 'validate');
  expect(fresh.has('.github/workflows/passbar.yml')).toBe(true);
});

test('the library runs, checks and compares, and its types need no other package', () => {
  const program = `
    import { check, compare, run, UsageError, type ModuleAgent, type Report } from 'passbar';
    const agent: ModuleAgent = ({ prompt }) => prompt;
    const before: Report = await run({ case: ['a', 'b'], runs: 1, label: 'before' });
    const gate = await check();
    const { verdict } = await compare(before, { rows: [{ id: 'a', pass: true }, { id: 'b', pass: false }] });
    const refused = await run({ tag: ['none'] }).catch((error: unknown) => error instanceof UsageError);
    // @ts-expect-error: the types are real, so a wrong option is caught.
    void (() => run({ runs: 'many' }));
    console.log(JSON.stringify([before.version, before.passed, gate.verdict, verdict, refused, typeof agent]));`;
  const compilerOptions = { strict: true, module: 'nodenext', target: 'es2022', types: [] };
  const user = toy({
    files: { 'package.json': { type: 'module' }, 'use.ts': program, 'tsconfig.json': { compilerOptions } },
  });
  const sh = shell(user);
  sh('npm', 'install', sources['npm pack']());
  sh(join(repoRoot, 'node_modules/.bin/tsc'));
  expect(JSON.parse(sh('node', 'use.js'))).toEqual(['before', 2, 'pass', 'fail', true, 'function']);
  for (const shipped of ['schemas/config.schema.json', 'schemas/cases.schema.json', 'licenses.txt']) {
    expect(existsSync(user.path(`node_modules/passbar/dist/${shipped}`)), shipped).toBe(true);
  }
});

test('a clone runs its demo and its Action with nothing installed', () => {
  const copy = clone();
  expect(shell(copy)('npm', 'start')).toMatch(/scripted/i);

  const outputs = join(copy.home, 'outputs');
  writeFileSync(outputs, '');
  const runner = {
    GITHUB_WORKSPACE: copy.dir,
    GITHUB_OUTPUT: outputs,
    GITHUB_REPOSITORY: 'acme/shop',
    GITHUB_EVENT_NAME: 'schedule',
  };
  const inputs = {
    'INPUT_GITHUB-TOKEN': 'dummy-token',
    INPUT_SHARD: '1/1',
    INPUT_SCRIPTED: 'true',
    GITHUB_API_URL: 'http://127.0.0.1:1',
  };
  execFileSync(node, ['dist/action.js'], { cwd: copy.dir, env: { ...cleanEnv(copy.home), ...runner, ...inputs } });
  expect(readFileSync(outputs, 'utf8')).toMatch(/verdict<<.*\npass\n/);
});
