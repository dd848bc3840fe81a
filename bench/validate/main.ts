// How long `passbar validate` takes over a large suite, as a whole process, in each format of case file.

import { execFileSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { stringify as toCsv } from 'csv-stringify/sync';
import { stringify as toYaml } from 'yaml';
import { renderTable } from '../../src/report/terminal/table.ts';
import { writeFileAtomic } from '../../src/system/files/write.ts';
import { createTemporaryFolder } from '../../src/system/reaper/reaper.ts';
import { median } from '../median.ts';

const repeats = 5;
/** "About two seconds". */
const mostSeconds = 2.5;

const cases = Array.from({ length: 10_000 }, (_, n) => ({
  id: `case-${n}`,
  category: `category-${n % 20}`,
  prompt: `What do the completed orders of customer ${n} add up to?`,
  checks: [{ number: n }, { not_contains: 'sorry' }],
}));

const formats = {
  json: JSON.stringify(cases, null, 2),
  jsonl: cases.map((each) => JSON.stringify(each)).join('\n'),
  csv: toCsv(cases, { header: true }),
  yaml: toYaml(cases),
};

async function secondsFor(format: string, text: string): Promise<number> {
  const { path, remove } = createTemporaryFolder();
  await writeFileAtomic(
    join(path, 'evals/passbar.yaml'),
    'agents:\n  bot: { type: anthropic, model: claude-sonnet-5-6 }\n',
  );
  await writeFileAtomic(join(path, `evals/cases/all.${format}`), text);
  const timings = Array.from({ length: repeats }, () => {
    const started = performance.now();
    execFileSync(process.execPath, [resolve('dist/cli.js'), 'validate'], {
      cwd: path,
      env: { PATH: process.env.PATH },
    });
    return (performance.now() - started) / 1000;
  });
  await remove();
  return median(timings);
}

const rows: string[][] = [];
for (const [format, text] of Object.entries(formats)) {
  const seconds = await secondsFor(format, text);
  if (seconds > mostSeconds) process.exitCode = 1;
  rows.push([format, seconds.toFixed(2), seconds > mostSeconds ? 'MISSED' : 'met']);
}
console.log(`Node ${process.version}, ${cases.length} cases in one file\n`);
console.log(renderTable(['Format', 'Seconds', `At most ${mostSeconds}`], rows, { right: ['Seconds'] }));
