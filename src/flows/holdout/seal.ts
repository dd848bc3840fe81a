import { readFileSync } from 'node:fs';
import { mkdir, rename, rm, rmdir } from 'node:fs/promises';
import { basename, dirname, join, posix, relative, resolve } from 'node:path';
import { listNamedFiles } from '../../agents/registry.ts';
import type { Case } from '../../core/case.ts';
import { type Problem, UsageError } from '../../core/errors.ts';
import type { Session } from '../../core/session.ts';
import { listDefinitions, type Suite } from '../../core/suite.ts';
import { collectProblems, type Document } from '../../documents/document.ts';
import { createOpener, createSealer } from '../../store/sealed.ts';
import type { SealedCase } from '../../store/stored-types.ts';
import { parseCases, splitByAgent } from '../../suite/cases/files.ts';
import { formatYaml } from '../../suite/cases/format.ts';
import {
  holdoutFolder,
  listSealedFiles,
  readInSecret,
  readPlainHoldouts,
  sealedName,
} from '../../suite/holdouts/inventory.ts';
import { openHoldouts, pack, toBytes, unpackInSecret, writePackedFiles } from '../../suite/holdouts/open.ts';
import { loadSuite } from '../../suite/load.ts';
import { findFreePath, isTaken, normalizePath, resolveInProject } from '../../system/files/paths.ts';
import { readUserFile } from '../../system/files/read.ts';
import { writeFileAtomic } from '../../system/files/write.ts';
import { git } from '../../system/git/git.ts';
import { createTemporaryFolder } from '../../system/reaper/reaper.ts';
import { decodeReadings } from '../../text/values.ts';

export interface SealResult {
  /** The new files. */
  files: string[];
  /** How many files that the cases read were deleted, and how many are still in the project. */
  removed: number;
  kept: number;
  /** Git's history still contains a plain case. */
  committed: boolean;
}

/** Seals every case in the files, or with none named every plain hold-out. Nothing is deleted until all are written. */
export async function seal({ root, evals }: Session, named: string[]): Promise<SealResult> {
  const suite = await loadSuite(root, evals);
  const encrypt = await createSealer(root, suite.dir);
  const plain = [...(await readPlainHoldouts(suite)).values()];
  const sources = new Set(
    named.length > 0
      ? named.map((file) => normalizePath(relative(root, resolve(root, file))))
      : plain.map(({ source }) => source.file),
  );
  const { cases, parcels } = await packAll(suite, [...sources]);

  const files: string[] = [];
  for (const parcel of parcels) {
    const text = await encrypt(parcel);
    const file = posix.join(holdoutFolder(suite.dir), `${sealedName(Buffer.from(text))}.age`);
    await writeFileAtomic(join(root, file), text);
    files.push(file);
  }

  const read = new Set(cases.flatMap((testCase) => testCase.files));
  const others = [...suite.cases, ...plain].filter(({ source }) => !sources.has(source.file));
  const removable = [...new Set(parcels.flatMap((parcel) => Object.keys(parcel.files)))].filter(
    isRemovable(suite, others),
  );
  const committed = await git(root, ['log', '-1', '--format=%H', '--', ...sources]).then(Boolean, () => false);
  for (const file of [...sources, ...removable]) await removeWithEmptyFolders(suite, file);
  return { files, removed: removable.length, kept: read.size - removable.length, committed };
}

/** Each parcel is opened again and compared, since its plain case is about to be deleted. */
async function packAll(suite: Suite, sources: string[]): Promise<{ cases: Case[]; parcels: SealedCase[] }> {
  const problems: Problem[] = [];
  const documents: Document[] = [];
  for (const file of sources) {
    const text = await collectProblems(problems, () => readUserFile(resolve(suite.root, file), file));
    documents.push(...(await parseCases(file, text ?? '', problems, suite.config)).flatMap(splitByAgent));
  }
  const cases = await readInSecret(suite, documents, problems);
  if (cases.length === 0) {
    const fix = `Write one in ${holdoutFolder(suite.dir)}/, or name a case file.`;
    throw new UsageError({ message: 'There is no case to seal.', fix });
  }

  const folder = createTemporaryFolder();
  try {
    const parcels: SealedCase[] = [];
    for (const [index, testCase] of cases.entries()) {
      const parcel = JSON.parse(JSON.stringify(await pack(suite, documents[index] as Document, testCase)));
      const again = await unpackInSecret(suite, parcel, join(folder.path, String(index)), testCase.source.file);
      if (again.fingerprint !== testCase.fingerprint) {
        const fix = 'Give its paths from the project root, and its values in a form that JSON can store.';
        throw new UsageError({ message: `Case ${index + 1} would not be the same once sealed.`, fix });
      }
      parcels.push(parcel);
    }
    return { cases, parcels };
  } finally {
    await folder.remove();
  }
}

