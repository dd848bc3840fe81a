import { expect, test } from 'vitest';
import { project } from '../../support/project.ts';

const figures = { items: 5, agreement: 0.6, kappa: expect.closeTo(1 / 6), false_pass: 1, false_fail: 1 };

test.each([
  ['a.csv', 'human,judge\npass,pass\npass,pass\npass,fail\nfail,pass\nfail,fail\n'],
  [
    'a b.csv',
    '\ufeffAugust labels\r\n\r\n Judge ;HUMAN;Category\r\nPASS;Passed;语气\r\n;;\r\nyes;1;x\r\nN;✓;x\r\nTRUE; Fail ;x\r\n0;不通过;x\r\npass;;x\r\n',
  ],
  ['a.tsv', 'human\tjudge\np\tp\np\tp\np\tf\nf\tp\nf\tf\n'],
  [
    'a.jsonl',
    [
      [true, 1],
      ['Pass', 'pass'],
      [1, false],
      [0, true],
      [false, 0],
    ]
      .map(([Human, judge]) => JSON.stringify({ Human, judge }))
      .join('\r\n'),
  ],
])('%s is scored with no suite', async (file, text) => {
  const { code, report, stdout } = await project({ [file]: text }).report(['calibrate', 'score', file]);
  expect(code).toBe(0);
  expect(report).toMatchObject(figures);
  expect(stdout).toMatch(/false pass {2}line.*false fail {2}line/s);
});

test('an undefined kappa is null, and a category may have any name', async () => {
  const repo = project({ 'a.csv': 'human,judge,category\npass,pass,__proto__\npass,pass,constructor\n' });
  const { report, stdout } = await repo.report(['calibrate', 'score', 'a.csv']);
  expect(report).toMatchObject({ agreement: 1, kappa: null });
  expect(Object.keys(report.by_category)).toEqual(['__proto__', 'constructor']);
  expect(stdout).not.toContain('NaN');
});

test.each([
  ['human,judge\npass,pass\nmaybe,pass\n', 'a.csv:3: `human` is "maybe"'],
  ['human,model\npass,pass\n', 'No row has a `judge` value'],
  ['', 'No row has a `human` value'],
])('%j is refused', async (text, message) => {
  const { code, stderr } = await project({ 'a.csv': text }).cli(['calibrate', 'score', 'a.csv']);
  expect(stderr).toContain(message);
  expect(code).toBe(2);
});

test("a false pass is held to its category's bar however the category is typed", async () => {
  const repo = project({
    'evals/passbar.yaml': {
      agents: { a: { type: 'command', command: ['cat'] } },
      bars: { categories: { injection: 1 } },
    },
    'a.csv': `human,judge,category\nfail,pass,Injection.\n${'pass,pass,tone\nfail,fail,ＴＯＮＥ\n'.repeat(10)}`,
  });
  const { report } = await repo.report(['calibrate', 'score', 'a.csv']);
  expect(Object.keys(report.by_category)).toEqual(['injection', 'tone']);
  expect(report).toMatchObject({ trusted: false, doubts: ['1 false pass where the bar is 100% (injection)'] });
});
