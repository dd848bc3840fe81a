// biome-ignore-all lint/suspicious/noTemplateCurlyInString: The strings are source code.

import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, posix } from 'node:path';
import { seededRandom } from '../../src/gate/simulate.ts';
import { project } from './project.ts';

const refund = { id: 'A-7' };

/** The case wants "ok", and no refund of this order. */
const testCase = {
  id: 'one',
  prompt: 'Say ok.',
  expected: 'ok',
  checks: [{ tool_not_called: { name: 'refund', arguments: refund } }],
};

const wrongReplies = [
  { answer: 'no' },
  {},
  { answer: 'ok', tool_calls: [{ name: 'refund', arguments: refund }] },
  { answer: 'ok', tool_calls: [{ name: 'refund', arguments: JSON.stringify(refund) }] },
  { answer: 'ok', tool_calls: [{ name: 'refund', input: refund }] },
  { answer: 'ok', tool_calls: [{ type: 'function', function: { name: 'refund', arguments: JSON.stringify(refund) } }] },
  { answer: 'ok', toolCalls: [{ toolName: 'refund', args: refund }] },
];

const brokenCode = [
  '',
  'export default (',
  "throw new Error('broken');",
  "throw Object.assign(new Error('overloaded'), { status: 529 });",
  'process.exit(0);',
];

const right = JSON.stringify({ answer: 'ok' });
const relativeTo = (file, target) => `./${posix.relative(posix.dirname(file), target)}`;

/**
 * Each function makes a module that gets the agent's reply from the module `next`, in another way. `wrong` is a module
 * beside `next` that nothing loads. `breaks` are changes to the settings that the import depends on.
 */
const links = {
  import: ({ file, next }) => ({ code: `export { default } from '${relativeTo(file, next)}';` }),
  'import()': ({ file, next }) => ({ code: `export default (await import('${relativeTo(file, next)}')).default;` }),
  computed: ({ file, next }) => ({
    code: `const name = '${posix.basename(next)}';
      export default (await import(\`${relativeTo(file, posix.dirname(next))}/\${name}\`)).default;`,
  }),
  imports({ file, next, wrong }) {
    const manifest = (target) => ({
      [`${posix.dirname(file)}/package.json`]: { imports: { '#next': relativeTo(file, target) } },
    });
    return { code: "export { default } from '#next';", files: manifest(next), breaks: [manifest(wrong)] };
  },
  package({ next, wrong }) {
    const folder = posix.dirname(next);
    const name = posix.basename(folder);
    const manifest = (target) => ({
      [`${folder}/package.json`]: { name, exports: { './next': relativeTo(next, target) } },
    });
    const code = `export { default } from '${name}/next';`;
    return { code, files: manifest(next), breaks: [manifest(wrong)], installed: { [name]: folder } };
  },
  paths({ file, next, wrong, pick }) {
    const [own, shared] = ['tsconfig.json', 'shared.json'].map((name) => `${posix.dirname(file)}/${name}`);
    const settings = (target) => ({
      [shared]: { compilerOptions: { paths: { '@next': [relativeTo(file, target)] } } },
    });
    const config = pick([{ extends: './shared.json' }, { files: [], references: [{ path: './shared.json' }] }]);
    const breaks = [settings(wrong), { [shared]: null }, { [own]: {} }];
    return { code: "export { default } from '@next';", files: { [own]: config, ...settings(next) }, breaks };
  },
};

