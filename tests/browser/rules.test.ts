import { expect, test } from 'vitest';
import { prompted } from '../flows/mutate/prompted.ts';
import { readSides, useTab } from './tab.ts';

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
  await rules.getByRole('link', { name: 'units' }).click();
  expect((await readSides(page))[0]).toContain('Without agent/prompt.md:1');
});
