import { project } from '../../support/project.ts';

/** A project whose agent is this shell script, with one case. */
export const commanding = (script, testCase, config = {}) =>
  project({
    'agent.sh': script,
    'evals/passbar.yaml': { agents: { sh: { type: 'command', command: ['sh', 'agent.sh'] } }, runs: 1, ...config },
    'evals/cases/a.json': { id: 'a', prompt: 'Go.', ...testCase },
  });
