import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import { type Label, setLabel } from '../../core/calibration.ts';
import { type Problem, UsageError } from '../../core/errors.ts';
import type { Session } from '../../core/session.ts';
import { problemAt } from '../../documents/document.ts';
import { buildLabellingGuide } from '../../grading/judge/prompt.ts';
import { labelsPath, writeLabels } from '../../store/labels.ts';
import { writeFileAtomic } from '../../system/files/write.ts';
import { clip } from '../../text/plain-text.ts';
import { showValue } from '../../text/wording.ts';
import { countLabelled, openSample } from './items.ts';
import { readVerdictTable } from './verdict-table.ts';

/** A spreadsheet's cell takes at most 32,767 characters. */
const cellCharacters = 32_000;

/** Writes the sample as a sheet with an empty `human` column, and nobody's verdicts. */
export async function exportSample(session: Session, file: string): Promise<void> {
  const path = resolve(session.root, file);
  if (existsSync(path)) {
    throw new UsageError({ file, message: 'The file exists, and may contain labels.', fix: 'Name a new file.' });
  }
  const { current } = await openSample(session);
  const rows = current.map(({ item, testCase }) => {
    const { id, category } = testCase;
    const cells = {
      id: item.id,
      human: '',
      case: id,
      category,
      rubric: buildLabellingGuide(testCase),
      ...item.material,
    };
    return Object.fromEntries(Object.entries(cells).map(([name, text]) => [name, clip(text.trim(), cellCharacters)]));
  });
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const sheet = stringify(rows, { columns, header: true, bom: true, quoted: true, escape_formulas: true });
  await writeFileAtomic(path, sheet);
}

/** Takes one person's labels from a filled-in sheet: all of them, or none if any row has a mistake. */
export async function importLabels(session: Session, file: string, by: string) {
  const { suite, all, current } = await openSample(session);
  const items = new Map(all.map((item) => [item.id, item]));
  const taken = new Map<string, Label>();
  const problems: Problem[] = [];
  for (const { place, text, verdicts } of await readVerdictTable(resolve(session.root, file), file, ['human'])) {
    const [label] = verdicts;
    if (!label) continue;
    const item = items.get(text('id').toLowerCase());
    if (!item) {
      const message = `The id ${showValue(text('id'))} is not in ${labelsPath(suite.dir)}.`;
      problems.push(problemAt(place, message, 'Keep the `id` column as `passbar calibrate export` wrote it.'));
    } else if ((taken.get(item.id) ?? label) !== label) {
      problems.push(problemAt(place, `${item.id} is labelled both pass and fail.`, 'Keep one of its rows.'));
    } else {
      taken.set(item.id, label);
      setLabel(item, by, label);
    }
  }
  if (problems.length > 0) throw new UsageError(problems);
  await writeLabels(suite, all);
  return countLabelled(current, by);
}
