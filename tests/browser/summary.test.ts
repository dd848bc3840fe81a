import { expect, onTestFinished, test, vi } from 'vitest';
import { attempt, blocked, flip, reason, report, row } from '../report/sample-reports.ts';
import { inlineAgent } from '../support/inline-agent.ts';
import { toy, toyCase } from '../support/toy.ts';
import { entry, isInView, listCases, openCase, press, readRow, readSides, useTab, withJournal } from './tab.ts';

const tab = useTab();

/** Lists the elements that reach past the side of the window, or that can be scrolled sideways. */
const findOverflow = (page) =>
  page.evaluate(() =>
    [...document.querySelectorAll('body *:not(thead *, svg *)')]
      .filter((element) => {
        const scrolls = getComputedStyle(element).overflowX === 'auto' && element.scrollWidth > element.clientWidth;
        const card = element.parentElement.closest('.card')?.getBoundingClientRect().right ?? innerWidth;
        return scrolls || element.getBoundingClientRect().right > card + 0.5;
      })
      .map((element) => element.outerHTML.slice(0, 80)),
  );

test('eleven nightly runs give a trend for each category and a date for each case, and an older report is marked', async () => {
  const repo = toy({
    cases: [{ id: 'invoice', category: 'billing' }, { id: 'parcel', category: 'shipping' }, 'fine'],
    config: { bars: { default: '10%' } },
    files: {
      'evals/holdouts/cases.json': ['one', 'two', 'three'].map((id) => toyCase(id)),
      'agent/main.mjs': inlineAgent(`export default ({ prompt }) => {
        const day = Number(process.env.DAY ?? 0);
        const broken = day >= { invoice: 5, parcel: 8, one: 11 }[/\\((\\w+)/.exec(prompt)[1]];
        return { answer: broken ? 'no' : 'ok', model: day < 5 ? 'old' : 'new', cli_version: day < 8 ? '1.0' : '2.0' };
      };`),
    },
  });
  await repo.branch();
  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  for (let day = 1; day <= 11; day++) {
    vi.setSystemTime(Date.UTC(2027, 0, day, 12));
    await repo.cli(['drift', '--out', `${day}.json`], { env: { DAY: String(day) } });
  }

  const page = await tab.view(repo, ['11.json']);
  const findFall = (name) =>
    page
      .locator('.chart', { hasText: name })
      .locator('circle title')
      .evaluateAll((titles) => titles.map((title) => title.textContent).find((text) => !text.endsWith('100%')));
  expect([await findFall('billing'), await findFall('shipping'), await findFall('basic')]).toEqual([
    '2027-01-05: 0%',
    '2027-01-08: 0%',
    undefined,
  ]);
  expect(await page.locator('.finding').allTextContents()).toEqual([
    expect.stringMatching(/^invoice.*Failing since 2027-01-05\..*changed from old to new\.Nothing in/),
    expect.stringMatching(/^parcel.*Failing since 2027-01-08\. What changed then:The CLI version .* from 1\.0 to 2\.0/),
  ]);

  // Two of the three hold-outs pass, which meets their bar.
  expect(await page.textContent('h1')).toContain('hold-outs fail');
  expect((await readRow(page, 'Pass rates', 'hold-outs'))[0]).toBe('fail');

  await page.setViewportSize({ width: 390, height: 800 });
  expect(await findOverflow(page)).toEqual([]);
  expect((await page.locator('.chart text').first().boundingBox()).height).toBeGreaterThanOrEqual(11);

  await tab.view(repo, ['3.json']);
  const nightly = page.getByRole('region', { name: 'Nightly runs' });
  expect(await page.textContent('h1')).toContain('Passed');
  expect(await nightly.textContent()).toMatch(/run, of 2027-01-03, is this report\. .* 8 later runs\./);
  expect(await page.locator('.strip :not(.later)').allTextContents()).toEqual(['✓', '✓', '✓']);
  expect(await page.getByText('Failing since').count()).toBe(0);

  await tab.view(repo, ['6.json']);
  expect(await page.locator('.onset h3').allTextContents()).toEqual(['Failing since 2027-01-05']);
  expect(await page.textContent('.verdict')).toMatch(/What to do: .*accept: invoice/);

  await repo.cli(['run', '--out', 'local.json']);
  await tab.view(repo, ['local.json']);
  expect(await page.textContent('.cases')).not.toContain('since');
});

test('an earlier night that waits for a recovery keeps the date of its case', async () => {
  const at = (day) => `2027-01-0${day}T03:00:00.000Z`;
  const versions = { models: {}, cli_versions: {}, rubric_versions: {} };
  const nights = [1, 2, 3].map((day) => ({
    id: `${day}`,
    at: at(day),
    scripted: false,
    baseline: null,
    status: 'alert',
    tuned: null,
    holdouts: null,
    ...versions,
  }));
  const ended = [{ ...reason('flip', 'total'), since: at(1), cases: ['total'] }];
  const incident = { id: '1', since: at(1), baseline: null, findings: [], ended };
  const night = blocked([flip('total')], { id: '2', mode: 'drift', reasons: [reason('not_recovered', 'total')] });
  const repo = withJournal(night).write({ 'history.json': { format: 1, nights, incident } });
  const page = await tab.view(repo, ['report.json', '--history', 'history.json']);
  expect((await readRow(page, 'Cases', 'total'))[0]).toBe('worse since 2027-01-01');
});

