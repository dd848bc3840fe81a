// The bundled `passbar check` on examples/local-model, with a real model that samples its answers. A large sample of
// each prompt, which the checks do not see, shows whether each verdict was right.

import type { Report } from '../../src/core/report.ts';
import { renderTable } from '../../src/report/terminal/table.ts';
import { sum } from '../../src/stats/distribution.ts';
import { confidenceInterval } from '../../src/stats/estimates.ts';
import { createTemporaryFolder } from '../../src/system/reaper/reaper.ts';
import { edits, original } from './edits.ts';
import { copyExample, promptFile } from './project.ts';
import { type Sample, samplePrompt, sampleRuns } from './sample.ts';
import { startRealModel } from './server.ts';

const unseenChecks = 40;
const check = ['check', '--base', 'main'];

const percent = (share: number) => `${(100 * share).toFixed(1)}%`;
const rateOf = (sample: Sample) =>
  sum(Object.values(sample).map(({ passes }) => passes)) / sum(Object.values(sample).map(({ runs }) => runs));
const listIds = (report: Report, change: string) =>
  report.rows.filter((row) => row.change === change).map(({ id }) => id);

/** The cases whose 95% interval lies wholly under the one that they had before. */
const findFalls = (before: Sample, after: Sample) =>
  Object.entries(before).flatMap(([id, from]) => {
    const to = after[id];
    return to && confidenceInterval(to)[1] < confidenceInterval(from)[0] ? [{ id, from, to }] : [];
  });

/** A smaller fall may get either verdict: the gate promises to catch only a steady case that breaks. */
function isWrong({ verdict }: Report, falls: ReturnType<typeof findFalls>): boolean {
  if (falls.length === 0) return verdict !== 'pass';
  return (
    verdict !== 'fail' && falls.some(({ from, to }) => from.passes >= 0.9 * from.runs && to.passes <= 0.2 * to.runs)
  );
}

function printUnseen(reports: Report[]): void {
  const count = (verdict: string) => reports.filter((report) => report.verdict === verdict).length;
  const attempts = reports.map((report) => report.attempts ?? 0);
  const trials = reports.filter(({ rows }) => rows.some((row) => row.base_attempts?.length));
  console.log(`A change that the model cannot see, in ${reports.length} checks`);
  console.log(`  ${count('pass')} pass, ${count('fail')} fail, ${count('inconclusive')} inconclusive`);
  console.log(
    `  ${reports.filter((report) => listIds(report, 'unresolved').length > 0).length} left a case unresolved`,
  );
  console.log(`  ${trials.length} ran the base commit`);
  console.log(
    `  Attempts: ${sum(attempts) / reports.length} on average, from ${Math.min(...attempts)} to ${Math.max(...attempts)}`,
  );
  console.log(`  Attempts per case: ${(sum(attempts) / sum(reports.map(({ total }) => total))).toFixed(2)}\n`);
  // One false block in 40 can be chance.
  if (count('pass') < reports.length - 1) process.exitCode = 1;
}

const server = await startRealModel();
const { path, remove } = createTemporaryFolder();
try {
  const runPassbar = copyExample(path, server.url);
  const started = performance.now();

  const unseen = [];
  for (let number = 1; number <= unseenChecks; number++) {
    const report = await runPassbar(check, { 'agent/notes.md': `Note ${number}, which is in no prompt.` });
    if (!report.attempts) throw new Error('The change selected no case, so the check measured nothing.');
    unseen.push(report);
  }
  printUnseen(unseen);

  const checked = [];
  for (const edit of edits) {
    const report = await runPassbar(check, { [promptFile]: edit.prompt });
    console.error(`Checked ${edit.id}: ${report.verdict} after ${report.attempts} attempts`);
    checked.push({ ...edit, report });
  }
  const checkSeconds = (performance.now() - started) / 1000;

  const before = await samplePrompt(original, runPassbar);
  const results = [];
  for (const each of checked) {
    const sample = await samplePrompt(each.prompt, runPassbar);
    const falls = findFalls(before, sample);
    // The first sample is too small to show that a case did not fall.
    const doubtful = listIds(each.report, 'flip').filter((id) => !falls.some((fall) => fall.id === id));
    const lookCloser = (prompt: string) => samplePrompt(prompt, runPassbar, doubtful);
    if (doubtful.length > 0) falls.push(...findFalls(await lookCloser(original), await lookCloser(each.prompt)));
    results.push({ ...each, sample, falls });
  }

  const verdicts = results.map(({ id, name, report, sample, falls }) => {
    if (isWrong(report, falls)) process.exitCode = 1;
    return [
      `${id} ${name}`,
      isWrong(report, falls) ? `${report.verdict} WRONG` : report.verdict,
      String(report.attempts),
      percent(rateOf(sample)),
      falls.map(({ id, from, to }) => `${id} ${from.passes}→${to.passes} of ${to.runs}`).join(', '),
      listIds(report, 'flip').join(' '),
      listIds(report, 'unresolved').join(' '),
      [...new Set(report.reasons.map(({ code }) => code))].join(' '),
    ];
  });
  console.log(
    renderTable(
      ['Edit', 'Verdict', 'Attempts', 'Sample', 'Fell in the sample', 'Flips', 'Unresolved', 'Reasons'],
      verdicts,
    ),
  );

  const samples = [before, ...results.map(({ sample }) => sample)];
  const head = ['Before', ...edits.map(({ id }) => id)];
  const passes = Object.keys(before).map((id) => [id, ...samples.map((sample) => String(sample[id]?.passes))]);
  console.log(`\nPasses in ${sampleRuns} attempts. Before the edits, ${percent(rateOf(before))} pass.`);
  console.log(renderTable(['Case', ...head], passes, { right: head }));
  const sampleSeconds = (performance.now() - started) / 1000 - checkSeconds;
  console.log(`\nThe checks took ${checkSeconds.toFixed(0)} s, and the sample ${sampleSeconds.toFixed(0)} s.`);
} finally {
  await server.stop();
  await remove();
}
