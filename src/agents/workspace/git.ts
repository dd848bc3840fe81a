import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describeExit, runProcess } from '../process.ts';
import type { ChangedFile, WorkspaceDiff } from '../transcript.ts';

/** Outranks any `.gitattributes` in the workspace, with which an agent could pass a text file off as binary. */
const plainAttributes = '* -text -ident !diff !eol !filter !working-tree-encoding\n';

async function git(cwd: string, args: string[], variables: Record<string, string> = {}, input = ''): Promise<string> {
  // With no HOME, none of the user's settings, hooks or ignore rules apply.
  const env = { PATH: process.env.PATH ?? '', GIT_CONFIG_NOSYSTEM: '1', ...variables };
  const result = await runProcess({ command: ['git', ...args], cwd, env, input });
  if (result.code !== 0) throw new Error(describeExit('git', result));
  return result.stdout;
}

/** Gives the agent a repository of its own to work in, with everything committed. */
export async function commitAll(workspace: string): Promise<void> {
  await git(workspace, ['init', '--quiet', '--template=', '--initial-branch=main']);
  await writeFile(join(workspace, '.git/config'), '[user]\n\tname = agent\n\temail = agent@example.com\n', {
    flag: 'a',
  });
  await git(workspace, ['add', '--all']);
  await git(workspace, ['-c', 'maintenance.auto=false', 'commit', '--quiet', '--allow-empty', '--message=Start']);
}

/** Unlike `git add`, this passes over neither ignored files nor those of a nested repository. */
async function listFiles(root: string, folder = ''): Promise<string[]> {
  const entries = (await readdir(join(root, folder), { withFileTypes: true })).filter(({ name }) => name !== '.git');
  const found = entries.map((entry) => {
    if (entry.isDirectory()) return listFiles(root, `${folder}${entry.name}/`);
    return entry.isFile() || entry.isSymbolicLink() ? [folder + entry.name] : [];
  });
  return (await Promise.all(found)).flat();
}

/**
 * Records the workspace in `store`, an empty folder outside it, and returns a function that tells what has changed.
 * The workspace's own `.git` is the agent's to edit, so it is never read.
 */
export async function snapshot(workspace: string, store: string): Promise<() => Promise<WorkspaceDiff>> {
  await git(store, ['init', '--quiet', '--template=', '--bare']);
  await mkdir(join(store, 'info'));
  await writeFile(join(store, 'info/attributes'), plainAttributes);
  const inStore = (args: string[], input?: string) =>
    git(workspace, ['-c', 'core.quotePath=false', ...args], { GIT_DIR: store, GIT_WORK_TREE: workspace }, input);
  const stage = async () => {
    // A fresh index, so that a file whose size and time were put back is still read.
    await rm(join(store, 'index'), { force: true });
    await inStore(['update-index', '--add', '-z', '--stdin'], (await listFiles(workspace)).join('\0'));
  };

  await stage();
  const start = (await inStore(['write-tree'])).trim();
  return async () => {
    await stage();
    return parseDiff(await inStore(['diff-index', '--cached', '-M', '-z', '--raw', '--numstat', '--patch', start]));
  };
}

const statuses: Record<string, ChangedFile['status']> = { A: 'added', D: 'deleted', R: 'renamed' };

/** The output holds every file's status, then their line counts in the same order, then the patch. */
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
