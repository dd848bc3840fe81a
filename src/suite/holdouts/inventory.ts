import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Case } from '../../core/case.ts';
import { type Problem, UsageError } from '../../core/errors.ts';
import type { Suite } from '../../core/suite.ts';
import type { Document } from '../../documents/document.ts';
import { digest } from '../../system/files/digest.ts';
import { resolveInProject } from '../../system/files/paths.ts';
import { isFolder, listFilesUnder } from '../../system/files/read.ts';
import { count } from '../../text/figures.ts';
import { readCases } from '../cases/cases.ts';
import { readCaseFolder } from '../cases/files.ts';

export const holdoutFolder = (dir: string): string => posix.join(dir, 'holdouts');

/** A name that reveals nothing about a hold-out, and changes when the hold-out does. */
const opaqueName = (hash: string): string => `holdout-${hash.slice(0, 12)}`;

/** Line ends do not count, since git may convert them. */
export const sealedName = (ciphertext: Buffer): string => opaqueName(digest(ciphertext.toString().replace(/\s/g, '')));

/** Problems whose text, values and even file names could reveal a hold-out. Only their number is shown. */
export class WithheldProblems extends UsageError {
  readonly withheld: Problem[];

  constructor(withheld: Problem[]) {
    super({
      message: `The hold-outs have ${count(withheld.length, 'problem')}, whose details are withheld.`,
      fix: 'On your own machine, add --reveal to `passbar holdout list` or `passbar holdout seal` to read them.',
    });
    this.withheld = withheld;
  }
}

/** Returns the case of each document, in order. If any has a problem, it throws and reveals no details. */
export async function readInSecret(suite: Suite, documents: Document[], problems: Problem[]): Promise<Case[]> {
  const read = await readCases(documents, suite);
  if (problems.length + read.problems.length === 0) return read.cases;
  throw new WithheldProblems([...problems, ...read.problems]);
}

/** By opaque name, which comes from the ciphertext. */
export function listSealedFiles({ root, dir }: Suite): Map<string, string> {
  const folder = holdoutFolder(dir);
  const files = isFolder(resolveInProject(root, folder)) ? listFilesUnder(root, folder) : [];
  return new Map(
    files.filter((file) => /\.age$/i.test(file)).map((file) => [sealedName(readFileSync(join(root, file))), file]),
  );
}

/** By opaque name, which comes from the fingerprint. A file in a format that is not read is a problem, not a skip. */
export async function readPlainHoldouts(suite: Suite): Promise<Map<string, Case>> {
  const { documents, problems, warnings } = await readCaseFolder(suite.root, holdoutFolder(suite.dir), suite.config);
  const cases = await readInSecret(suite, documents, [...problems, ...warnings]);
  const named = new Map(cases.map((testCase) => [opaqueName(testCase.fingerprint), testCase]));
  const duplicates = cases.filter((testCase) => named.get(opaqueName(testCase.fingerprint)) !== testCase);
  if (duplicates.length === 0) return named;
  const message = 'Another hold-out asks and checks exactly the same.';
  throw new WithheldProblems(duplicates.map(({ source }) => ({ ...source, message, fix: 'Remove one of the two.' })));
}
