// biome-ignore-all lint/suspicious/noTemplateCurlyInString: The strings are source code.
import { mkdirSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { indexProjectFiles } from '../../../src/project/files.ts';
import { openHarness, openVerifierHarness } from '../../../src/project/harness.ts';
import { openBase } from '../../../src/project/revision.ts';
import { project } from '../../support/project.ts';

const agent = { type: 'module', module: 'main.ts', harness: [] };
const command = (...words) => ({ type: 'command', command: words, harness: [] });

/** A file whose name contains `unused` must stay out of the harness, and every other file must be in it. */
const layouts = {
  'relative imports of every kind': {
    'main.ts': `import a from './a.js'; export * from './b'; await import('./c'); require('./d.json');
      import type { T } from './unused-types.ts'; // import './unused-comment.ts';`,
    'a.tsx': "import './deep/e.mjs';",
    'b/index.ts': '',
    'c/package.json': { main: 'lib/c' },
    'c/lib/c.cjs': '',
    'd.json': {},
    'deep/e.mts': "import '../main.ts';",
    'unused-types.ts': '',
    'unused-comment.ts': '',
  },
  'data beside the code': {
    'main.ts': "read(new URL('p.md', import.meta.url)); read(path.join(import.meta.dirname, 'data', 'q.md'));",
    'p.md': '',
    'data/q.md': '',
    'data/unused.md': '',
  },
  'a computed import with a fixed folder': {
    'main.ts': "await import(`./tools/${name}.js`); require('./more/plug-' + name);",
    'tools/a.ts': "import '../b.ts';",
    'b.ts': '',
    'more/plug-c.js': '',
    'more/unused.js': '',
    'tools/unused.md': '',
  },
  '`paths` through `extends` and `references`': {
    'main.ts': "import '@/a'; import 'b'; import '~c';",
    'tsconfig.json': { extends: ['@acme/config/base', './missing.json'], references: [{ path: './app' }] },
    'config/package.json': { name: '@acme/config' },
    'config/base.json': '\uFEFF{ /* shared */ "compilerOptions": { "paths": { "@/*": ["${configDir}/src/*"], }, }, }',
    'app/tsconfig.json': { compilerOptions: { baseUrl: '../lib', paths: { '~c': ['deep/c'] } } },
    'src/a.ts': '',
    'lib/b.ts': '',
    'lib/deep/c.ts': '',
    'src/unused.ts': '',
    'unused/tsconfig.json': {},
  },
  '`imports` and `exports`, under every condition': {
    'main.ts': "import '#db/orders'; import '#mail'; import 'self/x';",
    'package.json': {
      name: 'self',
      exports: { './x': './x.js' },
      imports: { '#db/*': { types: './unused.ts', bun: './bun/*.ts', default: './db/*.js' }, '#mail': '@acme/mail' },
    },
    'x.js': '',
    'bun/orders.ts': '',
    'db/orders.js': '',
    'mail/package.json': { name: '@acme/mail', exports: { import: './a.mjs', require: './a.cjs' } },
    'mail/a.mjs': '',
    'mail/a.cjs': '',
    'mail/unused.js': '',
    'unused.ts': '',
  },
  'packages that are not installed or not built': {
    'main.ts': "import 'built'; import 'renamed/a'; import 'from-the-registry';",
    'package.json': { dependencies: { renamed: 'file:./storage' } },
    'built/package.json': { name: 'built', main: 'dist/index.js' },
    'built/src/index.ts': "import 'plain';",
    'built/src/prompt.md': '',
    'plain/package.json': { name: 'plain' },
    'plain/index.js': '',
    'storage/package.json': { name: 'other' },
    'storage/a.js': '',
    'storage/unused.js': '',
    'unused/package.json': { name: 'unused' },
  },
  lockfiles: {
    'main.ts': "import './lib/a.ts';",
    'lib/a.ts': '',
    'lib/yarn.lock': '',
    'unused/package-lock.json': '',
    ...Object.fromEntries(
      `package-lock.json npm-shrinkwrap.json pnpm-lock.yaml bun.lock bun.lockb deno.lock uv.lock poetry.lock pdm.lock
       Pipfile.lock pylock.toml requirements.txt requirements-dev.txt requirements/base.txt pyproject.toml go.sum
       Cargo.lock Gemfile.lock composer.lock gradle.lockfile packages.lock.json patches/a.patch`
        .split(/\s+/)
        .map((name) => [name, '']),
    ),
  },
  'a Python script': {
    agent: command('uv', 'run', 'bot/main.py'),
    'bot/main.py': 'import os, helper as h\nfrom shop.db import (\n  orders,  # (old)\n  Table)\n# import unused',
    'bot/helper.py': "importlib.import_module('late')",
    'bot/late.py': '',
    'bot/unused.py': '',
    'libs/src/shop/__init__.py': '',
    'libs/src/shop/db/orders.py': 'if x: from .. import tax',
    'libs/src/shop/tax.py': '',
    'libs/src/shop/unused.py': '',
    'libs/uv.lock': '',
  },
  'a Python module': { agent: command('python', '-m', 'bot'), 'bot/__main__.py': 'from . import a', 'bot/a.py': '' },
  'a script of package.json': {
    agent: command('npm', 'run', '--silent', 'agent'),
    'package.json': { scripts: { preagent: 'node setup', agent: 'pnpm go', go: 'tsx src/a.ts', x: 'node unused.js' } },
    'setup.js': '',
    'src/a.ts': "import './b';",
    'src/b.ts': '',
    'unused.js': '',
  },
  'shell code': {
    agent: command('sh', '-c', 'cd bin && ./start'),
    'bin/start': '#!/bin/sh\n# see unused.py\nexec node "$(dirname "$0")/a.mjs" --rules=$DIR/rules.md',
    'bin/a.mjs': "import '../b.mjs';",
    'bin/rules.md': '',
    'b.mjs': '',
    'unused.py': '',
  },
  'code that the globs match, when the command shows none': {
    agent: { ...command('make', 'agent'), harness: ['bot'] },
    'bot/a.js': "require('../b.js');",
    'b.js': '',
    'unused.js': '',
  },
  'a `!` glob': {
    agent: { ...agent, harness: ['main.ts', '!*unused*'] },
    'main.ts': "import './unused.ts';",
    'unused.ts': "import './a.ts';",
    'unused.lock': '',
    'a.ts': '',
  },
  'an agent that runs no code': {
    agent: { type: 'anthropic', system: 'a.md', harness: [] },
    'a.md': '',
    'unused.lock': '',
  },
};

test.each(Object.entries(layouts))('the harness follows %s', async (_, { agent: definition = agent, ...files }) => {
  const harness = openHarness(await indexProjectFiles(project(files).dir, 'evals'), definition);
  expect(harness.files).toEqual(
    Object.keys(files)
      .filter((file) => !file.includes('unused'))
      .sort(),
  );
  expect(harness.unfollowed).toEqual([]);
});

test.each([
  ['uvicorn app.main:app --port {{port}}'],
  ['python -m uvicorn app.main:app'],
  ['python -mapp.main'],
  ['uv run gunicorn -w 2 app.main:create()'],
  ['gunicorn app.main'],
  ['gunicorn', { 'gunicorn.conf.py': 'wsgi_app = "app.main:app"' }],
  ['flask --app app.main run'],
  ['flask run', { 'wsgi.py': 'from app.main import app' }],
  ['flask run', { '.flaskenv': 'FLASK_APP=app.main' }],
  ['fastapi run'],
  ['python serve.py', { 'serve.py': 'uvicorn.run("app.main:app")' }],
  ['uv run shop', { 'pyproject.toml': '[project.scripts]\nshop = "app.main:run"' }],
  ['make serve', { Makefile: 'serve:\n\tuvicorn app.main:app' }],
  ['npm start', { 'package.json': { scripts: { start: 'uvicorn app.main:app' } } }],
  [
    'pnpm --filter @shop/api dev',
    { 'api/package.json': { name: '@shop/api', scripts: { dev: 'uvicorn app.main:app' } } },
  ],
])('`%s` is followed into the code, and to the prompts that it reads', async (command, more = {}) => {
  const files = {
    'app/main.py': 'from . import words\nSYSTEM = (HERE / "prompts" / "system.md").read_text()',
    'app/words.py': 'TONES = Path(__file__).parent.parent / "tones"',
    'app/prompts/system.md': '',
    'tones/warm.md': '',
    ...more,
  };
  const { dir } = project({ ...files, 'run.py': '', 'app/notes.md': '', 'docs/system.md': '' });
  const service = { type: 'http', start: command.split(' '), harness: ['templates/**'] };
  expect(openHarness(await indexProjectFiles(dir, 'evals'), service).files).toEqual(Object.keys(files).sort());
});

test('imports that cannot be followed are named, unless they are accepted or the globs match every file', async () => {
  const repo = project({
    '.gitignore': 'generated\n',
    'main.ts': `await import(name);
      import './missing.ts';
      import './generated/client.js';
      import '@/unknown';
      require(accepted); // passbar-ignore`,
    'generated/client.js': 'require(other);',
    'tools/a.ts': "import '../b.ts';",
    'b.ts': '',
  });
  repo.commit();
  const files = await indexProjectFiles(repo.dir, 'evals');
  const harness = openHarness(files, { ...agent, harness: ['tools'] });
  expect(harness.unfollowed.map(({ file, line, message }) => `${file}:${line} ${message}`)).toEqual([
    expect.stringMatching(/^main.ts:1 .*is computed/),
    expect.stringMatching(/^main.ts:2 .*"\.\/missing\.ts" does not exist/),
    expect.stringMatching(/^main.ts:3 .*git does not track/),
    expect.stringMatching(/^main.ts:4 .*leads to no file/),
  ]);
  expect(harness.files).toEqual(['b.ts', 'generated/client.js', 'main.ts', 'tools/a.ts']);
  expect(openHarness(files, { ...agent, harness: undefined }).unfollowed).toEqual([]);
});

test('a lockfile counts for a verifier only if it imports a package', async () => {
  const repo = project({ 'a.ts': "import 'node:fs';", 'b.ts': "import 'zod';", 'package.json': {}, 'yarn.lock': '' });
  const files = await indexProjectFiles(repo.dir, 'evals');
  expect(openVerifierHarness(files, 'a.ts').files).toEqual(['a.ts']);
  expect(openVerifierHarness(files, 'b.ts').files).toEqual(['b.ts', 'package.json', 'yarn.lock']);
});

test('in a monorepo, a change counts if the agent loads the file now or loaded it before', async () => {
  const repo = project({
    '.gitignore': 'node_modules\n',
    'app/main.ts': "import './dropped.ts'; import './gone.ts'; import 'linked'; import 'renamed'; import './lib/a.ts';",
    'app/dropped.ts': "import '../shared/deep.ts';",
    'app/gone.ts': '',
    'shared/deep.ts': '',
    'v1/a.ts': '',
    'packages/one/package.json': { name: 'one' },
    'packages/one/index.js': '',
    'packages/two/package.json': { name: 'renamed' },
    'packages/two/index.js': '',
    'other/main.ts': '',
  });
  mkdirSync(repo.path('node_modules'));
  symlinkSync('../packages/one', repo.path('node_modules/linked'));
  symlinkSync('../v1', repo.path('app/lib'));
  repo.commit();
  repo.git('rm', '-q', 'app/lib', 'app/gone.ts');
  repo.write({
    'app/main.ts': repo.read('app/main.ts').replace("import './dropped.ts';", ''),
    'shared/deep.ts': '1',
    'packages/one/index.js': '1',
    'packages/two/package.json': { name: 'two' },
    'pnpm-lock.yaml': '',
    'other/main.ts': '1',
    'other/pnpm-lock.yaml': '',
  });
  const harness = openHarness(await indexProjectFiles(repo.path('app'), 'evals'), agent);
  expect(await harness.findChanged(await openBase(repo.path('app'), 'HEAD'))).toEqual([
    '../packages/one/index.js',
    '../packages/two/package.json',
    '../pnpm-lock.yaml',
    '../shared/deep.ts',
    'gone.ts',
    'lib',
    'main.ts',
  ]);
});
