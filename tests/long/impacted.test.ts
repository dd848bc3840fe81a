import { expect, test } from 'vitest';
import { createSession } from '../../src/core/session.ts';
import { recordBaseline } from '../../src/flows/baseline/baseline.ts';
import { check } from '../../src/flows/check/check.ts';
import { openBase } from '../../src/project/revision.ts';
import { renderComment } from '../../src/report/markdown/comment.ts';
import { project } from '../support/project.ts';
import { createPluginFiles, simulateClaudeCode, skillFile } from '../support/simulated-plugin.ts';
import { codes, ids } from '../support/toy.ts';

/** The case `c<n>` uses the skill `s<n % 4>`, and `s0` also uses `s1`. No case uses `idle`. */
async function recordPlugin(more = {}, config = { reuse: false }) {
  const repo = project({
    ...createPluginFiles(4, { pr: 'impacted', baseline_runs: 4, ...config }),
    'skills/idle/SKILL.md': '---\ndescription: x\n---\n',
    ...more,
  });
  const { signal } = new AbortController();
  const log = { note() {}, progress() {} };
  const session = createSession({
    root: repo.dir,
    evals: 'evals',
    scripted: false,
    env: {},
    signal,
    log,
    createAgent: simulateClaudeCode,
  });
  await recordBaseline(session);
  repo.commit();
  return {
    ...repo,
    session,
    add: (file, text) => repo.write({ [file]: repo.read(file) + text }),
    async check() {
      const report = await check(session, { base: await openBase(repo.dir, 'HEAD') });
      repo.gitAll(['add', '-A'], ['reset', '-q', '--hard']);
      return report;
    },
  };
}

test("an edit to a skill's body, or to a file beside it, runs the cases that used the skill", async () => {
  const repo = await recordPlugin();
  expect(repo.json('evals/baseline.json').cases.c0.used).toEqual(['skill kit:s0', 'skill kit:s1']);
  repo.add(skillFile(2), 'BROKEN');
  const report = await repo.check();
  expect([ids(report), codes(report)]).toEqual([['c10', 'c2', 'c6'], expect.arrayContaining(['flip c2'])]);
  expect(renderComment(report, { limit: 60_000 })).toContain('for not using skill kit:s2 in the baseline');

  repo.add(skillFile(1, 'reference.md'), 'More.');
  expect(ids(await repo.check())).toEqual(['c0', 'c1', 'c4', 'c5', 'c8', 'c9']);
});

test('a change to what is always in context runs every case, whatever `covers` says', async () => {
  const cases = JSON.parse(createPluginFiles(4)['evals/cases/all.json']).map((each, n) => ({
    ...each,
    covers: `skills/s${n % 4}`,
  }));
  const repo = await recordPlugin({
    'evals/cases/all.json': cases,
    'hooks/guard.sh': 'sh "$CLAUDE_PLUGIN_ROOT/skills/s2/guard.sh"',
    [skillFile(2, 'guard.sh')]: '',
    'CLAUDE.md': 'See @skills/s3/reference.md',
  });
  repo.write({ [skillFile(3)]: repo.read(skillFile(3)).replace('topic-3.', 'topic-3. topic-2.') });
  expect(codes(await repo.check())).toContain('flip c2');

  for (const change of [
    { [skillFile(2, 'new.md')]: '' },
    { [skillFile(2, 'reference.md')]: null },
    { [skillFile(2, 'guard.sh')]: 'A hook runs this.' },
    { [skillFile(3, 'reference.md')]: 'CLAUDE.md imports this.' },
    { 'hooks/hooks.json': '{ }' },
  ]) {
    repo.write(change);
    expect(await repo.check(), Object.keys(change)[0]).toMatchObject({ total: 12, left_out: undefined });
  }
});

test('a file that no case has used runs every case, and the report says that none guards it', async () => {
  const repo = await recordPlugin();
  repo.add('skills/idle/SKILL.md', 'More.');
  const { total, warnings } = await repo.check();
  expect([total, warnings]).toMatchObject([12, [{ code: 'unguarded_file', subject: 'skills/idle/SKILL.md' }]]);
});

test('a case with no record runs, and a change cannot edit the records', async () => {
  const repo = await recordPlugin();
  const editRecords = (edit) => {
    const baseline = repo.json('evals/baseline.json');
    edit(baseline.cases);
    repo.write({ 'evals/baseline.json': baseline });
  };
  editRecords((cases) => delete cases.c3.used);
  repo.commit();
  editRecords((cases) => cases.c2.used.pop());
  repo.add(skillFile(2), 'Also use kit:s1.');
  const report = await repo.check();
  expect(ids(report)).toEqual(['c10', 'c2', 'c3', 'c6']);
});

test.each([
  [
    'a wider description',
    (repo) => repo.write({ [skillFile(1)]: repo.read(skillFile(1)).replace('topic-1.', 'topic-1. topic-2.') }),
  ],
  ['a line in the skill that it uses', (repo) => repo.add(skillFile(2), 'Also use kit:s1.')],
])('after %s leads a case to another skill, breaking that skill is red', async (_, reroute) => {
  const repo = await recordPlugin({}, { reuse: true });
  reroute(repo).commit();
  repo.add(skillFile(1), 'BROKEN');
  const report = await repo.check();
  expect(ids(report)).toContain('c2');
  expect([report.verdict, report.warnings]).toEqual([
    'fail',
    expect.arrayContaining([expect.objectContaining({ code: 'unrecorded_use' })]),
  ]);
});

test('a recording of other cases keeps the records', async () => {
  const repo = await recordPlugin();
  const { after } = await recordBaseline(repo.session, { filters: { case: ['c1'] } });
  expect(after.cases.c2.used).toEqual(['skill kit:s2']);
});
