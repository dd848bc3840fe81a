import { join, posix } from 'node:path';
import Type from 'typebox';
import type { Calibration } from '../core/calibration.ts';
import type { Suite } from '../core/suite.ts';
import { readText } from '../system/files/read.ts';
import { writeFileAtomic } from '../system/files/write.ts';
import { boolean, label, mapOf, nullable, number, string, strings, wholeNumber } from './fields.ts';
import { defineFormat, parseStored, type StoredFormat } from './format.ts';

const calibrationFormat: StoredFormat<Calibration> = defineFormat({
  name: 'calibration',
  version: 1,
  fix: 'Restore the file, or delete it and run `passbar calibrate` to write it again.',
  schema: Type.Object({
    format: Type.Literal(1),
    recorded: string,
    scripted: boolean,
    judge: Type.Object({ name: string, fingerprint: string, models: strings }),
    rubrics: mapOf(Type.Object({ version: string, fingerprint: string })),
    questions: Type.Optional(mapOf(string)),
    trusted: boolean,
    agreement: nullable(number),
    kappa: nullable(number),
    false_pass: wholeNumber,
    false_fail: wholeNumber,
    verdicts: Type.Array(
      Type.Object({ id: string, category: string, human: label, judge: label, note: Type.Optional(string) }),
    ),
  }),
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
