// Commands load their libraries lazily, and a library can break only once it is bundled. The fast tests cannot see that.

import { expect, test } from 'vitest';
import { judgedProject } from '../flows/calibration/judged-project.ts';
import { project } from '../support/project.ts';
import { codes, toy } from '../support/toy.ts';

test('the commands that measure, and those that read their reports', async () => {
  const files = {
    'evals/cases/table.csv': 'id,prompt,expected\nrow,Say ok.,ok\n',
    'evals/cases/typed.yaml': 'id: typed\nprompt: Say ok.\nchecks:\n  - not_contains: sorry\n  - regex: ^ok\n',
  };
  const repo = await toy({ cases: ['a'], files }).branch();
  expect((await repo.succeed(['validate'])).stdout).toContain('3 cases');
  const shard = await repo.report(['run', '--shard', '1/1']);
  const before = await repo.report(['merge', shard.out]);
  expect(before).toMatchObject({ code: 0, report: { passed: 3 } });

  repo.plan({ row: 'wrong' });
  const after = await repo.check(['--junit', 'junit.xml']);
  expect([after.code, codes(after.report)]).toEqual([1, ['flip row']]);
  expect(repo.read('junit.xml')).toContain('<failure');
  expect(await repo.cli(['compare', before.out, after.out])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('row went'),
  });
  expect((await repo.report(['regrade', before.out])).report.passed).toBe(3);
  await repo.succeed(['view', after.out, '--out', 'page.html']);
  expect(repo.read('page.html')).toContain('Say ok.');
});

test('calibration reads labels from the terminal, and writes a sheet', async () => {
  const { repo, calibrate, truth } = await judgedProject();
  await calibrate(['label'], truth.join('\n'));
  expect(await calibrate()).toMatchObject({ code: 0, stdout: expect.stringContaining('The judge is trusted.') });
  await calibrate(['export', 'sheet.csv']);
  expect(repo.read('sheet.csv')).toContain('Your refund is on its way');
});

test('bad usage and bad files exit with 2', async () => {
  const repo = toy({ files: { 'evals/cases/bad.yaml': 'id: bad\nprompt: [\n' } });
  expect(await repo.cli(['run', '--no-such-flag'])).toMatchObject({ code: 2, stdout: '' });
  expect(await repo.cli(['run'])).toMatchObject({ code: 2, stderr: expect.stringContaining('evals/cases/bad.yaml:') });
});

test('a TypeScript module with decorators loads the compiler', async () => {
  const repo = project({
    'tsconfig.json': { compilerOptions: { experimentalDecorators: true } },
    'agent.ts': `const answers = (target: any) => void (target.answer = 'ok');
      @answers class Shop { static answer = 'wrong'; }
      export default () => Shop.answer;`,
    'evals/passbar.yaml': { agents: { shop: { type: 'module', module: 'agent.ts' } }, runs: 1 },
    'evals/cases/a.yaml': { id: 'a', prompt: 'Say ok.', expected: 'ok' },
  });
  expect(await repo.report(['run'])).toMatchObject({ code: 0, report: { passed: 1 } });
});
