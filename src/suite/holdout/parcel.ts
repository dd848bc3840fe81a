import { isUtf8 } from 'node:buffer';
import { cp, lstat, mkdir, readFile, readlink, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { readCases } from '../cases.ts';
import { type Document, partOf } from '../document.ts';
import { existing } from '../files.ts';
import { openFixtures } from '../fixtures.ts';
import { insideProject } from '../paths.ts';
import { UsageError } from '../problems.ts';
import { caseSchema, checkItemSchema, type RawCase } from '../schema/case.ts';
import { soundKeys } from '../schema/validate.ts';
import type { Case, Suite } from '../suite.ts';

type PackedFile = ({ text: string } | { base64: string }) & { executable?: true };

/** What a sealed file holds, as JSON: one case as it was written, and the files that it reads, by path. */
export interface Parcel {
  format: 1;
  case: RawCase;
  files: Record<string, PackedFile | { link: string }>;
}

async function packFile(path: string): Promise<Parcel['files'][string]> {
  const stats = await lstat(path);
  const bytes = await readFile(path);
  const content = isUtf8(bytes) ? { text: bytes.toString() } : { base64: bytes.toString('base64') };
  return stats.mode & 0o100 ? { ...content, executable: true } : content;
}

export const bytesOf = (file: PackedFile): Buffer =>
  'text' in file ? Buffer.from(file.text) : Buffer.from(file.base64, 'base64');

/** A verifier stays in the project, where its imports resolve and reviewers can read what will run. */
async function verifierFiles({ root, dir }: Suite, verify: string | undefined): Promise<string[]> {
  return verify ? (await openFixtures(root, dir).verifier(verify)).files : [];
}

export async function pack(suite: Suite, document: Document, testCase: Case): Promise<Parcel> {
  // Read through the schema, so that `007` and `1280.00` stay as they were typed.
  const raw = soundKeys(caseSchema, document, []);
  raw.checks &&= raw.checks.map((_, index) => soundKeys(checkItemSchema, partOf(document, 'checks', index), []));
  const staying = await verifierFiles(suite, testCase.verify);
  const files: [string, Parcel['files'][string]][] = [];
  for (const file of testCase.files.filter((each) => !staying.includes(each))) {
    const path = join(suite.root, file);
    const isLink =
      testCase.workspace && path.startsWith(join(testCase.workspace, '/')) && (await lstat(path)).isSymbolicLink();
    files.push([file, isLink ? { link: await readlink(path) } : await packFile(path)]);
  }
  return { format: 1, case: raw, files: Object.fromEntries(files) };
}

/** Anyone can seal a parcel, so each of its paths is held inside `root`, also through the links that it makes. */
export async function writeFiles(root: string, { case: { workspace } }: Parcel, files: Parcel['files']): Promise<void> {
  if (workspace) await mkdir(insideProject(root, workspace), { recursive: true });
  for (const [name, file] of Object.entries(files)) {
    const path = insideProject(root, name);
    await mkdir(dirname(path), { recursive: true });
    if ('link' in file) await symlink(file.link, path);
    else await writeFile(path, bytesOf(file), { flag: 'wx', mode: file.executable ? 0o755 : 0o644 });
  }
}

/** Lays a parcel out in an empty folder, and reads its case from there. */
export async function unpack(suite: Suite, parcel: Parcel, folder: string, file: string): Promise<Case> {
  await mkdir(folder, { recursive: true });
  await writeFiles(folder, parcel, parcel.files);
  for (const each of await verifierFiles(suite, parcel.case.verify)) {
    await cp(existing(suite.root, each, 'file'), insideProject(folder, each), { dereference: true });
  }
  const document = { file, name: '', value: parcel.case, locate: () => ({ line: 1 }) };
  const { cases, problems } = await readCases([document], { ...suite, root: folder });
  if (cases[0]) return cases[0];
  throw new UsageError(problems);
}
