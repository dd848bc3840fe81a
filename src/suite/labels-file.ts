import { join, posix } from 'node:path';
import Type from 'typebox';
import type { Label } from '../grading/calibration/agreement.ts';
import type { Material } from '../grading/judge/material.ts';
import { noting, partOf, problemAt } from './document.ts';
import { parseDocuments } from './documents.ts';
import { type Problem, UsageError } from './problems.ts';
import { closed } from './schema/common.ts';
import { validated } from './schema/validate.ts';
import { readText, refuseNewerFormat, writeWhole } from './stored.ts';
import type { Case, Suite } from './suite.ts';

/** One line of `labels.jsonl`. The judge's verdict is not in the file, so nothing can show it to a labeller. */
export interface LabelItem {
  format: 1;
  id: string;
  case: string;
  attempt: number;
  /** By who gave them. */
  labels: Record<string, Label>;
  reads: Case['judgeReads'];
  material: Material;
}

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
    const item = await noting(problems, () => validated(itemSchema, line));
    if (item && items.has(item.id)) {
      problems.push(problemAt(line, `${item.id} is in the file twice.`, 'Keep one line, with the labels of both.'));
    } else if (item) items.set(item.id, item);
  }
  if (problems.length > 0) throw new UsageError(problems);
  return [...items.values()];
}

export const writeLabels = ({ root, dir }: Place, items: LabelItem[]): Promise<void> =>
  writeWhole(join(root, labelsPath(dir)), items.map((item) => `${JSON.stringify(item)}\n`).join(''));

export const labelBy = ({ labels }: LabelItem, name: string): Label | undefined =>
  Object.hasOwn(labels, name) ? labels[name] : undefined;

export function setLabel(item: LabelItem, by: string, label: Label): void {
  item.labels = { ...item.labels, [by]: label };
}
