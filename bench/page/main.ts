// Measures typing in the search box of the HTML page, for 10,000 attempts that are spread over many cases or over few.

import { execFileSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, chromium } from 'playwright-core';
import { chromiumPath } from '../../scripts/chromium.ts';
import { renderTable } from '../../src/report/terminal/table.ts';
import { writeFileAtomic } from '../../src/system/files/write.ts';
import { createTemporaryFolder } from '../../src/system/reaper/reaper.ts';
import { median } from '../median.ts';

const shapes = [
  { cases: 2000, runs: 5 },
  { cases: 100, runs: 100 },
];
const repeats = 5;
const maxRatio = 1.25;

/** Every case matches until the last key, so that every key draws a full page of rows. */
const query = 'orders shipped SO-7';

/** No two answers are the same, and every seventh attempt fails. */
const agent = `export default ({ caseId, attempt }) => ({
  answer: (attempt % 7 ? 'The total is 42. ' : '') + 'I read the list. '.repeat(30) + 'SO-' + caseId.slice(5) + ' has shipped, #' + attempt,
  tool_calls: [{ name: 'get_order', arguments: { caseId, attempt }, result: 'Found.' }],
});`;

async function writePage(folder: string, { cases, runs }: (typeof shapes)[number]): Promise<string> {
  const suite = Array.from({ length: cases }, (_, n) => ({
    id: `case-${n}`,
    category: `category-${n % 10}`,
    prompt: `What do the orders of customer ${n} add up to?`,
    checks: [{ contains: 'total is 42' }],
  }));
  await writeFileAtomic(join(folder, 'agent.mjs'), agent);
  await writeFileAtomic(join(folder, 'evals/passbar.yaml'), 'agents:\n  bot: { type: module, module: agent.mjs }\n');
  await writeFileAtomic(join(folder, 'evals/cases/all.json'), JSON.stringify(suite));
  const options = { cwd: folder, env: { PATH: process.env.PATH }, stdio: 'ignore' } as const;
  execFileSync(process.execPath, [resolve('dist/cli.js'), 'run', '--runs', String(runs)], options);
  execFileSync(process.execPath, [resolve('dist/cli.js'), 'view', '--out', 'page.html'], options);
  return pathToFileURL(join(folder, 'page.html')).href;
}

/** Measures the processor time of the page's thread, with layout and paint, so that a busy machine matters little. */
async function timeTyping(browser: Browser, url: string) {
  const page = await browser.newPage({ offline: true });
  await page.goto(url);
  await page.keyboard.press('/');
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const readBusyMs = async () => {
    await page.evaluate('new Promise((done) => requestAnimationFrame(() => setTimeout(done)))');
    const { metrics } = await devtools.send('Performance.getMetrics');
    return 1000 * (metrics.find(({ name }) => name === 'TaskDuration')?.value ?? Number.NaN);
  };
  const times: number[] = [];
  for (const key of query) {
    const before = await readBusyMs();
    await page.keyboard.press(key);
    times.push((await readBusyMs()) - before);
  }
  if ((await page.locator('.cases mark').count()) === 0) throw new Error('The search found nothing.');
  await page.close();
  return { usual: median(times), slowest: Math.max(...times) };
}

const { path, remove } = createTemporaryFolder();
const browser = await chromium.launch({ executablePath: chromiumPath });
const results = [];
for (const shape of shapes) {
  const url = await writePage(join(path, String(shape.cases)), shape);
  const timings = [];
  for (let repeat = 0; repeat < repeats; repeat++) timings.push(await timeTyping(browser, url));
  const [usual, slowest] = [timings.map((each) => each.usual), timings.map((each) => each.slowest)];
  results.push({ name: `${shape.cases} cases of ${shape.runs}`, usual: median(usual), slowest: median(slowest) });
}
console.log(`Chromium ${browser.version()}, milliseconds for one key\n`);
await browser.close();
await remove();

const rows = results.map(({ name, usual, slowest }) => [name, usual.toFixed(0), slowest.toFixed(0)]);
console.log(renderTable(['Attempts', 'Median', 'Slowest'], rows, { right: ['Median', 'Slowest'] }));
const ratio = (results[1]?.usual ?? Number.NaN) / (results[0]?.usual ?? Number.NaN);
console.log(
  `\nThe ratio is ${ratio.toFixed(2)}. The target of ${maxRatio} is ${ratio <= maxRatio ? 'met' : 'MISSED'}.`,
);
if (!(ratio <= maxRatio)) process.exitCode = 1;
