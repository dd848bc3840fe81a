import { expect, test } from 'vitest';
import { checked } from '../../grading/grading.ts';
import { config, judged } from '../../suite/suites.ts';
import { byPrompt, runImport } from './imported.ts';

const has = (value, weight) => ({ type: 'contains', value, weight });

const importTests = (tests, suite = config) =>
  runImport({ 'evals/passbar.yaml': suite, 'promptfooconfig.json': { prompts: ['{{q}}'], tests } }, [
    'promptfooconfig.json',
  ]);

/** Each row is a test, an answer that promptfoo 0.126.0 passes, and answers that it fails. */
const verdicts = [
  [has('Paris'), 'In Paris.', 'in paris'],
  [has(42), 'It is 42.', '4 2'],
  [{ type: 'not-contains', value: 'Paris' }, 'paris', 'Paris'],
  [{ type: 'icontains', value: 'Paris' }, 'PARIS', 'Rome'],
  [{ type: 'icontains', value: ' no ' }, 'say NO now', 'I know'],
  [{ type: 'not-icontains', value: 'Paris' }, 'Rome', 'PARIS'],
  [{ type: 'contains-all', value: '"a, b", Paris' }, 'a, b in Paris', 'a and b in Paris'],
  [{ type: 'not-contains-all', value: ['Paris', 'Rome'] }, 'Paris', 'Rome\nand Paris'],
  [{ type: 'contains-any', value: ['Paris', 'Rome'] }, 'Rome', 'rome'],
  [{ type: 'not-icontains-any', value: ['Paris', 'Rome'] }, 'Oslo', 'rome'],
  [{ type: 'equals', value: 'Paris' }, 'Paris', 'paris', ' Paris '],
  [{ type: 'not-equals', value: 'a.b' }, 'axb', 'a.b'],
  [{ type: 'equals', value: { a: 1 } }, '{"a": 1}', '{"a": 1, "b": 2}', 'Here: {"a":1}'],
  [{ type: 'starts-with', value: 'a.' }, 'a.b', 'axb', ' a.b'],
  [{ type: 'regex', value: '/paris/i' }, '/paris/i', 'Paris'],
  [{ type: 'not-regex', value: '\\d+' }, 'none', '42'],
  [{ type: 'is-json' }, '42', 'Here: {"a":1}', '```json\n{"a":1}\n```', 'Paris'],
  [{ type: 'is-json', value: { required: ['a'] } }, '{"a":1}', '{"b":1}'],
  [{ type: 'contains-json' }, 'Here: {"a":1}', '[1,2]'],
  [{ type: 'word-count', value: { min: 2, max: 3 } }, 'Paris and Rome', 'Paris', 'a b c d'],
  [{ type: 'assert-set', assert: [has('Paris'), has('Oslo')] }, 'Paris and Oslo', 'Paris'],
  [{ type: 'assert-set', threshold: 0.5, assert: [has('Paris'), has('Oslo')] }, 'Oslo', 'oslo'],
  [{ threshold: 0.7, assert: [has('Bern', 3), has('Rome')] }, 'Bern', 'Rome'],
  [{ threshold: 0.9, assert: [has('Bern', 3), has('Rome')] }, 'Bern and Rome', 'Bern'],
  [{ assert: [has('Riga'), has('Rome', 0)] }, 'Riga', 'Rome'],
];

test('each assertion passes and fails the same answers as in promptfoo', async () => {
  const tests = verdicts.map(([one], index) => ({ vars: { q: `q${index}` }, ...(one.type ? { assert: [one] } : one) }));
  const cases = byPrompt((await importTests(tests)).cases);
  for (const [index, [written, ...answers]] of verdicts.entries()) {
    const passes = [];
    for (const answer of answers) {
      passes.push(
        await checked(cases[`q${index}`].checks, answer).then(
          ({ pass }) => pass,
          () => false,
        ),
      );
    }
    expect([written, passes]).toEqual([written, answers.map((_, at) => at === 0)]);
  }
});

test('graded, timed and tool assertions become the keys that do their work', async () => {
  const assert = [
    { type: 'llm-rubric', value: 'Names {{q}}' },
    { type: 'not-llm-rubric', value: 'apologizes' },
    { type: 'latency', threshold: 2500 },
    { type: 'not-trajectory:tool-used', value: ['refund'] },
    { type: 'trajectory:tool-sequence', value: { steps: ['a', 'b'], mode: 'exact' } },
  ];
  expect((await importTests([{ vars: { q: 'Paris' }, assert }], judged)).cases).toMatchObject([
    {
      statements: ['Names Paris'],
      unacceptable: ['apologizes'],
      checks: [{ latency: 2.5 }, { tool_not_called: 'refund' }, { tool_order: ['a', 'b'] }, { tool_calls: 2 }],
    },
  ]);
});

test('a lost assertion is listed with its line, and its case is marked or left out', async () => {
  const source = `prompts: ['{{q}}']
tests:
  - vars: { q: partly }
    assert:
      - { type: contains, value: a }
      - { type: javascript, value: output.length < 9 }
      - { type: equals, value: b, transform: output.trim() }
      - { type: contains, value: '{{missing}}' }
      - { type: regex, value: 'x*' }
  - vars: { q: only a ban is left }
    assert: [{ type: not-contains, value: a }, { type: similar, value: b }]
  - vars: { q: transformed }
    options: { transform: output.trim() }
    assert: [{ type: contains, value: a }]
  - vars: { q: judged }
    assert: [{ type: contains, value: a }, { type: llm-rubric, value: Is kind }]
`;
  const { cases, stdout, user } = await runImport({ 'evals/passbar.yaml': config, 'pf.yaml': source }, ['pf.yaml']);
  expect(cases).toMatchObject([
    { tags: ['incomplete'], checks: [{ contains: 'a', exact: true }], origin: 'pf.yaml:3' },
  ]);
  expect(stdout).toContain('1 of 10 assertions came across');
  for (const line of [6, 7, 8, 9, 10, 11, 12, 14, 15]) expect(stdout).toMatch(new RegExp(`pf\\.yaml:${line}\\b`));
  expect(stdout).toMatch(/An empty answer would pass.*\n.*pf\.yaml:10/);
  expect(user.read('evals/cases/pf.yaml')).toContain('# Not imported from pf.yaml:6: {"type":"javascript"');

  user.write({ 'evals/passbar.yaml': judged });
  expect((await user.cli(['import', 'pf.yaml'])).stdout).toMatch(/1 case imported\n.*1 case already in the suite/);
  expect(user.read('evals/cases/pf-2.yaml')).toContain('rubric: [Is kind]');
});