/** A case may read any file of the project, its source code too. Only the suite's own folders are cleared. */
function isRemovable({ dir, config }: Suite, others: Case[]): (file: string) => boolean {
  const used = new Set([...others.flatMap(({ files }) => files), ...listDefinitions(config).flatMap(listNamedFiles)]);
  const folders = ['fixtures/', 'rubrics/', 'holdouts/'].map((folder) => posix.join(dir, folder));
  return (file) => !used.has(file) && folders.some((folder) => file.startsWith(folder));
}

/** An empty folder's name could still reveal the case. */
async function removeWithEmptyFolders({ root, dir }: Suite, file: string): Promise<void> {
  await rm(resolve(root, file), { force: true });
  const isDeep = (folder: string) => /^[^./][^/]*\/./.test(posix.relative(dir, folder));
  for (let folder = posix.dirname(file); isDeep(folder); folder = posix.dirname(folder)) {
    await rmdir(join(root, folder)).catch(() => {});
  }
}

/** Moves a hold-out into the tuned cases, and returns its new file. `which` is its opaque name, its file or its id. */
export async function promote({ root, evals, env }: Session, which: string): Promise<{ id: string; file: string }> {
  const suite = await loadSuite(root, evals);
  const sealed = listSealedFiles(suite);
  const plain = await readPlainHoldouts(suite);
  const { cases, errors, close } = await openHoldouts(suite, env.PASSBAR_HOLDOUT_KEY);
  await close();

  const findFile = (name: string) => sealed.get(name) ?? plain.get(name)?.source.file ?? '';
  const chosen = cases.find(({ id, holdout }) => [id, holdout?.id, findFile(id)].includes(normalizePath(which)));
  if (!chosen?.holdout) {
    throw errors[0] ?? new UsageError({ message: 'No hold-out has that name.', fix: 'See `passbar holdout list`.' });
  }
  const { id } = chosen.holdout;
  if (suite.cases.some((tuned) => tuned.id === id)) {
    throw new UsageError({ message: 'A tuned case has the same id.', fix: 'Give the tuned case another id.' });
  }

  const from = findFile(chosen.id);
  if (plain.has(chosen.id)) return { id, file: await movePlain(suite, from, [...plain.values()]) };
  const parcel = await createOpener(env.PASSBAR_HOLDOUT_KEY)(join(root, from));
  const file = findFreePath(
    root,
    posix.join(suite.dir, 'cases', `${id.replace(/[^\p{L}\p{N}_-]+/gu, '-').slice(0, 80)}.yaml`),
  );
  await writePackedFiles(root, parcel, filesToWrite(root, parcel));
  await writeFileAtomic(join(root, file), formatYaml(decodeReadings(parcel.case)));
  await rm(join(root, from));
  return { id, file };
}

async function movePlain(suite: Suite, from: string, plain: Case[]): Promise<string> {
  if (plain.filter(({ source }) => source.file === from).length > 1) {
    const fix = `Cut the case from its file and paste it under ${suite.dir}/cases/, or seal the file first.`;
    throw new UsageError({ message: 'This plain hold-out shares its file with others.', fix });
  }
  const file = findFreePath(suite.root, posix.join(suite.dir, 'cases', basename(from)));
  await mkdir(dirname(join(suite.root, file)), { recursive: true });
  await rename(join(suite.root, from), join(suite.root, file));
  return file;
}

/** Nothing in the project is overwritten. If a rubric has changed since the case was sealed, the newer one stays. */
function filesToWrite(root: string, parcel: SealedCase): SealedCase['files'] {
  const lines = (bytes: Buffer) => bytes.toString('latin1').replaceAll('\r\n', '\n');
  const absent = Object.entries(parcel.files).filter(([file, packed]) => {
    const path = resolveInProject(root, file);
    if (!isTaken(root, file)) return true;
    if ('link' in packed || file === normalizePath(String(parcel.case.rubric))) return false;
    if (lines(readFileSync(path)) === lines(toBytes(packed))) return false;
    throw new UsageError({
      file,
      message: 'The hold-out has another file of this name.',
      fix: 'Rename this one first.',
    });
  });
  return Object.fromEntries(absent);
}
