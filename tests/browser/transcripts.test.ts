import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { copySample } from '../formats/sample.ts';
import { hostileText } from '../report/hostile-text.ts';
import { attempt, blocked, filledWith, flip, report, row } from '../report/sample-reports.ts';
import { inlineAgent } from '../support/inline-agent.ts';
import { project, repoRoot } from '../support/project.ts';
import { toy, toyAgent } from '../support/toy.ts';
import { entry, listCases, openCase, press, readRow, readSides, useTab, withJournal } from './tab.ts';

const tab = useTab();

test('the page shows what the judge saw, both ends of a long answer, and the message of a tool error', async () => {
  const judged = (id, more) => ({ id, prompt: 'Go.', expected: undefined, must_mention: ['the end'], ...more });
  const repo = toy({
    cases: [judged('short', { judge_reads: 'trace' }), judged('long'), judged('huge')],
    config: { judge: { type: 'module', module: 'judge.mjs' } },
    files: {
      'agent/main.mjs': inlineAgent(`export default ({ caseId }) => ({
        answer: 'START' + 'word '.repeat({ short: 1, long: 12000, huge: 30000 }[caseId]) + 'END',
        tool_calls: [{ name: 'lookup', result: 'half a page', error: 'The service is down.' }],
      });`),
      'judge.mjs': inlineAgent(`import { writeFileSync } from 'node:fs';
      export default ({ caseId, prompt }) => {
        writeFileSync(process.env.HOME + '/' + caseId, prompt);
        return JSON.stringify({ answers: [{ evidence: 'It says END.', answer: 'yes' }] });
      };`),
    },
  });
  await repo.succeed(['run', '--runs', '1', '--out', 'report.json']);
  const page = await tab.view(repo);
  const read = async (id) => {
    await openCase(page, id);
    await page.getByText('What the judge saw').click();
    const sections = page.locator('details:has-text("What the judge saw") pre');
    await sections.first().waitFor();
    const seen = await sections.allTextContents();
    const sent = readFileSync(join(repo.home, id), 'utf8');
    expect(seen.filter((text) => !sent.includes(text))).toEqual([]);
    const shown = { seen: seen.join(), answer: await page.textContent('.answer'), call: await page.innerText('.call') };
    await press(page, 'Escape');
    return shown;
  };
  const [short, long, huge] = [await read('short'), await read('long'), await read('huge')];
  expect([short, long].map(({ seen }) => seen.includes('half a page'))).toEqual([true, false]);
  expect(short.call).toMatch(/The service is down\.\s+half a page/);
  expect(long.answer).toBe(`START${'word '.repeat(12_000)}END`);
  expect(huge.answer).toMatch(/^START.*\n\[50008 characters left out\]\n.*END$/);
  expect(huge.seen).toContain('[70008 characters left out]');
});

test('each side has its own prompt, and the counts on both sides are shown', async () => {
  const main = inlineAgent(`export default ({ prompt }) => (prompt.startsWith('Be careful') ? 'ok' : 'no');`);
  const withTemplate = (prompt) => ({ agents: { toy: { ...toyAgent, prompt } } });
  const repo = toy({ cases: ['a'], config: withTemplate('Be careful. {{prompt}}'), files: { 'agent/main.mjs': main } });
  await repo.branch();
  repo.configure(withTemplate('Be quick. {{prompt}}'));
  const { out, report: checked } = await repo.check();
  const [{ runs, base_attempts: base }] = checked.rows;

  const page = await tab.view(repo, [out]);
  expect(await page.locator('.finding .side').allTextContents()).toEqual([
    expect.stringMatching(`^Base commit ${base.length} of ${base.length} passed.*“ok”$`),
    expect.stringMatching(`^This change 0 of ${runs} passed.*“no”$`),
  ]);
  expect((await readRow(page, 'Side by side', 'basic')).slice(1)).toEqual([
    '1 of 1',
    `${base.length} of ${base.length} 100%`,
    `0 of ${runs} 0%`,
  ]);
  await page.getByText('Compare transcripts').click();
  expect(await page.locator('.prompt').allTextContents()).toEqual(['Be careful. Say ok (a).', 'Be quick. Say ok (a).']);
  expect(await page.getByText('the prompt differs').count()).toBe(2);
});

