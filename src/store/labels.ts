import { join, posix } from 'node:path';
import Type from 'typebox';
import type { Label, LabelItem } from '../core/calibration.ts';
import type { Case } from '../core/case.ts';
import { type Problem, UsageError } from '../core/errors.ts';
import type { Suite } from '../core/suite.ts';
import { collectProblems, partOf, problemAt } from '../documents/document.ts';
import { parseDocuments } from '../documents/parse.ts';
import { closed } from '../documents/schema/builders.ts';
import { validated } from '../documents/schema/validate.ts';
import { readText } from '../system/files/read.ts';
import { writeFileAtomic } from '../system/files/write.ts';
import { refuseNewerFormat } from './format.ts';

const itemSchema = closed({
  format: Type.Literal(1),
  id: Type.String(),
  case: Type.String(),
  attempt: Type.Integer({ minimum: 1 }),
  labels: Type.Record(Type.String(), Type.Unsafe<Label>({ type: 'string', enum: ['pass', 'fail'] })),
  reads: Type.Unsafe<Case['judgeReads']>({ type: 'string', enum: ['answer', 'actions', 'trace'] }),
  material: Type.Record(Type.String(), Type.String()),
});

type Place = Pick<Suite, 'root' | 'dir'>;

export const labelsPath = (dir: string): string => posix.join(dir, 'labels.jsonl');

/** Empty when there is no such file. */
export async function readLabels({ root, dir }: Place): Promise<LabelItem[]> {
  const file = labelsPath(dir);
  const items = new Map<string, LabelItem>();
  const problems: Problem[] = [];
  for (const line of await parseDocuments(file, (await readText(join(root, file))) ?? '')) {
    refuseNewerFormat(partOf(line, 'format').value, file);
    const item = await collectProblems(problems, () => validated(itemSchema, line));
    if (item && items.has(item.id)) {
      problems.push(problemAt(line, `${item.id} is in the file twice.`, 'Keep one line, with the labels of both.'));
    } else if (item) items.set(item.id, item);
  }
  if (problems.length > 0) throw new UsageError(problems);
  return [...items.values()];
}

export const writeLabels = ({ root, dir }: Place, items: LabelItem[]): Promise<void> =>
  writeFileAtomic(join(root, labelsPath(dir)), items.map((item) => `${JSON.stringify(item)}\n`).join(''));
