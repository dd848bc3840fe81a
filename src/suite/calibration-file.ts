import { join, posix } from 'node:path';
import type { Pair } from '../grading/calibration/agreement.ts';
import { isMapping } from './document.ts';
import { UsageError } from './problems.ts';
import { parseStored, readText, writeWhole } from './stored.ts';
import type { Suite } from './suite.ts';

/** `calibration.json`. Trust is worked out anew from `verdicts` under today's rules; the figures are for readers. */
export interface Calibration {
  format: 1;
  recorded: string;
  scripted: boolean;
  /** `models` are those that really answered. */
  judge: { name: string; fingerprint: string; models: string[] };
  /** By file: the rubrics that the labelled items were judged with. */
  rubrics: Record<string, { version: string; fingerprint: string }>;
  /** By case: a digest of the questions that its items were judged on, `must_mention` and `unacceptable` included. */
  questions?: Record<string, string>;
  trusted: boolean;
  agreement: number | null;
  kappa: number | null;
  false_pass: number;
  false_fail: number;
  verdicts: Pair[];
}

type Place = Pick<Suite, 'root' | 'dir'>;

export const calibrationPath = (dir: string): string => posix.join(dir, 'calibration.json');

const isPair = (value: unknown) =>
  isMapping(value) && [value.human, value.judge].every((label) => label === 'pass' || label === 'fail');

export async function readCalibration({ root, dir }: Place): Promise<Calibration | undefined> {
  const file = calibrationPath(dir);
  const text = await readText(join(root, file));
  if (text === undefined) return undefined;
  const calibration = parseStored<Calibration>(text, file);
  const { judge, rubrics, verdicts } = calibration;
  if (isMapping(judge) && isMapping(rubrics) && Array.isArray(verdicts) && verdicts.every(isPair)) return calibration;
  throw new UsageError({
    file,
    message: 'is not a whole calibration',
    fix: 'run `passbar calibrate` to write it again',
  });
}

export const writeCalibration = ({ root, dir }: Place, calibration: Calibration): Promise<void> =>
  writeWhole(join(root, calibrationPath(dir)), `${JSON.stringify(calibration, null, 2)}\n`);
