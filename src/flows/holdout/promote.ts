import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { basename, dirname, join, posix } from 'node:path';
import type { Case } from '../../core/case.ts';
import { UsageError } from '../../core/errors.ts';
import type { Session } from '../../core/session.ts';
import type { Suite } from '../../core/suite.ts';
import { createOpener } from '../../store/sealed.ts';
import type { SealedCase } from '../../store/stored-types.ts';
import { formatYaml } from '../../suite/cases/format.ts';
import { listSealedFiles, readPlainHoldouts } from '../../suite/holdouts/inventory.ts';
import { openHoldouts } from '../../suite/holdouts/open.ts';
import { toBytes, writePackedFiles } from '../../suite/holdouts/parcel.ts';
import { loadSuite } from '../../suite/load.ts';
import { normalizePath, resolveInProject } from '../../system/files/paths.ts';
import { writeFileAtomic } from '../../system/files/write.ts';
import { decodeReadings } from '../../text/ambiguous.ts';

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
  const file = freeName(suite, `${id.replace(/[^\p{L}\p{N}_-]+/gu, '-').slice(0, 80)}.yaml`);
  await writePackedFiles(root, parcel, filesToWrite(root, parcel));
  await writeFileAtomic(join(root, file), formatYaml(decodeReadings(parcel.case)));
  await rm(join(root, from));
  return { id, file };
}

function freeName(suite: Suite, name: string): string {
  const file = posix.join(suite.dir, 'cases', name);
  return existsSync(join(suite.root, file)) ? freeName(suite, `promoted-${name}`) : file;
}

async function movePlain(suite: Suite, from: string, plain: Case[]): Promise<string> {
  if (plain.filter(({ source }) => source.file === from).length > 1) {
    const fix = `Cut the case from its file and paste it under ${suite.dir}/cases/, or seal the file first.`;
    throw new UsageError({ message: 'This plain hold-out shares its file with others.', fix });
  }
  const file = freeName(suite, basename(from));
  await mkdir(dirname(join(suite.root, file)), { recursive: true });
  await rename(join(suite.root, from), join(suite.root, file));
  return file;
}

/** Nothing in the project is overwritten. If a rubric has changed since the case was sealed, the newer one stays. */
function filesToWrite(root: string, parcel: SealedCase): SealedCase['files'] {
  const lines = (bytes: Buffer) => bytes.toString('latin1').replaceAll('\r\n', '\n');
  const absent = Object.entries(parcel.files).filter(([file, packed]) => {
    const path = resolveInProject(root, file);
    if (!lstatSync(path, { throwIfNoEntry: false })) return true;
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
