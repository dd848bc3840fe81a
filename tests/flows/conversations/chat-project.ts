import { readFileSync } from 'node:fs';
import { inlineAgent } from '../../support/inline-agent.ts';
import { project } from '../../support/project.ts';

export const png = Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex');

/** A module that logs each request, and then gives what `reply`, the source of a function, returns for it. */
export const logging = (name, reply) =>
  inlineAgent(`
import { appendFileSync } from 'node:fs';
export default (request) => {
  appendFileSync(process.env.HOME + '/${name}.jsonl', JSON.stringify(request) + '\\n');
  return (${reply})(request);
};`);

const asModule = (name) => ({ type: 'module', module: `${name}/main.mjs`, harness: [`${name}/**`] });

const passingJudge = `() => JSON.stringify({ answers: [{ evidence: 'Fine.', answer: 'yes' }] })`;

/** A project with one case. Its agent, and its user and judge if it has them, are functions given as source. */
export function chat(testCase, { agent = '({ turn }) => "reply " + turn', user, judge, config = {}, files = {} } = {}) {
  const repo = project({
    'agent/main.mjs': logging('agent', agent),
    ...(user && { 'user/main.mjs': logging('user', user) }),
    ...(judge && { 'judge/main.mjs': logging('judge', judge === true ? passingJudge : judge) }),
    'evals/passbar.yaml': {
      agents: { shop: asModule('agent') },
      ...(user && { user: asModule('user') }),
      ...(judge && { judge: asModule('judge') }),
      runs: 1,
      baseline_runs: 3,
      ...config,
    },
    'evals/fixtures/receipt.png': png,
    ...files,
  });
  const readLines = (path) => readFileSync(path, 'utf8').trim().split('\n').map(JSON.parse);
  const self = {
    ...repo,
    setCase: (keys) => repo.write({ 'evals/cases/talk.json': { id: 'talk', prompt: 'first', ...keys } }),
    requests: (name) => readLines(`${repo.home}/${name}.jsonl`),
    /** Adds the first attempt, and its entry in the journal, to the result. */
    async run(flags = [], options = {}) {
      const result = await repo.report(['run', ...flags], options);
      const entry = readLines(repo.path(result.report.journal))[0];
      return { ...result, attempt: result.report.rows[0].attempts[0], entry };
    },
  };
  if (testCase) self.setCase(testCase);
  return self;
}
