import { project } from '../support/project.ts';
import { okCases, withRows } from './anthropic-project.ts';

/** A project whose agent is a module with this source. */
export function moduleProject(
  source,
  { file = 'agent.mjs', agent = {}, config = {}, cases = okCases('one'), files = {} } = {},
) {
  const agents = { helper: { type: 'module', module: file, ...agent } };
  const suite = { 'evals/passbar.yaml': { agents, runs: 1, ...config }, 'evals/cases/all.json': cases };
  const repo = project({ ...suite, [file]: source, ...files });
  return {
    ...repo,
    run: async (env = {}, flags = []) => withRows(repo, await repo.report(['run', ...flags], { env })),
  };
}
