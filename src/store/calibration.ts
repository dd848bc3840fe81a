import { join, posix } from 'node:path';
import type { Calibration } from '../core/calibration.ts';
import { UsageError } from '../core/errors.ts';
import type { Suite } from '../core/suite.ts';
import { readText } from '../system/files/read.ts';
import { writeFileAtomic } from '../system/files/write.ts';
import { isMapping } from '../text/values.ts';
import { parseStored } from './format.ts';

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
  writeFileAtomic(join(root, calibrationPath(dir)), `${JSON.stringify(calibration, null, 2)}\n`);
