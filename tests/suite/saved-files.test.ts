import { describe, expect, test } from 'vitest';
import { contentOf, load, oneCase, problemsOf } from './suites.ts';

const clean = [
  {
    id: '007',
    category: '查询',
    prompt: 'Total, please; "net"\n合计？',
    expected: 1280.5,
    smoke: true,
    tags: ['a', 'b'],
  },
  { id: '1.10', prompt: 'Review', expected: { verdict: 'FAIL' }, checks: [{ contains: '1280.00' }] },
];

const csv = `id,category,prompt,expected,smoke,tags,checks
007,查询,"Total, please; ""net""\n合计？",1280.5,true,"a, b",
1.10,,Review,"{""verdict"": ""FAIL""}",,,"[{""contains"": 1280.00}]"
`;

const excel =
  `\uFEFFEval cases, December;;;\n;;;\n Case ID ;CATEGORY;Prompt;Expected;Smoke;Tags;Contains;expected.verdict;;
007;查询;"Total, please; ""net""\n合计？";1280.50;TRUE;a, b;;;;
;;;;;;;

 1.10 ;;Review;;FALSE;;1280.00;FAIL
`.replaceAll('\n', '\r\n');

const yamlCases = [
  'id: 007\ncategory: 查询\nprompt: |-\n  Total, please; "net"\n  合计？\nexpected: 1280.5\nsmoke: yes\ntags: [a, b]\n',
  '<<: { id: 1.10 }\nprompt: Review\nexpected: { verdict: FAIL }\nchecks:\n  - contains: 1280.00\n',
];

test.each([
  ['a.csv', csv],
  ['from excel.CSV', excel],
  ['a.csv', `sep=;\n${excel.slice(1)}`],
  ['a.tsv', excel.replace(/;(?! "")/g, '\t')],
  ['a.yml', `\uFEFF${yamlCases.join('---\n')}---\n`.replaceAll('\n', '\r\n')],
  ['a.json', `\uFEFF${JSON.stringify({ $schema: 'x', cases: clean }, null, '\t').replace('"1.10"', '1.10')}`],
  ['a.jsonl', `\uFEFF${clean.map((row) => JSON.stringify({ origin: null, ...row })).join('\r\n\r\n')}`],
])('%s gives the same cases as the clean file (%#)', async (name, text) => {
  expect(contentOf(await load(null, { [`evals/cases/${name}`]: text }))).toEqual(contentOf(await load(clean)));
});

test('a row is placed on the line where it starts', async () => {
  const { cases } = await load(null, { 'evals/cases/a.csv': excel });
  expect(cases.map(({ source }) => source.line)).toEqual([4, 8]);
});

test.each(['-1.2805E+03', '−1280.5', '－１２８０．５'])('the cell %s is a number', async (cell) => {
  const { cases } = await load(null, { 'evals/cases/a.csv': `id,prompt,number\na,hi,${cell}` });
  expect(cases[0].checks).toEqual([{ number: -1280.5 }]);
});

test('ids that are also names in every object work', async () => {
  const ids = ['__proto__', 'constructor', 'toString'];
  const { cases } = await load(ids.map((id) => ({ ...oneCase, id, category: id })));
  expect(cases.map(({ id }) => id)).toEqual(ids);
});

