import { join, posix } from 'node:path';
import type { Baseline, BaselineCase, WrittenCase } from '../core/baseline.ts';
import { parseFraction } from '../core/baseline.ts';
import { UsageError } from '../core/errors.ts';
import type { Counts } from '../core/tally.ts';
import { getPart, problemAt } from '../documents/document.ts';
import { parseDocument } from '../documents/parse.ts';
import { defineFormat, refuseNewerFormat, validateStored } from '../store/format.ts';
import { readText } from '../system/files/read.ts';
import { writeFileAtomic } from '../system/files/write.ts';
import { toMapping } from '../text/values.ts';
import { byTime } from './approvals.ts';
import { formatBaseline } from './layout.ts';
import { mapValues, updatePrefix, upgradeBaseline } from './upgrade.ts';

const baselineFormat = defineFormat('baseline', { name: 'baseline', version: 2, fix: 'Restore the line.' });

export const baselinePath = (dir: string): string => posix.join(dir, 'baseline.json');

const readCase = ({ checks, approvals: _, ...line }: WrittenCase): BaselineCase => ({
  ...line,
  ...(checks && { checks: mapValues(checks, parseFraction) }),
});

/** People merge and edit this file by hand, so it is read like their other files, and every error is listed. */
export function parseBaseline(text: string, file: string): Baseline {
  const conflict = text.split('\n').findIndex((line) => line.startsWith('<<<<<<< '));
  if (conflict >= 0) {
    const fix = 'Run `passbar baseline --resolve`.';
    throw new UsageError({ file, line: conflict + 1, message: 'The baseline has a merge conflict.', fix });
  }
  const document = parseDocument(file, text);
  refuseNewerFormat(baselineFormat, document);
  const stored = { ...validateStored(toMapping(document.value).format === 1 ? 'baseline1' : 'baseline', document) };
  const updateKeys = Object.keys(stored).filter((key) => key.startsWith(updatePrefix));
  const updates = updateKeys.map((key) => validateStored('baselineUpdate1', getPart(document, key)));
  for (const key of updateKeys) Reflect.deleteProperty(stored, key);
  const approvals = [stored, ...Object.values(stored.cases)].flatMap((each) => each.approvals ?? []).sort(byTime);
  const baseline = upgradeBaseline({ ...stored, cases: mapValues(stored.cases, readCase), approvals }, updates);
  const isImpossible = ({ passes, runs, checks = {} }: Counts & Pick<BaselineCase, 'checks'>): boolean =>
    passes > runs || runs === 0 || Object.values(checks).some(isImpossible);
  const impossible = (['cases', 'holdouts'] as const).flatMap((key) =>
    Object.entries(baseline[key])
      .filter(([, line]) => isImpossible(line))
      .map(([id]) =>
        problemAt(getPart(document, key, id), `${id} has more passes than runs, or no attempt.`, baselineFormat.fix),
      ),
  );
  if (impossible.length > 0) throw new UsageError(impossible);
  return baseline;
}

export async function readBaseline(root: string, dir: string): Promise<Baseline | undefined> {
  const text = await readText(join(root, baselinePath(dir)));
  return text === undefined ? undefined : parseBaseline(text, baselinePath(dir));
}

export const writeBaseline = (root: string, dir: string, baseline: Baseline): Promise<void> =>
  writeFileAtomic(join(root, baselinePath(dir)), formatBaseline(baseline));
