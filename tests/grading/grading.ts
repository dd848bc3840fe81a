import { answerOnly } from '../../src/core/transcript.ts';
import { grade } from '../../src/grading/grade.ts';

export const caseWith = (keys) => ({
  id: 'case',
  category: 'uncategorized',
  agent: 'agent',
  inputs: {},
  checks: [],
  mustMention: [],
  unacceptable: [],
  judgeReads: 'answer',
  samples: { good: [], bad: [] },
  source: { file: 'evals/cases/a.yaml', line: 1 },
  ...keys,
});

/** Grades an answer, or part of a transcript, by a case with these keys. */
export const graded = (keys, said, request = {}) =>
  grade({
    testCase: caseWith(keys),
    prompt: 'The task.',
    transcript: typeof said === 'string' ? answerOnly(said) : { ...answerOnly(''), ...said },
    workspace: { path: async () => '/no/such/workspace' },
    project: { root: '/no/such/project', suiteDir: 'evals' },
    attempt: 1,
    durationMs: 1500,
    signal: new AbortController().signal,
    env: { PATH: process.env.PATH },
    ...request,
  });

export const checked = (check, said, request = {}) => graded({ checks: [check].flat() }, said, request);

/** A judge's reply: `verdict('yes', 'no')`. */
export const verdict = (...answers) =>
  JSON.stringify({ answers: answers.map((answer, index) => ({ evidence: `Reason ${index + 1}.`, answer })) });
