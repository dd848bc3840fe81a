import { join, posix } from 'node:path';
import type { LabelItem } from '../core/calibration.ts';
import { type Problem, UsageError } from '../core/errors.ts';
import type { Suite } from '../core/suite.ts';
import { collectProblems, problemAt } from '../documents/document.ts';
import { parseDocuments } from '../documents/parse.ts';
import { readText } from '../system/files/read.ts';
import { writeFileAtomic } from '../system/files/write.ts';
import { defineFormat, refuseNewerFormat, validateStored } from './format.ts';

const labelsFormat = defineFormat('labelItem', {
  name: 'label item',
  version: 1,
  fix: 'Correct or remove the line.',
});

type SuiteFolder = Pick<Suite, 'root' | 'dir'>;

export const labelsPath = (dir: string): string => posix.join(dir, 'labels.jsonl');

/** People merge and edit this file by hand, so every error is listed. A missing file has no items. */
export async function readLabels({ root, dir }: SuiteFolder): Promise<LabelItem[]> {
  const file = labelsPath(dir);
  const items = new Map<string, LabelItem>();
  const problems: Problem[] = [];
  for (const line of await parseDocuments(file, (await readText(join(root, file))) ?? '')) {
    refuseNewerFormat(labelsFormat, line);
    const item = await collectProblems(problems, () => validateStored('labelItem', line));
    if (item && items.has(item.id)) {
      problems.push(problemAt(line, `${item.id} is in the file twice.`, 'Keep one line, with the labels of both.'));
    } else if (item) items.set(item.id, item);
  }
  if (problems.length > 0) throw new UsageError(problems);
  return [...items.values()];
}

export const writeLabels = ({ root, dir }: SuiteFolder, items: LabelItem[]): Promise<void> =>
  writeFileAtomic(join(root, labelsPath(dir)), items.map((item) => `${JSON.stringify(item)}\n`).join(''));
