import { expect, test } from 'vitest';
import { attempt, blocked, flip, report, row } from '../report/sample-reports.ts';
import { entry, isInView, listCases, openCase, press, readSides, useTab, withJournal } from './tab.ts';

const tab = useTab();

const bothSides = [
  entry('august-total', 'head', 'fail', 'from head'),
  entry('august-total', 'base', 'pass', 'from base'),
];
const isOpen = (page) => page.locator('dialog').evaluate((dialog) => dialog.open);
const focused = (page) => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);

test('a flip opens by keyboard with the base beside it, and the focus returns to where it was', async () => {
  const page = await tab.view(withJournal(blocked(), bothSides));
  expect(await page.textContent('h1')).toBe('Failed: this change breaks august-total');
  await press(page, '/', 'ArrowDown', 'ArrowDown', 'ArrowUp', 'ArrowRight', 'Enter');
  expect(await page.getByRole('dialog', { name: 'august-total' }).count()).toBe(1);

  const [base, head] = await readSides(page);
  for (const part of ['answer', 'reasoning', 'result', 'patch']) {
    expect(base).toContain(`${part}: from base`);
    expect(head).toContain(`${part}: from head`);
  }
  const sides = page.locator('dialog .side');
  expect((await sides.first().boundingBox()).y).toBe((await sides.last().boundingBox()).y);

  await press(page, 'ArrowRight');
  expect((await readSides(page))[1]).toContain('Attempt 2');
  await press(page, 'Escape');
  expect([await isOpen(page), await focused(page)]).toEqual([false, 'Attempt 1 failed']);
});

test('the address has the case, the attempt and the filters, and Back closes the dialog', async () => {
  const reverted = entry('august-total', 'reverted:agent/system.md', 'pass', 'from reverted');
  const page = await tab.view(withJournal(blocked(), [...bothSides, reverted]));
  await page.getByRole('searchbox').fill('total');
  await page.getByLabel('Not passing').check();
  await page.getByRole('combobox', { name: 'Category' }).selectOption('lookup');
  await openCase(page, 'august-total');
  await page.getByRole('dialog').getByLabel('Attempt 3 failed').click();
  await page.getByLabel('Compare with').selectOption('With agent/system.md reverted');

  await page.reload();
  expect(await readSides(page)).toEqual([
    expect.stringContaining('from reverted'),
    expect.stringContaining('Attempt 3'),
  ]);
  await page.goBack();
  await expect.poll(() => isOpen(page)).toBe(false);
  expect(await page.getByRole('searchbox').inputValue()).toBe('total');
  expect(await page.getByLabel('Not passing').isChecked()).toBe(true);
  expect(await page.getByRole('combobox', { name: 'Category' }).inputValue()).toBe('lookup');
  expect(await listCases(page)).toEqual(['august-total']);

  const file = page.url().split('#')[0];
  for (const number of [2, 4]) {
    await page.goto(`${file}#case=${encodeURIComponent('退款说明')}&attempt=${number}`);
    await expect.poll(() => readSides(page)).toEqual([expect.stringContaining(`Attempt ${number}`)]);
  }
  await page.getByLabel('Previous case').click();
  expect(await page.textContent('dialog h2')).toBe('august-total');
  await page.goto(`${file}#case=gone`);
  await expect.poll(() => isOpen(page)).toBe(false);
});

test('cases come worst first, and "not passing" has the flips, an old failure and an error', async () => {
  const flips = ['a', 'b', 'c', 'd', 'e', 'f'].map((id) => flip(id));
  const rows = [
    row('fine'),
    row('flaky', 'ppf'),
    row('broken', 'eee', { status: 'error' }),
    row('old', 'fff'),
    ...flips,
  ];
  const page = await tab.view(withJournal(blocked(flips, { rows })));
  const notPassing = ['a', 'b', 'c', 'd', 'e', 'f', 'old', 'broken'];
  expect(await listCases(page)).toEqual([...notPassing, 'flaky', 'fine']);
  await page.getByLabel('Not passing').check();
  expect([await listCases(page), page.url().split('#')[1]]).toEqual([notPassing, 'result=fail']);
  await page.getByLabel('With errors').check();
  expect(await listCases(page)).toEqual(['broken']);

  const findings = page.getByRole('region', { name: 'What got worse' });
  expect([await findings.locator('article').count(), await findings.getByRole('rowheader').count()]).toEqual([3, 3]);
});

