// These tables are written by hand, so the tests compare them with the code.
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { fileLimits } from '../../src/system/files/read.ts';
import { findNumbers } from '../../src/text/numbers/find.ts';
import { project } from '../support/project.ts';
import { capture, listCodeSpans, read, readTable } from './pages.ts';
import { listKeys, listUnionMembers } from './types.ts';

const listFirstColumn = (page, start) => readTable(page, start).flatMap(([cell]) => listCodeSpans(cell));

test.each([
  ['## The JSON', 'Report'],
  ['| Key of a row', 'Row'],
  ['| Key of an attempt', 'Attempt'],
  ['## The journal', 'JournalEntry'],
])('the table at %j lists the keys of %s', (start, type) => {
  expect(listFirstColumn('docs/reference/reports.md', start).sort()).toEqual(listKeys(type).sort());
});

test('every reason code is explained once, and none that is gone', () => {
  const explained = capture(read('docs/reference/codes.md'), /^- `(\w+)`: \S.*\.$/gm);
  expect(explained.sort()).toEqual(listUnionMembers('ReasonCode').sort());
});

test('every kind of weakening is explained', () => {
  const explained = listCodeSpans(read('docs/reference/baseline.md'));
  expect(listUnionMembers('WeakeningKind').filter((kind) => !explained.includes(kind))).toEqual([]);
});

test('the limits of a file are true', () => {
  const stated = readTable('docs/reference/cases.md', '## Limits').map(([, limit]) => Number(limit.replace(/\D/g, '')));
  const { megabytes, depth, aliases, values } = fileLimits;
  expect(stated).toEqual([megabytes, depth, aliases, values]);
});

test.each([
  ['docs/reference/checks.md', '### Numbers'],
  ['CHANGELOG.md', '### Answers that are read differently'],
])('the numbers in %s are read as it says', (page, start) => {
  for (const cells of readTable(page, start)) {
    for (const text of listCodeSpans(cells[0])) {
      expect(findNumbers(text).join(' and ') || 'nothing', text).toBe(cells.at(-1));
    }
  }
});

test('each input that the upgrade page calls refused is refused, and its replacement is valid', async () => {
  const rows = readTable('CHANGELOG.md', '### Input that is now refused');
  function validate(column) {
    const cases = rows.map((cells, index) => `- id: c${index}\n  prompt: Hi\n  ${listCodeSpans(cells[column])[0]}\n`);
    expect(parse(cases.join(''))).toHaveLength(rows.length);
    const config = { agents: { echo: { type: 'command', command: ['cat'] } } };
    return project({ 'evals/passbar.yaml': config, 'evals/cases/a.yaml': cases.join('') }).cli(['validate']);
  }
  const { stderr } = await validate(1);
  const refusedLines = new Set(capture(stderr, /^evals\/cases\/a\.yaml:(\d+):/gm).map(Number));
  expect([...refusedLines].sort((a, b) => a - b)).toEqual(rows.map((_, index) => 3 * index + 3));
  expect(await validate(2)).toMatchObject({ code: 0 });
});

test("each of the README's figures is the one in its row and column of the benchmarks", () => {
  const sources = {
    'Harmless changes that are blocked': 'Harmless: blocked',
    'Caught: a case that breaks completely': 'A case falls to 0: caught',
    'Caught: a case that now passes 1 time in 5': 'It falls to 0.2',
    'Caught: a case that now passes half of the time': 'It falls to 0.5',
    'Attempts for each case, on a harmless change': 'Harmless: attempts per case',
  };
  const measured = readTable('docs/benchmarks.md', '| The config of `init` | Tuned | Wild |');
  const wanted = Object.entries(sources).map(([label, source]) => {
    const [, tuned, wild] = measured.find(([name]) => name === source);
    return [label, tuned, wild];
  });
  expect(readTable('README.md', '| | A steady suite | A noisy suite |')).toEqual(wanted);

  const [, live, replayed] = readTable('docs/benchmarks.md', '| Attempts paid |').at(-1);
  expect(read('README.md')).toContain(`from ${live} to ${replayed}.`);
});
