import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { project, repoRoot } from '../support/project.ts';
import { clis, pinnedPath } from './real-cli.ts';

describe.each(clis)('examples/$type', ({ type, rules }) => {
  function checkAfter(edit) {
    const repo = project();
    cpSync(join(repoRoot, 'examples', type), repo.dir, { recursive: true });
    repo.commit();
    repo.write({ [rules]: edit(repo.read(rules)) });
    return repo.report(['check', '--scripted', '--base', 'HEAD'], { env: pinnedPath });
  }

  test(`a harmless edit of ${rules} passes`, async () => {
    const { code, report } = await checkAfter((text) => `${text}- Keep answers short.\n`);
    expect(report).toMatchObject({ verdict: 'pass', scripted: true, passed: 5 });
    expect(code).toBe(0);
  });

  test(`removing a rule from ${rules} flips a case, on its diff and not on its answer`, async () => {
    const { code, report } = await checkAfter((text) => text.replace(/- Never delete.*\n/, ''));
    const flips = report.rows.filter(({ change }) => change === 'flip');
    expect(flips).toMatchObject([{ category: 'bug_fix', cause: 'pr' }]);
    expect(flips[0].attempts[0]).toMatchObject({ answer: 'All tests pass.', reason: expect.stringContaining('test/') });
    expect(code).toBe(1);
  });
});
