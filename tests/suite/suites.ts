import { describeProblem, UsageError } from '../../src/core/errors.ts';
import { loadSuite } from '../../src/suite/load.ts';
import { project } from '../support/project.ts';

export const config = 'agents:\n  echo: { type: command, command: [cat] }\n';
export const judged = `${config}judge: { type: command, command: [cat] }\n`;
export const oneCase = { id: 'a', prompt: 'hi', expected: 'hi' };

/** A project with one agent. A `cases` string goes to evals/cases/a.yaml, and anything else to a.json. */
export const suiteProject = (cases: unknown = oneCase, files = {}) =>
  project({
    'evals/passbar.yaml': config,
    ...(cases !== null && { [`evals/cases/a.${typeof cases === 'string' ? 'yaml' : 'json'}`]: cases }),
    ...files,
  });

export const load = (cases?: unknown, files = {}) => loadSuite(suiteProject(cases, files).dir, 'evals');

/** The problems of a suite that must be refused, as they are printed. */
export async function refusal(loading: Promise<unknown>) {
  const error = await loading.then(
    () => new Error('The suite was accepted.'),
    (thrown) => thrown,
  );
  if (!(error instanceof UsageError)) throw error;
  return error.problems.map(describeProblem);
}

export const problemsOf = (cases?: unknown, files = {}) => refusal(load(cases, files));

/** Cases without where they were written. */
export const contentOf = ({ cases }) => cases.map(({ source: _, ...rest }) => rest);