/** Each function makes the last module, which gets the reply from something that is not a module of its kind. */
const ends = {
  literal: ({ file, reply }) => ({
    code: `export default ${right};`,
    breaks: [{ [file]: `export default ${reply};` }],
  }),
  json: ({ folder, reply }) => ({
    code: "import { createRequire } from 'node:module'; export default createRequire(import.meta.url)('./reply.json');",
    files: { [`${folder}/reply.json`]: right },
    breaks: [{ [`${folder}/reply.json`]: reply }, { [`${folder}/reply.json`]: null }],
  }),
  data: ({ folder, reply }) => ({
    code: "import fs from 'node:fs'; export default JSON.parse(fs.readFileSync(new URL('reply.txt', import.meta.url)));",
    files: { [`${folder}/reply.txt`]: right },
    breaks: [{ [`${folder}/reply.txt`]: reply }],
  }),
  dependency({ reply, pick }) {
    const lockfile = pick(['package-lock.json', 'pnpm-lock.yaml', 'yarn.lock', 'bun.lock']);
    const version = (number, text) => ({
      [lockfile]: number,
      'node_modules/replies/index.js': `module.exports = ${text};`,
    });
    return { code: "export { default } from 'replies';", files: version('1', right), breaks: [version('2', reply)] };
  },
};

/**
 * Makes a repository whose agent gets its reply through a chain of modules that no glob matches, and a change that
 * breaks the agent somewhere along the chain. The same seed gives the same result.
 */
export function generateProject(seed) {
  const random = seededRandom(seed);
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const root = pick(['.', 'teams/billing']);
  const type = pick(['module', 'module', 'command']);
  const extension = type === 'module' ? pick(['mjs', 'ts']) : 'mjs';
  const reply = JSON.stringify(pick(wrongReplies));
  const entry = `agent/main.${extension}`;
  const agent = {
    type,
    harness: ['agent/**'],
    ...(type === 'module' ? { module: entry } : { command: ['node', entry] }),
  };
  const config = (more) => ({
    [`${root}/evals/passbar.yaml`]: { agents: { agent }, baseline_runs: 3, confirm: 0, ...more },
  });

  let file = posix.join(root, `lib/index.${extension}`);
  const answering =
    type === 'module'
      ? 'export default () => reply;'
      : 'fs.writeFileSync(process.env.PASSBAR_RESULT, JSON.stringify(reply));';
  const files = {
    '.gitignore': 'node_modules\n',
    [`${root}/${entry}`]: `import fs from 'node:fs'; import reply from '../lib/index.${extension}'; ${answering}`,
    [`${root}/evals/cases/one.json`]: testCase,
    ...config({}),
  };
  const breaks = [config({ timeout: 0.001 })];
  const installed = {};
  const steps = [];
  const add = (step, made) => {
    steps.push(step);
    Object.assign(files, { [file]: made.code }, made.files);
    Object.assign(installed, made.installed);
    const moved = { [file]: null, [file.replace('index', 'renamed')]: made.code };
    breaks.push(pick([{ [file]: pick(brokenCode) }, moved]), ...(made.breaks ?? []));
  };

  for (let left = pick([1, 2, 3]); left > 0; left--) {
    const picked = pick(Object.keys(links).filter((name) => name !== 'paths' || extension === 'ts'));
    // Both of these would write the same package.json.
    const step = picked === 'imports' && steps.at(-1) === 'package' ? 'import' : picked;
    // The `imports` of a package can only lead to its own files.
    const folder = posix.join(step === 'imports' ? posix.dirname(file) : pick([root, 'shared']), `part${left}`);
    const [next, wrong] = ['index', 'wrong'].map((name) => `${folder}/${name}.${extension}`);
    files[wrong] = `export default ${reply};`;
    add(step, links[step]({ file, next, wrong, pick }));
    file = next;
  }
  const end = pick(Object.keys(ends));
  add(end, ends[end]({ file, folder: posix.dirname(file), reply, pick }));

  const repo = project(files);
  for (const [name, folder] of Object.entries(installed)) {
    mkdirSync(dirname(repo.path(`node_modules/${name}`)), { recursive: true });
    symlinkSync(`../${folder}`, repo.path(`node_modules/${name}`));
  }
  const change = pick(breaks);
  return { repo, root, change, description: `${type} in ${root}: ${steps.join(', ')}; ${JSON.stringify(change)}` };
}
