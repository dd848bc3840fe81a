import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { afterEach, beforeAll, expect, inject } from 'vitest';
import { attempt } from '../report/sample-reports.ts';
import { project } from '../support/project.ts';

/** Gives a test file one tab. Every test also proves that its page asked for no other file, and logged no error. */
export function useTab() {
  const problems = [];
  const tab = {
    page: undefined,
    /** Runs `passbar view` in the project, and opens the page from `file://`. */
    async view(user, args = ['report.json']) {
      expect(await user.cli(['view', ...args, '--out', 'page.html'])).toMatchObject({ code: 0 });
      await tab.page.setViewportSize({ width: 1280, height: 800 });
      await tab.page.goto(pathToFileURL(user.path('page.html')).href);
      return tab.page;
    },
  };
  beforeAll(async () => {
    const browser = await chromium.connect(inject('browser'));
    tab.page = await browser.newPage({ offline: true });
    tab.page.setDefaultTimeout(30_000);
    tab.page.on(
      'request',
      (request) => /^file:.*\/page\.html(#|$)/.test(request.url()) || problems.push(request.url()),
    );
    tab.page.on('console', (message) => problems.push(message.text()));
    tab.page.on('pageerror', (error) => problems.push(error.message));
    return () => browser.close();
  });
  afterEach(() => expect(problems.splice(0)).toEqual([]));
  return tab;
}

/** A journal entry in which every part ends with `text`. */
export function entry(id, harness, outcome, text, { number = 1, ...changes } = {}) {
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
    ...changes,
  };
  const grade = { pass, score: 1, criterion: '', reason: '', checks, judgement: { pass, score: 1, items, ...spend } };
  const [at, prompt] = ['2026-12-01T00:00:00.000Z', `prompt: ${text}`];
  return { case: id, harness, key: '', at, prompt, attempt: attempt(number, outcome), transcript, grade };
}

export const withJournal = (report, entries = []) =>
  project({
    'report.json': { ...report, journal: 'journal.jsonl' },
    'journal.jsonl': entries.map((each) => JSON.stringify(each)).join('\n'),
  });

export const listCases = (page) => page.locator('.cases tbody a').allTextContents();

export const openCase = (page, id) => page.locator('.cases').getByRole('link', { name: id, exact: true }).click();

/** The text of each side of the open case. The base comes first. */
export const readSides = (page) => page.locator('dialog[open] .side').allTextContents();

/** The cells of a table's row, by its name. */
export const readRow = (page, table, name) =>
  page
    .getByRole('table', { name: table, exact: true })
    .locator('tr', { has: page.getByRole('rowheader', { name, exact: true }) })
    .locator('td')
    .allTextContents();

export const isInView = (locator) =>
  locator.evaluate((element) => {
    const { x, y, width, height } = element.getClientRects()[0];
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}
