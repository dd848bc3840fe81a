import { isUtf8 } from 'node:buffer';
import { cp, lstat, mkdir, readFile, readlink, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Case } from '../../core/case.ts';
import { UsageError } from '../../core/errors.ts';
import type { Suite } from '../../core/suite.ts';
import { type Document, getPart, type Key } from '../../documents/document.ts';
import { validProperties } from '../../documents/schema/validate.ts';
import { indexProjectFiles } from '../../project/files.ts';
import type { PackedFile, SealedCase } from '../../store/stored-types.ts';
import { resolveInProject } from '../../system/files/paths.ts';
import { requirePath } from '../../system/files/read.ts';
import { decodeReadings, encodeReadings } from '../../text/ambiguous.ts';
import { readCases } from '../cases/cases.ts';
import type { WrittenVerifier } from '../cases/fixtures.ts';
import { expandVerifier, readVerifierCode, readVerifierData } from '../cases/fixtures.ts';
import { caseSchema, checkItemSchema } from '../cases/schema.ts';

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
export async function unpack(suite: Suite, parcel: SealedCase, folder: string, file: string): Promise<Case> {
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
