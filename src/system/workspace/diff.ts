import { lstatSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { ChangedFile, WorkspaceDiff } from '../../core/transcript.ts';
import { createTemporaryFolder } from '../reaper/reaper.ts';
import { createRepository, inOnePack, isolatedGit } from './git.ts';
import { listFiles } from './scan.ts';

/** Overrides any `.gitattributes` in the workspace, with which an agent could make a text file look binary. */
const plainAttributes = '* -text -ident !diff !eol !filter !working-tree-encoding\n';

function isSameFile(one: string, other: string): boolean {
  const [before, after] = [lstatSync(one), lstatSync(other)];
  if (before.mode !== after.mode || before.size !== after.size) return false;
  if (before.isSymbolicLink()) return readlinkSync(one) === readlinkSync(other);
  return readFileSync(one).equals(readFileSync(other));
}

/**
 * Compares the files of two folders. Without `start`, the first folder is empty. The agent can edit a workspace's own
 * `.git`, so that is never read.
 */
export async function diffFolders(
  start: string | undefined,
  end: string,
  isUntouched: (file: string) => boolean,
): Promise<WorkspaceDiff> {
  const [earlier, later] = [new Set(start ? listFiles(start) : []), listFiles(end)];
  const same = new Set(
    later.filter(
      (file) => earlier.has(file) && (isUntouched(file) || isSameFile(join(start ?? '', file), join(end, file))),
    ),
  );
  const [before = [], after = []] = [[...earlier], later].map((files) => files.filter((file) => !same.has(file)));
  if (before.length + after.length === 0) return { patch: '', files: [] };

  const store = createTemporaryFolder();
  const on = (side: 'start' | 'end', args: string[], input?: string) => {
    const folder = side === 'start' && start ? start : end;
    return isolatedGit(
      folder,
      args,
      { GIT_DIR: store.path, GIT_WORK_TREE: folder, GIT_INDEX_FILE: join(store.path, side) },
      input,
    );
  };
  const stage = [...inOnePack, 'update-index', '--add', '-z', '--stdin'];
  try {
    await createRepository(store.path, { 'info/attributes': plainAttributes });
    await on('start', stage, before.join('\0'));
    await on('end', stage, after.join('\0'));
    const tree = (await on('start', ['write-tree'])).trim();
    const diff = ['diff-index', '--cached', '-M', '-z', '--raw', '--numstat', '--patch', tree];
    return parseDiff(await on('end', ['-c', 'core.quotePath=false', ...diff]));
  } finally {
    await store.remove();
  }
}

const statuses: Record<string, ChangedFile['status']> = { A: 'added', D: 'deleted', R: 'renamed' };

/** The output contains every file's status, then their line counts in the same order, then the patch. */
function parseDiff(output: string): WorkspaceDiff {
  const fields = output.split('\0');
  let at = 0;
  const next = () => fields[at++] ?? '';
  const named: Pick<ChangedFile, 'status' | 'path' | 'from'>[] = [];
  while (fields[at]?.startsWith(':')) {
    const status = statuses[next().split(' ')[4]?.[0] ?? ''] ?? 'modified';
    named.push({ status, ...(status === 'renamed' && { from: next() }), path: next() });
  }
  const files = named.map((file) => {
    const [added, removed] = next().split('\t');
    if (file.from) at += 2;
    return { ...file, added: Number(added) || 0, removed: Number(removed) || 0, binary: added === '-' };
  });
  return { patch: fields.slice(at + 1).join('\0'), files };
}
