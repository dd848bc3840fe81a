// biome-ignore-all lint/suspicious/noTemplateCurlyInString: The strings are source code.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scanImports } from '../../../src/system/imports/scan.ts';

const scan = (source, file = 'a.ts') => scanImports(source, file).map(({ kind, text }) => `${kind} ${text}`);

/** In each statement, `_` stands for white space or a comment, and `$` for the specifier. */
const statements = [
  'import_$',
  'import a_from_$',
  'import_{ a, type B, from }_from_$ with { type: "json" }',
  'import type_from_$',
  'import type,_{ a }_from_$',
  'import_*_as a_from_$',
  'export_*_from_$',
  'export_{ a as default }_from_$',
  'import a_=_require_(_$_)',
  'await import_(_$_,_{})',
  'const a = { ..._require_(_$_) }',
  'a = `x ${_require.resolve(_$_)_} y`',
  'module.require(_$_)',
  'import.meta.resolve(_$_)',
  'createRequire(import.meta.url)_(_$_)',
  'const load = createRequire(import.meta.url); load(_$_)',
  'await import(new URL(_$_, import.meta.url))',
];

const distractions = [
  "// import './no'\n",
  "/* require('./no') */",
  `a = "import './no'"`,
  "a = `\nimport './no';\n${b}require('./no')`",
  "a = /import '.\\/no'[/'`]/g",
  "if (a) /['`]/.test(b)",
  'a = b / c / d',
  "import type { A } from './no'",
  "export type * from './no'",
  "Array.from('./no'); a.require(b); a?.import(b)",
  'class A { import(a) {} require(a: string): void {} }',
  'function require(a) {}',
  'const pick = <T,>(a: T) => a',
  'export type A = 1',
];

const gap = fc.constantFrom(' ', '\n', '\r\n\t', "/* ' */", ' // `\n');

const statement = fc
  .tuple(fc.constantFrom(...statements), fc.stringMatching(/^\.\/[a-z][a-z \-é]{0,6}$/), fc.constantFrom('"', "'"), gap)
  .map(([code, name, quote, space]) => ({
    code: code.replaceAll('_', space).replace(/\$(?!\{)/, `${quote}${name}${quote}`),
    found: [`module ${name}`, ...(code.includes('URL') ? [`path ${name}`] : [])],
  }));

test('every import is found among other code, and nothing else is', () => {
  const part = fc.oneof(
    statement,
    fc.constantFrom(...distractions).map((code) => ({ code, found: [] })),
  );
  const property = fc.property(fc.array(part), fc.constantFrom('a.ts', 'a.js', 'a.tsx'), (parts, file) => {
    const source = parts.map(({ code }) => `${code};\n`).join('');
    expect(new Set(scan(source, file))).toEqual(new Set(parts.flatMap(({ found }) => found)));
  });
  fc.assert(property, { seed: 12, numRuns: 300 });
});

test('no text makes the scanner throw, or hides an import that comes before it', () => {
  const pieces = fc.constantFrom(...'import require from ( ) ` ${ } \' " / /* < </ > . , \\ \n new URL'.split(' '));
  const text = fc.array(fc.oneof(pieces, fc.string({ unit: 'binary', maxLength: 3 }))).map((parts) => parts.join(''));
  const property = fc.property(text, (junk) => scan(`import './a';${junk}`, 'a.tsx')[0] === 'module ./a');
  fc.assert(property, { seed: 12, numRuns: 300 });
});

test.each([
  ['import(name)', ['computed ']],
  ["import('./a/' + name)", ['computed ./a/']],
  ["import(a ? './b' : './c')", ['computed ']],
  ['import(`./a.js?${now}`)', ['module ./a.js?']],
  ["import('./\\u0061')", ['computed ']],
  ["require(path.join(__dirname, '..', 'a'))", ['module ./../a', 'path ./../a']],
  ["const a = <p>it's `</p>;\nimport('./a')", ['module ./a']],
])('%s', (source, found) => {
  expect(scan(source, 'a.tsx')).toEqual(found);
});
