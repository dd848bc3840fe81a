import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { compile } from '../../../scripts/compile.ts';

/** Stands in for dist/ while the source runs. It lies beside evals/, as dist/ does. */
export const buildFolder = resolve(import.meta.dirname, '../../../.test-build');

/** Builds what the source loads by file name: the module host, the reaper and the page. */
export async function setup(project) {
  const build = () => compile(buildFolder);
  await build();
  // Bundling the TypeScript compiler would add seconds to every run of the tests.
  writeFileSync(resolve(buildFolder, 'typescript.cjs'), "module.exports = require('typescript');");
  project.onTestsRerun(build);
}
