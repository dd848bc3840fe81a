import { expect, test } from 'vitest';
import { compileTypeScript } from '../../src/system/host/typescript.ts';
import { okCases } from './anthropic-project.ts';
import { moduleProject } from './module-project.ts';

/** Each folder has its own tsconfig.json, and its `main` module answers "ok" if it is loaded as tsc would load it. */
const folders = {
  legacy: {
    'tsconfig.json': { extends: './base' },
    'base.json': '{ "compilerOptions": { "experimentalDecorators": true, "emitDecoratorMetadata": true, }, } // shared',
    'main.ts': `const types = [];
      Reflect.metadata = (_key, type) => () => void types.push(type);
      const fixed = (target, name) => void Object.defineProperty(target, name, { get: () => 'o', set() {} });
      class Answer { @fixed first: string = 'x'; }
      export default () => new Answer().first + (types[0] === String ? 'k' : '');`,
  },
  standard: {
    'main.ts': `const named = (_method, context) => () => context.name;
      class Answer { @named ok(): string { return 'x'; } }
      export default () => new Answer().ok();`,
  },
  jsx: {
    'tsconfig.json': { compilerOptions: { jsx: 'react-jsx', jsxImportSource: 'view' } },
    'node_modules/view/jsx-runtime.js': 'exports.jsx = (tag, { children }) => tag + children;',
    'main.ts': "import { answer } from './answer.js'; export default () => answer;",
    'answer.tsx': 'export const answer: string = <o>k</o>;',
  },
  mixed: {
    'main.mjs': "import { o } from './o.mjs'; export default async () => o + (await import('./k.mts')).k;",
    'o.mjs': "export { o } from './letter.ts';",
    'letter.ts': "enum Letter { o = 'o' } export const o: string = Letter.o;",
    'k.mts': "export const k: string = 'k';",
  },
  references: {
    'tsconfig.json': { files: [], references: [{ path: './tsconfig.web.json' }, { path: './tsconfig.app.json' }] },
    'tsconfig.web.json': { include: ['web'], compilerOptions: { paths: { '@/*': ['./web/*'] } } },
    'tsconfig.app.json': { include: ['*.ts', 'lib'], compilerOptions: { paths: { '@/*': ['./lib/*'] } } },
    'main.ts': "import { answer } from '@/answer'; export default () => answer;",
    'lib/answer.ts': 'export const answer: string = await Promise.resolve("ok");',
    'web/answer.ts': 'export const answer: string = "no";',
  },
  javascript: {
    'package.json': { type: 'module' },
    'jsconfig.json': { compilerOptions: { baseUrl: 'lib', paths: { '~/*': ['*'] } } },
    'main.js': "import { o } from './o.js'; export default async () => o + (await import('~/k')).k;",
    'o.js': "export { o } from '~/o.js';",
    'lib/o.ts': 'export const o: string = "o";',
    'lib/k.js': 'export const k = "k";',
  },
  commonjs: {
    'tsconfig.json': { compilerOptions: { paths: { answer: ['./lib/answer.ts'] } } },
    'main.cjs': "const { answer } = require('answer'); module.exports = () => answer;",
    'lib/answer.ts': 'export const answer: string = "ok";',
  },
};

test.each(Object.entries(folders))('a module loads as its own tools load it: %s', async (_, files) => {
  const file = Object.keys(files).find((name) => name.startsWith('main.'));
  const { rows } = await moduleProject('', { file, files, cases: okCases('one') }).run();
  expect(rows.one.attempts[0]).toMatchObject({ reason: '', answer: 'ok' });
});

test('JavaScript that Node refuses still fails in a project that has `paths`', async () => {
  const files = {
    'tsconfig.json': { compilerOptions: { paths: { '@/*': ['./*'] } } },
    'ok.mjs': 'export default "ok";',
  };
  const { rows } = await moduleProject("import ok from './ok'; export default () => ok;", { files }).run();
  expect(rows.one.attempts[0].reason).toContain('ERR_MODULE_NOT_FOUND');
});

test('broken code is refused with its line, and not guessed at', () => {
  expect(() => compileTypeScript('\nconst a = <b>;', 'a.tsx', {})).toThrow(/closing tag.*a\.tsx:2/);
});
