import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { projectsWithWorkflows } from '../support/init.ts';
import { project, repoRoot } from '../support/project.ts';

// actionlint does not know the key `cache-mode` yet.
const lint = `source .ci/programs && install_linters && cd "$1" &&
  actionlint -ignore 'key "cache-mode"' .github/workflows/*.yml && zizmor --offline --config "$2" .github/workflows && echo clean`;

test.each(projectsWithWorkflows)('the workflows for $name pass actionlint and zizmor', async ({ files }) => {
  const user = project(files);
  await user.cli(['init']);
  const args = ['-c', lint, 'bash', user.dir, `${repoRoot}/.github/zizmor.yml`];
  const { stdout, stderr } = spawnSync('bash', args, { cwd: repoRoot, encoding: 'utf8' });
  expect(stdout, stderr).toMatch(/clean\n$/);
});
