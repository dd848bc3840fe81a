import { lstatSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, posix, relative } from 'node:path';
import { UsageError } from '../../core/errors.ts';
import type { Suite } from '../../core/suite.ts';
import { nameRule } from '../../report/mutation.ts';
import { formatYaml, orderCaseKeys } from '../../suite/cases/format.ts';
import { normalizePath, resolveInProject } from '../../system/files/paths.ts';
import { outOf } from '../../text/figures.ts';
import { findFreeName } from '../../text/names.ts';
import { oneLine } from '../../text/plain-text.ts';
import { shorten } from '../../text/wording.ts';
import type { Target } from './drafting.ts';

const isTaken = (root: string, file: string) =>
  lstatSync(resolveInProject(root, file), { throwIfNoEntry: false }) !== undefined;

/** Returns the path with a number added, if a file has it. */
export function findFreePath(root: string, file: string): string {
  const ending = posix.extname(file);
  return findFreeName(file.slice(0, -ending.length), (stem) => isTaken(root, stem + ending)) + ending;
}

/** By default the file lies beside the folder of cases, so that no unread case becomes part of the gate. */
export function chooseReviewFile({ root, dir }: Suite, wanted: string | undefined): string {
  if (wanted === undefined) return posix.join(dir, 'suggested.yaml');
  const file = normalizePath(relative(root, resolveInProject(root, wanted)));
  if (!/\.ya?ml$/.test(file))
    throw new UsageError({ file, message: 'The cases are written as YAML.', fix: 'Name a .yaml file.' });
  if (isTaken(root, file)) throw new UsageError({ file, message: 'This file exists.', fix: 'Name a new one.' });
  return file;
}

function formatProvedCase({ rule, kept, proved }: Target, scripted: boolean): string[] {
  if (!kept || !proved) return [];
  const origin =
    `model-written by ${scripted ? 'a script in place of a model' : (kept.model ?? 'the judge')}, ` +
    `to guard ${rule.file}:${rule.line} ("${shorten(nameRule(rule), 200)}"). ` +
    `Passed ${outOf(proved.withRule)} with the rule and ${outOf(proved.withoutRule)} without it${scripted ? ' (scripted)' : ''}.`;
  const notes = kept.notes.map((note) => `# warning: ${oneLine(note)}\n`);
  return [notes.join('') + formatYaml([orderCaseKeys({ ...kept.keys, origin })])];
}

export const formatReviewFile = (targets: Target[], scripted: boolean): string =>
  [
    '# `passbar suggest` wrote these cases. The proofs show that each depends on its rule, not that it asks for the right thing.\n',
    ...targets.flatMap((target) => formatProvedCase(target, scripted)),
  ].join('\n');

/** Returns the path that was written. A file may have appeared at the chosen one during the run, and it stays. */
export async function writeReviewFile(root: string, chosen: string, text: string): Promise<string> {
  const file = findFreePath(root, chosen);
  const path = resolveInProject(root, file);
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, text, { flag: 'wx' });
  return file;
}
