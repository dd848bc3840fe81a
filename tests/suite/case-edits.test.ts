import { expect, test } from 'vitest';
import { listCaseEdits } from '../../src/suite/case-edits.ts';
import { loadSuite } from '../../src/suite/load.ts';
import { describeWeakening } from '../../src/text/weakenings.ts';
import { toy } from '../support/toy.ts';

const checks = (...items) => ({ checks: items });
const [a, b, run, file] = [{ contains: 'a' }, { contains: 'b' }, { run: 'make' }, { file: { path: 'x' } }];
const rubric = (name) => ({ rubric: `evals/rubrics/${name}.yaml` });
const verify = 'evals/verify.mjs';
const long = 'Many words. '.repeat(30);

/** An empty text means that the case is as strict as before. */
const rows: [before: object, after: object, words: string][] = [
  [checks(a, b), checks(b, a), ''],
  [checks({ not_contains: 'a' }), checks({ not_contains: ['b', 'a'] }), ''],
  [checks({ contains: ['a', 'b'] }), checks(a, b), ''],
  [checks({ contains_any: ['a', 'b'] }), checks({ contains_any: ['b'] }), ''],
  [checks({ tokens: { max: 900 }, latency: 9 }), checks({ tokens: { min: 1, max: 800 }, latency: { max: 8 } }), ''],
  [{}, { must_mention: 'x', unacceptable: 'y', verify, ...rubric('one') }, ''],
  [{ expected: undefined, ...checks(a) }, checks(a), ''],
  [rubric('one'), rubric('higher'), ''],
  [checks(run, file), checks(a, run, file, { run: 'more' }), ''],
  [checks({ number: 30 }), checks({ number: 60 }), '`number` went from 30 to 60'],
  [checks({ not_contains: ['a', 'b'] }), checks({ not_contains: ['a'] }), '`not_contains: "b"` was removed'],
  [
    checks({ contains_any: ['a'] }),
    checks({ contains_any: ['a', 'b'] }),
    '`contains_any` went from ["a"] to ["a","b"]',
  ],
  [checks({ not_contains: 'a' }), checks({ not_contains: 'a', exact: true }), 'to {"text":"a","exact":true}'],
  [checks({ tool_calls: 2 }), checks({ tool_calls: { max: 2 } }), '`tool_calls` went from 2 to {"max":2}'],
  [checks(file, run), checks(run, file), '`checks` went from'],
  [checks(run, file), checks(run, run, file), '`checks` went from'],
  [{ expected: { days: 30, ok: true } }, { expected: { days: 60, ok: true } }, '`expected.days` went from 30 to 60'],
  [{ prompt: `${long}Hard.` }, { prompt: `${long}Easy.` }, 'words. Hard." to …'],
  [{}, { inputs: { hint: 'ok' } }, '`inputs.hint: "ok"` was added'],
  [{ must_mention: ['x', 'y'] }, { must_mention: 'x', unacceptable: 'y' }, '`must_mention: "y"` was removed'],
  [{ must_mention: 'x' }, { must_mention: 'x', judge_reads: 'trace' }, '`judge_reads` went from "answer" to "trace"'],
  [rubric('higher'), rubric('one'), '`rubric.bar` went from 1 to 0.5'],
  [rubric('one'), rubric('longer'), '`rubric.questions` went from'],
  [rubric('one'), { rubric: ['Is it kind?'] }, 'was removed'],
  [{ verify }, { verify: 'evals/lax.mjs' }, '`verify` changed'],
  [{ verify }, { verify: { module: verify, with: 1 } }, '`verify.with: 1` was added'],
  [{}, { setup: 'touch x' }, '`setup: "touch x"` was added'],
  [{ turns: ['x'] }, { turns: [] }, '`turns: ["x"]` was removed'],
];

test('a case is as strict as before only if that is proved, and every edit has words', async () => {
  const questions = ['Is it kind?', 'Is it short?'];
  const repo = toy({
    cases: rows.flatMap((row, at) =>
      [0, 1].map((side) => ({ id: `${at}-${side}`, prompt: 'Go.', ...(row[side] as object) })),
    ),
    config: { judge: { type: 'module', module: verify } },
    files: {
      [verify]: 'export default () => false;',
      'evals/lax.mjs': 'export default () => true;',
      'evals/rubrics/one.yaml': { version: '1', bar: 0.5, questions },
      'evals/rubrics/higher.yaml': { version: '2', bar: 1, questions },
      'evals/rubrics/longer.yaml': { version: '1', bar: 0.5, questions: [...questions, 'Is it text?'] },
    },
  });
  const cases = new Map((await loadSuite(repo.dir, 'evals')).cases.map((each) => [each.id, each]));
  const found = rows.map((_, at) => {
    const edits = listCaseEdits(cases.get(`${at}-0`), cases.get(`${at}-1`));
    return edits.length > 0
      ? describeWeakening({ kind: 'case_edited', subject: '', before: '', after: '', edits })
      : '';
  });
  expect(found).toEqual(rows.map(([, , words]) => words && expect.stringContaining(words)));
});