test('the page shows replay, agents side by side and quarantine, and says which attempts it counts', async () => {
  const shown = blocked([flip('total@codex', { agent: 'codex', shared_id: 'total' })], {
    replay: {
      unchanged: 2,
      differences: [{ place: 'a tool', removed: ['old'], added: ['new'], cases: ['total@codex'] }],
      notes: [],
    },
    quarantined: [{ id: 'slow', reason: 'Slow API', until: '2027-03-01', state: 'active' }],
  });
  shown.rows.unshift(row('total@claude', 'ppp', { agent: 'claude', shared_id: 'total' }));
  const page = await tab.view(withJournal(shown));
  const read = (name) => page.getByRole('region', { name, exact: true }).textContent();
  expect(await read('What the model saw differently')).toMatch(
    /2 of 4 cases send.*A tool- old\n\+ new\nIn total@codex/,
  );
  expect(await readRow(page, 'Agents side by side', 'total')).toEqual(['pass 3 of 3', 'worse 0 of 5']);
  expect(await readRow(page, 'Quarantine', 'slow')).toContain('does not block');
  expect(await read('Pass rates')).toContain('Every case weighs the same');
  expect(await read('Side by side')).toContain('all the attempts of these cases added up');
});

test('long names push no result out of view at any width, and the open case keeps its name and Close', async () => {
  const [id, category] = ['a_case_with_a_long_name_'.repeat(3), 'c'.repeat(42)];
  const tool = 'mcp__plugin_commerce_order_management_system__'.repeat(3);
  const tools = { [tool]: { calls: 9, errors: 3, invalid_arguments: 1, denied: 1, duration_ms: 5 } };
  const attempts = [attempt(1, 'fail', { tools })];
  const shown = blocked([flip(id, { category, attempts, base_attempts: attempts })]);
  shown.categories[0].name = category;
  const tool_calls = [{ name: tool, arguments: { id }, error: 'invalid_arguments', result: 'line\n'.repeat(99) }];
  const page = await tab.view(withJournal(shown, [entry(id, 'head', 'fail', id, { tool_calls })]));
  for (const width of [1280, 768, 390]) {
    await page.setViewportSize({ width, height: 700 });
    await openCase(page, id);
    expect(await findOverflow(page), `${width} px`).toEqual([]);
    await page.locator('dialog .content').evaluate((content) => content.scrollTo(0, content.scrollHeight));
    expect([await isInView(page.locator('dialog h2')), await isInView(page.getByText('Close'))]).toEqual([true, true]);
    await press(page, 'Escape');
  }
});

test('cost and time stand beside the base, and a broken limit is marked', async () => {
  const spend = {
    against: 'base',
    before: { usd: 0.2, tokens: 1000, duration_ms: 2000 },
    now: { usd: 0.6, tokens: 1100, duration_ms: 2000 },
  };
  const page = await tab.view(
    withJournal(report({ verdict: 'fail', reasons: [reason('limit_exceeded', 'cost')], spend })),
  );
  expect(await page.locator('.tile').allTextContents()).toEqual([
    'Cost$0.60 3×, over the limit$0.20 on the base commit',
    'Tokens1,100 +10%1,000 on the base commit',
    'Time2.0s 2.0s on the base commit',
  ]);
});

test('a comparison of models names both sides, and shows where each is worse', async () => {
  const failOn = (model) => [{ when: `model-${model}`, replies: ['no'] }];
  const repo = toy({
    cases: ['large', 'same', 'small'],
    config: { agents: { toy: { type: 'anthropic', model: 'model-large', script: 'script.json' } } },
    files: {
      'script.json': { cases: { large: failOn('large'), small: failOn('small') }, default: [{ replies: ['ok'] }] },
    },
  });
  await repo.cli(['compare', '--scripted', '--model', 'model-large', '--model', 'model-small', '--out', 'report.json']);
  const page = await tab.view(repo);
  expect(await page.locator('.finding').allTextContents()).toEqual([
    expect.stringMatching(/^small worse.*B failed .*A: model-large (\d+) of \1 passed.*ok.*B: model-small 0 of/),
    expect.stringMatching(/^large better.*A failed .*A: model-large 0 of .*no.*B: model-small (\d+) of \1 passed/),
  ]);
  expect(await page.textContent('main')).not.toMatch(/baseline|base commit|this change/i);
  await page.getByLabel('Better').check();
  expect(await listCases(page)).toEqual(['large']);
  await openCase(page, 'large');
  expect(await readSides(page)).toEqual([
    expect.stringMatching(/^A: model-large.*Failed.*Say ok/),
    expect.stringMatching(/^B: model-small.*Passed.*Say ok/),
  ]);
});

/** Lists the texts whose contrast with what is behind them is under 4.5, the least that WCAG AA allows. */
function findFaintText() {
  const canvas = document.createElement('canvas').getContext('2d', { willReadFrequently: true });
  const paint = (color) => {
    canvas.fillStyle = color;
    canvas.fillRect(0, 0, 1, 1);
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((value) => ((value / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const paintBehind = (element) => {
    if (element.parentElement) paintBehind(element.parentElement);
    return paint(getComputedStyle(element).backgroundColor);
  };
  const hasText = (element) => [...element.childNodes].some((node) => node.data?.trim());
  return [...document.querySelectorAll('body *:not(script, noscript)')].filter(hasText).flatMap((element) => {
    const [behind, text] = [paintBehind(element), paint(getComputedStyle(element).color)];
    return Math.max(behind / text, text / behind) < 4.5 ? element.outerHTML.slice(0, 80) : [];
  });
}

test('the page follows the colour scheme, and its text is legible in both', async () => {
  const page = await tab.view(withJournal(blocked(), [entry('august-total', 'head', 'fail', 'some text')]));
  await page.getByRole('searchbox').fill('a');
  await press(page, 'Enter');
  const backgrounds = new Set();
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme });
    backgrounds.add(await page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor));
    expect(await page.evaluate(findFaintText), colorScheme).toEqual([]);
  }
  expect(backgrounds.size).toBe(2);
});
