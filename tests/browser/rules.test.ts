import { expect, test } from 'vitest';
import { prompted } from '../flows/mutate/prompted.ts';
import { report, row } from '../report/sample-reports.ts';
import { entry, openCase, readSides, useTab, withJournal } from './tab.ts';

const tab = useTab();

test('the page of `mutate` marks each rule, and a caught one leads to the answer without it', async () => {
  const files = { 'agent/prompt.md': '- Use metres.\n- Write <b>no</b> tags.\n' };
  const repo = prompted({ units: 'metres', idle: '-' }, { files });
  await repo.cli(['mutate']);
  const page = await tab.view(repo, []);
  const rules = page.getByRole('list', { name: 'Rules of agent/prompt.md' });
  expect(await page.locator('h1').textContent()).toBe('Measured: 1 of 2 rules guarded (50%)');
  expect(await rules.getByRole('listitem').allTextContents()).toEqual([
    '1Use metres.caught units4 of 4 with the rule, 0 of 4 without',
    '2Write <b>no</b> tags.survived',
  ]);
  expect(await page.getByRole('region', { name: 'Rules' }).textContent()).toContain('none of these rules: idle');
  expect(await page.textContent('.verdict')).toContain('What to do: Run passbar suggest');
  await rules.getByRole('link', { name: 'units' }).click();
  expect((await readSides(page))[0]).toContain('Without agent/prompt.md:1');
});

test('each attempt of a version that was made twice opens its own transcript, under the rules that it lacks', async () => {
  const mutants = [1, 2, 12].map((line) => ({
    kind: 'text',
    file: 'p.md',
    line,
    text: `Rule ${line}.`,
    status: 'survived',
    caught_by: [],
  }));
  const entries = ['pass', 'fail'].map((outcome) => entry('a', 'without:p.md:2, p.md:12', outcome, outcome));
  const page = await tab.view(withJournal(report({ mode: 'mutate', mutants, rows: [row('a')] }), entries));
  await openCase(page, 'a');
  expect(await page.locator('dialog q').allTextContents()).toEqual(['Rule 2.', 'Rule 12.']);
  const side = page.locator('dialog .side').first();
  await side.getByLabel('Attempt 1 passed').click();
  expect(await side.textContent()).toMatch(/^Without p.md:2 and 1 more rule.*Attempt 1 .*Passed.*answer: pass/s);
  await side.getByLabel('Attempt 2 failed').click();
  expect(await side.textContent()).toMatch(/Attempt 2 .*Failed.*answer: fail/s);
});
