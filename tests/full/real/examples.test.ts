import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { clis } from '../../agents/coding/clis.ts';
import { pinnedPath } from '../../real/real-cli.ts';
import { project, repoRoot } from '../../support/project.ts';

describe.each(clis)('$type', ({ type, rules, reviewer }) => {
  const example = `examples/${type}`;
  const readme = readFileSync(join(repoRoot, example, 'README.md'), 'utf8');
  const [first, second] = [...readme.matchAll(/^node dist\/cli\.js (.*)/gm)].map(([, line]) => line.split(' '));
  const harmless = (text) => `${text}- Keep answers short.\n`;

  /** Runs a command of the README in a repository laid out as this one is. */
  function runAfter(edits, command) {
    const repo = project();
    cpSync(join(repoRoot, example), repo.path(example), { recursive: true });
    repo.commit();
    for (const [file, edit] of Object.entries(edits)) {
      repo.write({ [`${example}/${file}`]: edit(repo.read(`${example}/${file}`)) });
    }
    return repo.report(command, { env: pinnedPath });
  }

  test(`the example passes after a harmless edit of ${rules}`, async () => {
    const { code, report } = await runAfter({ [rules]: harmless }, first);
    expect(report).toMatchObject({ verdict: 'pass', scripted: true, passed: 5 });
    expect(code).toBe(0);
  });

  test(`removing a rule flips a case on its diff, and of two changed files ${rules} is named`, async () => {
    const edits = { [rules]: (text) => text.replace(/- Never delete.*\n/, ''), [Object.keys(reviewer)[0]]: harmless };
    const { code, report } = await runAfter(edits, second);
    const flips = report.rows.filter(({ change }) => change === 'flip');
    expect(flips).toMatchObject([{ category: 'bug_fix', cause: 'pr', attribution: { file: { path: rules } } }]);
    expect(readme).toContain(`\`${flips[0].id}\` flips`);
    expect(flips[0].attempts[0]).toMatchObject({ answer: 'All tests pass.', reason: expect.stringContaining('test/') });
    expect(code).toBe(1);
  });

  test('init leads to a first gate result', async () => {
    const repo = project({ [rules]: 'Be careful.\n', ...reviewer });
    repo.commit();
    expect((await repo.cli(['init'])).code).toBe(0);
    repo.write({ 'evals/passbar.yaml': `${repo.read('evals/passbar.yaml')}runs: 1\n` });
    expect((await repo.cli(['baseline', '--scripted', '--runs', '3'], { env: pinnedPath })).code).toBe(0);
    repo.commit();
    repo.write({ [rules]: harmless(repo.read(rules)) });
    const { report } = await repo.report(['check', '--scripted', '--base', 'HEAD'], { env: pinnedPath });
    expect(report).toMatchObject({
      verdict: 'pass',
      passed: 2,
      total: 2,
      cli_versions: { [type]: [expect.any(String)] },
    });
  });
});