test('a search finds prompts, tools, deep text and separate words, marks them, and leads to them', async () => {
  const answer = `${'Some filler.\n'.repeat(2000)}The needle (at last) is here.${'\nMore filler.'.repeat(500)}`;
  const tool_calls = [{ name: 'track_parcel', arguments: {}, result: 'It is in Lisbon.' }];
  const entries = [
    ...bothSides,
    entry('order-ids', 'head', 'pass', 'quarterly invoices', { number: 2, answer }),
    entry('no-id', 'head', 'pass', 'quarterly reports', { tool_calls }),
  ];
  const page = await tab.view(withJournal(blocked(), entries));
  const search = async (words) => {
    await page.getByRole('searchbox').fill(words);
    return [await listCases(page), await page.locator('.cases mark').allTextContents()];
  };
  expect(await search('"prompt: QUARTERLY invoices"')).toEqual([['order-ids'], ['prompt: quarterly invoices']]);
  expect(await search('track_parcel')).toEqual([['no-id'], ['track_parcel']]);
  expect(await search('lisbon quarterly')).toEqual([['no-id'], ['Lisbon', 'quarterly']]);
  expect(await search('refund')).toEqual([['退款说明'], ['refund']]);
  expect(await search('lisbon needle')).toEqual([[], []]);

  for (const [words, keys, side] of [
    ['needle (at', ['ArrowDown', 'Enter'], 'Attempt 2'],
    ['lisbon', ['Enter'], 'track_parcel'],
    ['"result: from base"', ['Enter'], 'Base commit'],
  ]) {
    await search(words);
    await press(page, ...keys);
    expect((await readSides(page))[0]).toContain(side);
    expect(await isInView(page.locator('dialog mark').first())).toBe(true);
    await press(page, 'Escape');
  }
});

test('a selection that ends outside the dialog leaves it open, and a click there closes it', async () => {
  const page = await tab.view(withJournal(blocked(), bothSides));
  await openCase(page, 'august-total');
  await page.locator('dialog .answer').first().hover();
  await page.mouse.down();
  await page.mouse.move(5, 5);
  await page.mouse.up();
  expect(await isOpen(page)).toBe(true);
  await page.mouse.click(5, 5);
  expect([await isOpen(page), page.url()]).toEqual([false, expect.not.stringContaining('case=')]);
});

// bench/page measures how long the typing takes.
test('many attempts make the list no larger, and every case and attempt can be reached', async () => {
  const rows = Array.from({ length: 100 }, (_, n) => row(`case-${n}`, `${'p'.repeat(98)}fp`));
  const page = await tab.view(
    withJournal(report({ rows }), [entry('case-99', 'head', 'fail', 'last', { number: 99 })]),
  );
  expect(await page.locator('.square').count()).toBe(100);
  await page.getByText('Show more').click();
  expect(await focused(page)).toBe('case-50');
  await page.getByLabel('1 attempt failed').last().click();
  expect(await page.locator('dialog .square').count()).toBe(100);
  expect((await readSides(page))[0]).toContain('answer: last');
});

test('on a phone, a link to a base attempt shows that attempt, and the arrows move between cases', async () => {
  const base_attempts = [attempt(1, 'pass'), attempt(2, 'pass')];
  const entries = [
    entry('a', 'head', 'fail', 'long\n'.repeat(50)),
    entry('a', 'base', 'pass', 'second', { number: 2 }),
  ];
  const page = await tab.view(withJournal(blocked([flip('a', { base_attempts }), flip('b')]), entries));
  await page.setViewportSize({ width: 390, height: 700 });
  await page.locator('.finding').getByLabel('Attempt 2 passed').click();
  expect(await isInView(page.getByText('prompt: second'))).toBe(true);
  await press(page, 'ArrowDown');
  expect(await page.textContent('dialog h2')).toBe('b');
  await press(page, 'ArrowUp');
  expect(await page.textContent('dialog h2')).toBe('a');
});