test.each([
  ['a.csv', 'id;prompt;expected\na;hi;1,280', /:2: `expected` is "1,280", whose comma/],
  ['a.csv', 'id;prompt;number\na;hi;1.280,5', /:2: .*"1.280,5".*decimal point/s],
  ['a.csv', 'id,prompt,expected\na,hi, there,x', /:2: The cell "x" is under no column name.*quotes/s],
  ['a.csv', 'id,prompt,expected\na,hi,x\nb,"hi,x\nc,hi,x', /:3: A quoted cell/],
  ['a.csv', 'id,prompt,Prompt\na,hi,x', /:1: Two columns are named `prompt`/],
  ['a.csv', 'title\nid,prompt,expectd\na,hi,x\nb,hi,x', /:3: Unknown column `expectd`.*`expected`/s],
  ['a.csv', 'a,hi,x', /No row names the columns/],
  ['a.csv', 'id,prompt,expected\na,hi,"{""a"": tru"', /:2: In the `expected` cell/],
  ['a.csv', Buffer.from('id,prompt,expected\na,caf\xe9,x', 'latin1'), /not UTF-8.*CSV UTF-8/s],
  ['a.yaml', Buffer.from('id: a', 'utf16le'), /not UTF-8/],
  ['a.yaml', 'id: a\n\tprompt: hi', /:2: .*spaces/s],
  ['a.yaml', 'id: a\nexpected: 1\nprompt: {{x}}', /:3: .*quotes/s],
  ['a.json', '{"id": "a",\n"expected": 1,\n"expected": 2}', /:3: The key "expected" is given twice/],
  ['a.json', '[\n{"id": "a"},\n]', /:2: This is not valid JSON/],
  ['a.json', '{\n"id": "a",\n"smoke": True}', /:3: This is not valid JSON/],
  ['a.yaml', 'id: a # 1\n#2\nprompt: Find order #12 now', /:3: YAML reads "#12 now" as a comment/],
  ['a.jsonl', '{\n"id": "a"\n}', /:1: .*on each line/],
])('%s holding %j is refused with its cause', async (name, text, message) => {
  expect(await problemsOf(null, { [`evals/cases/${name}`]: text })).toEqual([expect.stringMatching(message)]);
});

test('a spreadsheet among the cases is named, and other files are passed over', async () => {
  const stray = ['b.xlsx', '~$a.csv', '._a.json', 'README.md'].map((name) => [`evals/cases/${name}`, '\0']);
  expect((await load(oneCase, Object.fromEntries(stray))).warnings).toMatchObject([{ file: 'evals/cases/b.xlsx' }]);
});

test.each([
  ['b.yaml', ''],
  ['b.csv', 'id,prompt,contains\n'],
])('%s holding %j, as a failed export leaves it, gets a warning', async (name, text) => {
  const file = `evals/cases/${name}`;
  expect((await load(oneCase, { [file]: text })).warnings).toMatchObject([
    { file, message: 'This file contains no case.' },
  ]);
});

describe('limits', () => {
  const levels = (first, next) =>
    Array.from({ length: 30 }, (_, n) => `k${n}: &k${n} ${n ? next(`*k${n - 1}`) : first}`).join('\n');

  test.each([
    ['size', 'a.jsonl', () => Buffer.alloc(33 * 2 ** 20, ' '), /larger than 32 MB/],
    ['JSON nesting', 'a.json', () => '['.repeat(200_000) + ']'.repeat(200_000), /nested more than 100/],
    ['YAML nesting', 'a.yaml', () => '['.repeat(200_000), /nested more than 100/],
    ['an alias of itself', 'a.yaml', () => 'expected: &a [*a]', /nested more than 100/],
    ['aliases of aliases', 'a.yaml', () => levels('[x]', (a) => `[${Array(9).fill(a)}]`), /aliases expand/],
    ['merges of merges', 'a.yaml', () => levels('{ a: 1 }', (a) => `{ <<: [${Array(9).fill(a)}] }`), /aliases expand/],
  ])('%s', async (_, name, text, message) => {
    expect(await problemsOf(null, { [`evals/cases/${name}`]: text() })).toEqual([expect.stringMatching(message)]);
  });

  test('one anchor can serve a thousand cases', async () => {
    const rest = Array.from({ length: 1000 }, (_, n) => `- { id: c${n}, prompt: hi, checks: *shared }\n`).join('');
    const { cases } = await load(`- { id: a, prompt: hi, checks: &shared [contains: 1.50] }\n${rest}`);
    expect(cases[1000].checks).toEqual([{ contains: '1.50' }]);
  });
});