const onePixel = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

test('a conversation is shown turn by turn, with the attachments that are still the ones that were sent', async () => {
  const repo = project();
  cpSync(join(repoRoot, 'examples/support-agent'), repo.dir, { recursive: true });
  const [photo, receipt] = ['evals/fixtures/photo.png', 'evals/fixtures/receipt.pdf'];
  const cases = repo.read('evals/cases/support.yaml');
  repo.write({
    [photo]: Buffer.from(onePixel, 'base64'),
    'agent/system.md': 'Help.',
    'evals/cases/support.yaml': cases.replace('  turns:', `  attachments: [${photo}, ${receipt}]\n  turns:`),
  });
  await repo.cli(['run', '--scripted', '--runs', '1', '--case', 'cancel-after-confirming', '--out', 'report.json']);
  const page = await tab.view(repo);
  await openCase(page, 'cancel-after-confirming');
  expect(await page.locator('.turn').allTextContents()).toEqual([
    expect.stringMatching(/^Turn 1 .*Cancel my order\..*photo\.png.*receipt\.pdf.*What is the order number\?/s),
    expect.stringMatching(/^Turn 2 failed .*It is SO-7\..*cancel.*I have cancelled SO-7\..*tool_not_called/s),
    expect.stringMatching(/^Turn 3 .*Yes, go ahead\./s),
  ]);
  await expect.poll(() => page.locator('.turn img').evaluate((image) => image.naturalWidth)).toBe(1);
  const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Save the PDF').click()]);
  await download.saveAs(repo.path('saved.pdf'));
  expect([download.suggestedFilename(), repo.read('saved.pdf')]).toEqual(['receipt.pdf', repo.read(receipt)]);
  expect(await page.locator('iframe, object, embed').count()).toBe(0);

  await tab.view(repo.write({ [photo]: '<svg xmlns="http://www.w3.org/2000/svg"/>', [receipt]: '%PDF-1.4 another' }));
  await openCase(page, 'cancel-after-confirming');
  expect(await page.locator('.attachment').getByText('not in this page').count()).toBe(2);
  expect(repo.read('page.html')).not.toContain(';base64,');
});

test('without its journal, the page keeps both sides and says what is missing', async () => {
  const flips = [flip('new', { base_attempts: [attempt(1, 'pass')] }), flip('released')];
  const page = await tab.view(project({ 'report.json': blocked(flips, { journal: 'gone.jsonl' }) }));
  expect(await page.textContent('main > .notice')).toContain('gone.jsonl is missing');
  await openCase(page, 'new');
  expect(await readSides(page)).toEqual([
    expect.stringMatching(/1,280.*The prompt, the tool calls and the grading .* are missing.*gone\.jsonl/),
    expect.stringContaining('900'),
  ]);
  await page.getByLabel('Next case').click();
  expect((await readSides(page))[0]).toBe(
    'Base commit 5 of 5 passedThese attempts are in the journal, which this page lacks.',
  );
});

test('an error says where it arose, and whether it counts', async () => {
  const errors = [{ error: 'agent' }, { error: 'judge', stage: 'checks' }, { error: 'judge', stage: 'judge' }];
  const attempts = errors.map((error, index) => attempt(index + 1, 'error', error));
  const page = await tab.view(withJournal(report({ attempts: 3, rows: [row('total', 'eee', { attempts })] })));
  await openCase(page, 'total');
  for (const expected of [/the agent\. It counts/, /a check\. It counts/, /the judge\. This attempt is not counted/]) {
    expect(await page.textContent('.outcome')).toMatch(expected);
    await press(page, 'ArrowRight');
  }
});

