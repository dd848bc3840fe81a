import { onTestFinished } from 'vitest';
import { verdict } from '../../grading/grading.ts';
import { inlineAgent } from '../../support/inline-agent.ts';
import { messagesApi } from '../../support/messages-api.ts';
import { project } from '../../support/project.ts';

export const config = (more = {}) => ({
  'evals/passbar.yaml': {
    agents: { support: { type: 'module', module: 'agent.mjs' } },
    judge: { type: 'anthropic', model: 'claude-opus-5-6' },
    runs: 3,
    baseline_runs: 3,
    ...more,
  },
});

export const rubric = (question = 'Does it name the refund?') => ({
  'evals/rubrics/note.yaml': { version: 1, questions: ['Is it polite?', question] },
});

const agent = inlineAgent(`export default ({ caseId, attempt }) =>
  attempt % 3 === 0 ? '=1+1 RUDE\\n::error::' + caseId : 'Your refund is on its way, ' + attempt;`);

/**
 * A project that has been run once: two cases, each with four good answers and a rude one.
 * The stand-in judge fails rude answers, until a test sets `judge.reply`.
 */
export async function judgedProject() {
  const judge = { reply: (prompt) => verdict(prompt.includes('RUDE') ? 'no' : 'yes', 'yes') };
  const api = await messagesApi(({ prompt }) => judge.reply(prompt));
  onTestFinished(api.close);
  const repo = project({
    'agent.mjs': agent,
    'evals/cases/all.json': ['tone', 'refunds'].map((category) => ({
      id: `${category}-1`,
      category,
      prompt: 'Write the note.',
      rubric: 'evals/rubrics/note.yaml',
    })),
    ...config(),
    ...rubric(),
  });
  const calibrate = (args = [], input = '') => repo.cli(['calibrate', ...args], { env: api.env, input });
  await repo.cli(['run', '--runs', '6'], { env: api.env });
  const sampled = await calibrate(['sample']);
  const items = () =>
    repo
      .read('evals/labels.jsonl')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  /** The right label of each item, in order. */
  const truth = items().map(({ material }) => (material.answer.includes('RUDE') ? 'fail' : 'pass'));
  return { repo, api, judge, calibrate, sampled, items, truth };
}
