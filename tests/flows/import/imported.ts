import { expect } from 'vitest';
import { loadSuite } from '../../../src/suite/load.ts';
import { project } from '../../support/project.ts';

/** Imports into a new project. Whatever is written must pass `validate`. */
export async function runImport(files, args, options = {}) {
  const user = project(files);
  const result = await user.cli(['import', ...args], options);
  if (result.code !== 0) return { user, ...result, cases: [] };
  expect(await user.cli(['validate'])).toMatchObject({ code: 0 });
  return { user, ...result, ...(await loadSuite(user.dir, 'evals')) };
}

export const byPrompt = (cases) => Object.fromEntries(cases.map((one) => [one.inputs.prompt, one]));