test('an answer with a terminal’s codes and a direction override reads as plain text, and search finds it', async () => {
  const answer = '\u001b[01;31m\u001b[Kre\u001b[m\u001b[Kd \u202egnp.exe';
  const flipped = flip('total', { attempts: [attempt(1, 'fail', { answer })] });
  const page = await tab.view(withJournal(blocked([flipped]), [entry('total', 'head', 'fail', answer, { answer })]));
  await openCase(page, 'total');
  expect(await page.locator('.finding pre, .answer').allTextContents()).toEqual([
    expect.stringContaining('“red \ufffdgnp.exe”'),
    'red \ufffdgnp.exe',
  ]);
  expect(await page.textContent('dialog')).not.toMatch(/\u202e|\[K/);
  await press(page, 'Escape');
  await page.getByRole('searchbox').fill('"red "');
  expect(await listCases(page)).toEqual(['total']);
});

test('model text stays text', async () => {
  const markup = '</script><!--<script><img src=x>';
  const text = `${markup}${fc.sample(hostileText, { seed: 7, numRuns: 200 }).join('')}`;
  const page = await tab.view(withJournal(filledWith(text), [entry(text, 'head', 'fail', text)]));
  await page.getByRole('searchbox').fill('<img answer');
  await press(page, 'Enter');
  expect(await page.textContent('.answer')).toContain(`answer: ${markup}`);
  expect(await page.locator('img, a:not([href^="#"]), script:not([type])').count()).toBe(1);
});

test.each([
  ['gate-1', 'check.json', '--history', 'history.json'],
  ['gate-1', 'run.json'],
  ['every-feature-1', 'report.json'],
])('every case of %s/%s, from the first release, opens with its transcript', async (name, ...args) => {
  const repo = copySample(name);
  const page = await tab.view(repo, args);
  const { rows } = repo.json(args[0]);
  expect(await page.locator('.cases tbody tr').count()).toBe(rows.length);
  await press(page, '/', 'Enter');
  for (const _ of rows) {
    const id = await page.textContent('dialog h2');
    const { attempts, attribution } = rows.find((each) => each.id === id);
    const sides = attribution?.base ? 2 : Math.min(attempts.length, 1);
    expect(await page.locator('dialog .prompt').count(), id).toBe(sides);
    await page.getByLabel('Next case').dispatchEvent('click');
  }
});

test('what the agent says between its calls stands between them', async () => {
  const tool_calls = ['find', 'refund'].map((name) => ({ name, arguments: {}, result: name }));
  const messages = ['One moment.', 'find', 'Found it.', 'refund', 'Done.'].map((text, index) => ({
    role: index % 2 ? 'tool' : 'assistant',
    text,
  }));
  const turn = {
    prompt: 'Go.',
    answer: 'Done.',
    usage: { input_tokens: 1, output_tokens: 1 },
    usd: 0,
    duration_ms: 1,
    first_message: 0,
    first_call: 0,
  };
  const single = { answer: 'Done.', tool_calls, messages };
  const entries = [
    entry('a', 'head', 'pass', '', single),
    entry('b', 'head', 'pass', '', { ...single, turns: [turn] }),
  ];
  const page = await tab.view(withJournal(report({ rows: [row('a', 'p'), row('b', 'p')] }), entries));
  for (const id of ['a', 'b']) {
    await openCase(page, id);
    const steps = await page.locator('dialog :is(.said:not(.user *), .call code, .answer)').allTextContents();
    expect(steps).toEqual(['One moment.', 'find', 'Found it.', 'refund', 'Done.']);
    await press(page, 'Escape');
  }
});

test('a tall, transparent attachment keeps its width, stands on white, and can be enlarged', async () => {
  const drawn = await tab.page.evaluate(() =>
    Object.assign(document.createElement('canvas'), { width: 390, height: 1600 }).toDataURL(),
  );
  const repo = toy({
    cases: [{ id: 'a', attachments: ['evals/fixtures/tall.png'] }],
    files: { 'evals/fixtures/tall.png': Buffer.from(drawn.split(',')[1], 'base64') },
  });
  await repo.cli(['run', '--runs', '1', '--out', 'report.json']);
  const page = await tab.view(repo);
  await openCase(page, 'a');
  const frame = page.getByTitle('Enlarge');
  expect(await frame.locator('img').evaluate((image) => getComputedStyle(image).backgroundColor)).toBe(
    'rgb(255, 255, 255)',
  );
  await expect.poll(async () => (await frame.boundingBox()).width).toBeGreaterThanOrEqual(390);
  expect((await frame.boundingBox()).height).toBe(240);
  await frame.click();
  expect((await frame.boundingBox()).height).toBeGreaterThanOrEqual(1600);
});
