import { join, posix } from 'node:path';
import type { Calibration } from '../core/calibration.ts';
import type { Suite } from '../core/suite.ts';
import { readText } from '../system/files/read.ts';
import { writeFileAtomic } from '../system/files/write.ts';
import { defineFormat, parseStored } from './format.ts';

const calibrationFormat = defineFormat('calibration', {
  name: 'calibration',
  version: 1,
  fix: 'Restore the file, or delete it and run `passbar calibrate` to write it again.',
});

type SuiteFolder = Pick<Suite, 'root' | 'dir'>;

export const calibrationPath = (dir: string): string => posix.join(dir, 'calibration.json');

export async function readCalibration({ root, dir }: SuiteFolder): Promise<Calibration | undefined> {
  const file = calibrationPath(dir);
  const text = await readText(join(root, file));
  return text === undefined ? undefined : parseStored(calibrationFormat, text, file);
}

export const writeCalibration = ({ root, dir }: SuiteFolder, calibration: Calibration): Promise<void> =>
  writeFileAtomic(join(root, calibrationPath(dir)), `${JSON.stringify(calibration, null, 2)}\n`);
