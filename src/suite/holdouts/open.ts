import { join } from 'node:path';
import type { Case } from '../../core/case.ts';
import { errorMessage, UsageError } from '../../core/errors.ts';
import type { Reason } from '../../core/reason.ts';
import type { Suite } from '../../core/suite.ts';
import type { SealedCase } from '../../store/stored-types.ts';
import { createTemporaryFolder } from '../../system/reaper/reaper.ts';
import { count } from '../../text/figures.ts';
import { holdoutFolder, listSealedFiles, readPlainHoldouts, WithheldProblems } from './inventory.ts';
import { unpack } from './parcel.ts';

export const holdoutCategory = 'hold-outs';

export interface OpenHoldouts {
  cases: Case[];
  /** Why some sealed ones are not among `cases`. */
  problem?: Reason;
  /** The errors behind `problem`. */
  errors: UsageError[];
  /** Removes the unsealed fixtures. */
  close(): Promise<void>;
}

/** The opaque names of all hold-outs, sealed and plain. Needs no key. */
export const listHoldoutNames = async (suite: Suite): Promise<string[]> =>
  [...listSealedFiles(suite).keys(), ...(await readPlainHoldouts(suite)).keys()].sort();

/** Removes from a case everything that a report could quote. */
const anonymize = ({ dir }: Suite, name: string, testCase: Case): Case => ({
  ...testCase,
  id: name,
  holdout: { id: testCase.id },
  category: holdoutCategory,
  smoke: false,
  source: { file: holdoutFolder(dir), line: 1 },
});

/** Like `unpack`, but whatever goes wrong, the error reveals nothing about the case. */
export async function unpackInSecret(suite: Suite, parcel: SealedCase, folder: string, file: string): Promise<Case> {
  try {
    return await unpack(suite, parcel, folder, file);
  } catch (error) {
    const problems =
      error instanceof UsageError ? error.problems : [{ message: errorMessage(error), fix: 'Seal it again.' }];
    throw new WithheldProblems(problems.map((problem) => ({ ...problem, file, line: undefined })));
  }
}

/** A sealed file that does not open is a `problem` and stops nothing else. A bad plain file throws, as any case file does. */
export async function openHoldouts(suite: Suite, key: string | undefined): Promise<OpenHoldouts> {
  const cases = [...(await readPlainHoldouts(suite))].map(([name, testCase]) => anonymize(suite, name, testCase));
  const sealed = listSealedFiles(suite);
  if (sealed.size === 0) return { cases, errors: [], close: async () => {} };

  const { createOpener } = await import('../../store/sealed.ts');
  const folder = await createTemporaryFolder();
  const errors: UsageError[] = [];
  for (const [name, file] of sealed) {
    try {
      const parcel = await createOpener(key)(join(suite.root, file));
      const testCase = await unpackInSecret(suite, parcel, join(folder.path, name), name);
      cases.push({ ...anonymize(suite, name, testCase), files: [] });
    } catch (error) {
      const unreadable = { message: 'A sealed file cannot be read.', fix: 'Check its permissions.' };
      errors.push(error instanceof UsageError ? error : new UsageError(unreadable));
    }
  }
  return { cases, errors, problem: describeUnopened(errors, sealed.size), close: folder.remove };
}

function describeUnopened(errors: UsageError[], sealed: number): Reason | undefined {
  if (errors.length === 0) return undefined;
  const causes = new Set(errors.map(({ message }) => message.replace(/\.?\n\s*/g, '. ').replaceAll('fix:', 'Fix:')));
  const message = `${errors.length} of ${count(sealed, 'sealed hold-out')} could not be opened. ${[...causes].join(' ')}`;
  return { code: 'holdouts_unopened', subject: holdoutCategory, message };
}
