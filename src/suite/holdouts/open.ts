import { isUtf8 } from 'node:buffer';
import { cp, lstat, mkdir, readFile, readlink, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Case } from '../../core/case.ts';
import { errorMessage, UsageError } from '../../core/errors.ts';
import type { Reason } from '../../core/reason.ts';
import type { Suite } from '../../core/suite.ts';
import type { Document, Key } from '../../documents/document.ts';
import { getPart } from '../../documents/document.ts';
import { validProperties } from '../../documents/schema/validate.ts';
import { indexProjectFiles } from '../../project/files.ts';
import type { PackedFile, SealedCase } from '../../store/stored-types.ts';
import { resolveInProject } from '../../system/files/paths.ts';
import { requirePath } from '../../system/files/read.ts';
import { createTemporaryFolder } from '../../system/reaper/reaper.ts';
import { count } from '../../text/figures.ts';
import { decodeReadings, encodeReadings } from '../../text/values.ts';
import { readCases } from '../cases/cases.ts';
import type { WrittenVerifier } from '../cases/fixtures.ts';
import { expandVerifier, readVerifierCode, readVerifierData } from '../cases/fixtures.ts';
import { caseSchema, checkItemSchema } from '../cases/schema.ts';
import { holdoutFolder, listSealedFiles, readPlainHoldouts, WithheldProblems } from './inventory.ts';

async function packFile(path: string): Promise<SealedCase['files'][string]> {
  const stats = await lstat(path);
  const bytes = await readFile(path);
  const content = isUtf8(bytes) ? { text: bytes.toString() } : { base64: bytes.toString('base64') };
  return stats.mode & 0o100 ? { ...content, executable: true } : content;
}

export const toBytes = (file: PackedFile): Buffer =>
  'text' in file ? Buffer.from(file.text) : Buffer.from(file.base64, 'base64');

/** A verifier and its data stay in the project, where it looks for its files and reviewers can read what will run. */
function listVerifierFiles({ project }: Suite, verify: WrittenVerifier | undefined): string[] {
  if (!verify) return [];
  const { module, files = [] } = expandVerifier(verify);
  const read = [readVerifierCode(project, module), ...files.map((item) => readVerifierData(project, item))];
  return [...new Set(read.flatMap((each) => each.files))];
}

export async function pack(suite: Suite, document: Document, testCase: Case): Promise<SealedCase> {
  // Read through the schema, so that `007` and `1280.00` stay as they were typed.
  const raw = validProperties(caseSchema, document, []);
  const readChecks = (checks: unknown[], ...path: Key[]) =>
    checks.map((_, index) => validProperties(checkItemSchema, getPart(document, ...path, index), []));
  raw.checks &&= readChecks(raw.checks, 'checks');
  raw.prompt_checks &&= readChecks(raw.prompt_checks, 'prompt_checks');
  for (const [index, turn] of raw.turns?.entries() ?? []) {
    if (typeof turn !== 'string') turn.checks &&= readChecks(turn.checks, 'turns', index, 'checks');
  }
  const staying = listVerifierFiles(suite, raw.verify);
  const files: [string, SealedCase['files'][string]][] = [];
  for (const file of testCase.files.filter((each) => !staying.includes(each))) {
    const path = join(suite.root, file);
    const isLink =
      testCase.workspace && path.startsWith(join(testCase.workspace, '/')) && (await lstat(path)).isSymbolicLink();
    files.push([file, isLink ? { link: await readlink(path) } : await packFile(path)]);
  }
  return { format: 1, case: encodeReadings(raw), files: Object.fromEntries(files) };
}

/** Anyone can seal a case, so every path must stay inside `root`, even when it goes through one of the case's links. */
export async function writePackedFiles(
  root: string,
  { case: { workspace } }: SealedCase,
  files: SealedCase['files'],
): Promise<void> {
  if (workspace) await mkdir(resolveInProject(root, workspace), { recursive: true });
  for (const [name, file] of Object.entries(files)) {
    const path = resolveInProject(root, name);
    await mkdir(dirname(path), { recursive: true });
    if ('link' in file) await symlink(file.link, path);
    else await writeFile(path, toBytes(file), { flag: 'wx', mode: file.executable ? 0o755 : 0o644 });
  }
}

/** Writes a sealed case's files into an empty folder, and reads the case from there. */
async function unpack(suite: Suite, parcel: SealedCase, folder: string, file: string): Promise<Case> {
  await mkdir(folder, { recursive: true });
  await writePackedFiles(folder, parcel, parcel.files);
  for (const each of listVerifierFiles(suite, parcel.case.verify)) {
    await cp(requirePath(suite.root, each, 'file'), resolveInProject(folder, each), { dereference: true });
  }
  const document = { file, name: '', value: decodeReadings(parcel.case), locate: () => ({ line: 1 }) };
  const { cases, problems } = await readCases([document], {
    config: suite.config,
    project: await indexProjectFiles(folder, suite.dir),
  });
  if (cases[0]) return cases[0];
  throw new UsageError(problems);
}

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
  const folder = createTemporaryFolder();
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
