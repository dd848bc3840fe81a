import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parseBaseline } from '../../src/baseline/format.ts';
import { inlineAgent } from './inline-agent.ts';
import { project } from './project.ts';

/**
 * Answers "ok" unless `agent/plan.json` says otherwise for the case: `wrong`, `crash`, `hang`, or a list of the
 * attempts to get wrong. Every call is logged outside the project.
 */
const agent = inlineAgent(`
import { appendFileSync, readFileSync } from 'node:fs';
export default async ({ caseId, attempt }) => {
  appendFileSync(process.env.HOME + '/calls', caseId + ' ' + attempt + '\\n');
  const plan = JSON.parse(readFileSync(new URL('./plan.json', import.meta.url), 'utf8'))[caseId];
  if (plan === 'crash') throw new Error('the agent broke');
  if (plan === 'hang') await new Promise(() => {});
  const wrong = plan === 'wrong' || (Array.isArray(plan) && plan.includes(attempt));
  return { answer: wrong ? 'no' : 'ok', model: 'claude-sonnet-5-6', usage: { input_tokens: 1000, output_tokens: 100 } };
};`);

export const toyAgent = { type: 'module', module: 'agent/main.mjs', harness: ['agent/**'] };

export const toyCase = (id, more = {}) => ({
  id,
  category: 'basic',
  prompt: `Say ok (${id}).`,
  expected: 'ok',
  ...more,
});

/** A project whose agent does as its plan says, with one file for each case. */
export function toy({ cases = ['a', 'b', 'c'], config = {}, plan = {}, files = {} } = {}) {
  const repo = project({ 'agent/main.mjs': agent, ...files });
  const self = {
    ...repo,
    plan: (next) => repo.write({ 'agent/plan.json': next }),
    configure: (changes) => repo.write({ 'evals/passbar.yaml': { agents: { toy: toyAgent }, ...config, ...changes } }),
    setCase: (id, more = {}) => repo.write({ [`evals/cases/${id}.json`]: toyCase(id, more) }),
    baseline: () => repo.json('evals/baseline.json'),
    approvals: () => parseBaseline(repo.read('evals/baseline.json'), 'baseline.json').approvals,
    editBaseline(edit) {
      const baseline = self.baseline();
      edit(baseline);
      repo.write({ 'evals/baseline.json': baseline });
    },
    /** The calls since the last time of asking, as "case attempt". */
    calls() {
      const log = join(repo.home, 'calls');
      const lines = existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : [];
      rmSync(log, { force: true });
      return lines;
    },
    async succeed(args) {
      const result = await repo.cli(args);
      if (result.code !== 0)
        throw new Error(`passbar ${args.join(' ')}: exit ${result.code}\n${result.stdout}${result.stderr}`);
      return result;
    },
    /** Records a baseline, commits it to main, and starts a branch. */
    async branch(flags = []) {
      await self.succeed(['baseline', ...flags]);
      repo.commit('baseline');
      repo.git('switch', '-qc', 'change');
      self.calls();
      return self;
    },
    check: (flags = []) => repo.report(['check', '--base', 'main', ...flags]),
  };
  self.plan(plan);
  self.configure({});
  for (const one of cases) typeof one === 'string' ? self.setCase(one) : self.setCase(one.id, one);
  return self;
}

export const codes = ({ reasons }) => reasons.map(({ code, subject }) => `${code} ${subject}`);
export const ids = ({ rows }) => rows.map(({ id }) => id).sort();
export const row = ({ rows }, id) => rows.find((one) => one.id === id);
