import { resolve } from 'node:path';
import { compile } from '../../../scripts/compile.ts';

/** Stands in for dist/ while the source runs. It lies beside evals/, as dist/ does. */
export const buildFolder = resolve(import.meta.dirname, '../../../.test-build');

/** Builds what the source loads by file name: the module host, the reaper and the page. */
export async function setup(project) {
  // Bundling the TypeScript compiler would add seconds to every run of the tests.
  const build = () => compile(buildFolder, {}, ['typescript-compiler']);
  await build();
  project.onTestsRerun(build);
}
