import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { chromiumPath } from '../../scripts/chromium.ts';
import { renderJunit } from '../../src/report/junit.ts';
import { hostileText } from '../report/hostile-text.ts';
import { attempt, blocked, filledWith, report, row } from '../report/sample-reports.ts';
import { project } from '../support/project.ts';

function entry(id, harness, outcome, text) {
  const pass = outcome === 'pass';
  const checks = [{ criterion: 'number: 1280', pass, reason: '' }];
  const items = [{ criterion: 'Is it polite?', pass: true, reason: `reasoning: ${text}` }];
  const spend = { usage: { input_tokens: 1, output_tokens: 1 }, usd: null };
  const transcript = {
    ...spend,
    answer: `answer: ${text}`,
    tool_calls: [{ name: 'get_order', arguments: { id: text }, result: `result: ${text}`, duration_ms: 3 }],
    messages: [{ role: 'assistant', text }],
    diff: { patch: `@@ -1 +1 @@\n-old\n+patch: ${text}`, files: [] },
  };
  const grade = { pass, score: 1, criterion: '', reason: '', checks, judgement: { pass, score: 1, items, ...spend } };
  const at = '2026-12-01T00:00:00.000Z';
  return { case: id, harness, key: '', at, prompt: `prompt: ${text}`, attempt: attempt(1, outcome), transcript, grade };
}

const withJournal = (shown, entries) =>
  project({
    'report.json': { ...shown, journal: 'journal.jsonl' },
    'journal.jsonl': entries.map((each) => JSON.stringify(each)).join('\n'),
  });

describe('in Chromium', () => {
  let browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: chromiumPath });
  });
  afterAll(() => browser?.close());

  /** Every test also proves that the page asked for nothing but itself, and broke no rule of its policy. */
  async function view(user, ...flags) {
    expect(await user.cli(['view', 'report.json', '--out', 'page.html', ...flags])).toMatchObject({ code: 0 });
    const page = await browser.newPage({ offline: true });
    const url = pathToFileURL(user.path('page.html')).href;
    const seen = [];
    page.on('request', (request) => seen.push(request.url()));
    page.on('console', (message) => seen.push(message.text()));
    page.on('pageerror', (error) => seen.push(error.message));
    onTestFinished(async () => {
      await page.close();
      expect(seen).toEqual([url]);
    });
    await page.goto(url);
    return page;
  }

  const listed = (page) => page.locator('.grid .link').allTextContents();

  test('a flip opens by keyboard, with base beside head', async () => {
    const entries = [
      entry('august-total', 'head', 'fail', 'from head'),
      entry('august-total', 'base', 'pass', 'from base'),
    ];
    const page = await view(withJournal(blocked(), entries));
    expect(await page.textContent('h1')).toBe('Failed: august-total flipped');
    for (const key of ['/', 'Tab', 'Tab', 'Tab', 'ArrowDown', 'ArrowUp', 'ArrowRight', 'Enter'])
      await page.keyboard.press(key);

    const sides = page.locator('dialog[open] .side');
    const [base, head] = await sides.allTextContents();
    for (const part of ['answer', 'reasoning', 'result', 'patch']) {
      expect(base).toContain(`${part}: from base`);
      expect(head).toContain(`${part}: from head`);
    }
    expect((await sides.first().boundingBox()).y).toBe((await sides.last().boundingBox()).y);

    await page.keyboard.press('ArrowRight');
    expect(await sides.last().textContent()).toContain('Attempt 2');
    await page.keyboard.press('Escape');
    expect(await page.locator(':focus').getAttribute('aria-label')).toBe('Attempt 1: fail');
  });

  test('cases come worst first, and filters and search narrow them', async () => {
    const page = await view(withJournal(blocked(), []));
    expect(await listed(page)).toEqual(['august-total', '退款说明', 'no-id', 'order-ids']);
    await page.getByRole('searchbox').fill('UP TO 900');
    expect(await listed(page)).toEqual(['august-total', '退款说明']);
    await page.getByLabel('Category').selectOption('refund');
    expect(await listed(page)).toEqual(['退款说明']);
    await page.getByLabel('Result').selectOption('flip');
    expect(await listed(page)).toEqual([]);
  });

  test('the nightly trend is drawn, and the page follows the colour scheme', async () => {
    const rate = { cases: 5, rate: 0.9, baseline: 1 };
    const night = { status: 'quiet', tuned: rate, holdouts: rate, models: {}, cli_versions: {}, rubric_versions: {} };
    const nights = ['01', '02'].map((day) => ({
      id: day,
      at: `2026-12-${day}`,
      scripted: false,
      baseline: null,
      ...night,
    }));
    const user = withJournal(report(), []).write({ 'nights.json': { format: 1, nights } });
    const page = await view(user, '--history', 'nights.json');
    expect(await page.locator('.trend svg circle').count()).toBe(4);
    const background = () => page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
    const light = await background();
    await page.emulateMedia({ colorScheme: 'dark' });
    expect(await background()).not.toBe(light);
  });

  test('10,000 attempts are drawn a page at a time, and all can be found', async () => {
    const rows = Array.from({ length: 2500 }, (_, n) => row(`case-${n}`, 'pppp'));
    const page = await view(withJournal(report({ rows }), [entry('case-2499', 'head', 'pass', 'the last')]));
    expect(await page.locator('.square').count()).toBe(400);
    await page.click('.more');
    expect(await page.locator(':focus').textContent()).toBe('case-100');
    await page.getByRole('searchbox').fill('case-2499');
    await page.click('.grid .link');
    expect(await page.textContent('dialog')).toContain('answer: the last');
  });

  test('model text stays text', async () => {
    const text = `</script><!--<script><img src=x>${fc.sample(hostileText, { seed: 7, numRuns: 200 }).join('')}`;
    const page = await view(withJournal(filledWith(text), [entry(text, 'head', 'fail', text)]));
    await page.click('.finding button');
    const shown = await page.evaluate(() => JSON.stringify(document.querySelector('.side pre').textContent));
    expect(JSON.parse(shown)).toBe(`answer: ${text}`);
    expect(await page.locator('img, a, script:not([type])').count()).toBe(1);
  });

  test('JUnit is well-formed XML with the same elements, whatever the text', async () => {
    const page = await browser.newPage();
    const elementsOf = (text) =>
      page.evaluate(
        (xml) => {
          const elements = new DOMParser().parseFromString(xml, 'text/xml').querySelectorAll('*');
          return [...elements].map((element) => [element.tagName, ...element.getAttributeNames()].join(' '));
        },
        renderJunit(filledWith(text)),
      );
    const expected = await elementsOf('word');
    expect(expected).toContain('failure message');
    const property = fc.asyncProperty(
      hostileText,
      async (text) => void expect(await elementsOf(text)).toEqual(expected),
    );
    await fc.assert(property, { seed: 7, numRuns: 100, examples: [['true'], ['&amp'], ['&#0;']] });
  });
});
