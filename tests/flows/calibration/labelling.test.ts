import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { expect, test } from 'vitest';
import { verdict } from '../../grading/grading.ts';
import { project } from '../../support/project.ts';
import { config, judgedProject } from './judged-project.ts';

test('a person labels blind in the terminal, stops, and goes on later', async () => {
  const { repo, calibrate, sampled, items } = await judgedProject();
  expect(sampled.stdout).toContain('Added 10');
  expect(repo.read('evals/labels.jsonl')).not.toMatch(/Reason|"pass"|"fail"|score/);

  const first = await calibrate(['label', '--by', 'constructor'], 'p\nb\nwhat?\nFAIL\ns\np\nq\np\n');
  expect(items().map(({ labels }) => Object.values(labels).join())).toEqual(['fail', '', 'pass', ...Array(7).fill('')]);
  expect(first.stdout).toMatch(/│ Write the note\..*1\. Is it polite\?.*A pass needs yes to every question/s);
  expect(first.stdout).not.toContain('Reason');

  const second = await calibrate(['label', '--by', 'constructor'], 'p\n'.repeat(8));
  expect(second.stdout).toMatch(/1 of 8: .*10 of 10 labelled/s);
  expect(first.stdout + second.stdout).not.toMatch(/^\s*::/m);

  const labelled = repo.read('evals/labels.jsonl');
  expect((await calibrate(['sample'])).code).toBe(2);
  expect(repo.read('evals/labels.jsonl')).toBe(labelled);
});

test('a second person fills in a sheet, and their disagreement is listed and left out', async () => {
  const { repo, calibrate, items, truth } = await judgedProject();
  await calibrate(['label', '--by', 'author'], truth.join('\n'));
  await calibrate(['export', 'sheet.csv']);
  const rows = parse(repo.read('sheet.csv'), { columns: true, bom: true });
  expect(rows.map(({ human }) => human).join('')).toBe('');
  expect(rows.flatMap(Object.values).filter((cell) => /^\s*[=+@-]/.test(cell))).toEqual([]);

  const other = truth.with(0, truth[0] === 'pass' ? 'fail' : 'pass');
  const filled = rows.map((row, index) => ({ ...row, human: other[index].toUpperCase() }));
  const saved = (some) =>
    stringify(some, { header: true, bom: true, quoted: true, delimiter: ';', record_delimiter: 'windows' });
  repo.write({ 'sheet.csv': saved(filled), 'bad.csv': saved([...filled, { id: 'item-0', human: 'pass' }]) });
  expect((await calibrate(['export', 'sheet.csv'])).code).toBe(2);
  expect((await calibrate(['import', 'bad.csv', '--by', 'maintainer'])).stderr).toContain('"item-0" is not in');
  expect(repo.read('evals/labels.jsonl')).not.toContain('maintainer');

  await calibrate(['import', 'sheet.csv', '--by', 'maintainer']);
  expect(items().map(({ labels }) => labels.maintainer)).toEqual(other);
  const { stdout } = await calibrate(['compare']);
  expect(stdout).toContain(`author: ${truth[0]}, maintainer: ${other[0]}  ${rows[0].id}`);
  expect(stdout).toContain('(9 of 10)');
  expect((await calibrate()).stdout).toContain('Left out: 1 item on which people disagree');
});

test('scripted answers are drawn only with --scripted', async () => {
  const repo = project({
    ...config({ judge: { type: 'module', module: 'judge.mjs' }, runs: 1 }),
    'agent.mjs': "export default () => 'Hello.';",
    'judge.mjs': `export default () => ${JSON.stringify(verdict('yes'))};`,
    'evals/cases/a.json': { id: 'a', prompt: 'Greet.', must_mention: 'a greeting' },
  });
  await repo.cli(['run', '--scripted']);
  const live = await repo.cli(['calibrate', 'sample']);
  expect(live).toMatchObject({ code: 2, stderr: expect.stringContaining('Past live runs have no judged answer') });
  expect((await repo.cli(['calibrate', 'sample', '--scripted'])).stdout).toContain('Added 1');
});
