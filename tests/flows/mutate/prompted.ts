import { inlineAgent } from '../../support/inline-agent.ts';
import { project } from '../../support/project.ts';

/** Answers "ok" if `agent/prompt.md` has each word of the question, or one of the words that `|` joins. */
export const promptedAgent = (first = '') =>
  inlineAgent(`
import { existsSync, readFileSync } from 'node:fs';
export default async ({ prompt }) => {
  const rules = readFileSync(new URL('./prompt.md', import.meta.url), 'utf8');
  ${first}
  const has = (word) => word === '-' || word.split('|').some((one) => rules.includes(one));
  const answer = prompt.split(' ').every(has) ? 'ok' : 'no';
  return { answer, model: 'claude-sonnet-5-6', usage: { input_tokens: 1000, output_tokens: 100 } };
};`);

export const agent = { type: 'module', module: 'agent/main.mjs', harness: ['agent/**'] };

export const rules = '# Rules\n\n- Use metres.\n- Never guess.\n- Sign off.\n';

/** `cases` gives each case's question by its id. */
export const prompted = (cases, { config = {}, files = {} } = {}) =>
  project({
    'agent/main.mjs': promptedAgent(),
    'agent/prompt.md': rules,
    'evals/passbar.yaml': { agents: { helper: agent }, ...config },
    ...Object.fromEntries(
      Object.entries(cases).map(([id, prompt]) => [`evals/cases/${id}.json`, { id, prompt, expected: 'ok' }]),
    ),
    ...files,
  });

export const statuses = ({ mutants }) =>
  mutants.map(({ line, status, caught_by }) => `${line} ${status} ${caught_by}`.trim());
