import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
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

/** The least that makes a repository (gitrepository-layout). `git init` would cost each attempt a process. */
async function createRepository(gitDir: string, files: Record<string, string>): Promise<void> {
  await Promise.all(['objects', 'refs', 'info'].map((folder) => mkdir(join(gitDir, folder), { recursive: true })));
  const all = Object.entries({ HEAD: 'ref: refs/heads/main\n', ...files });
  await Promise.all(all.map(([file, text]) => writeFile(join(gitDir, file), text)));
}

/** Files are stored in one pack, which is quicker to write and to remove than an object for each. */
const inOnePack = ['-c', 'core.bigFileThreshold=0', '-c', 'core.fsync=none'];

/** Gives the agent a repository of its own to work in, with everything committed. */
export async function commitAll(workspace: string): Promise<void> {
  await createRepository(join(workspace, '.git'), { config: '[user]\n\tname = agent\n\temail = agent@example.com\n' });
  await git(workspace, [...inOnePack, 'add', '--all']);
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
  await createRepository(store, { 'info/attributes': plainAttributes });
  const inStore = (index: string, args: string[], input?: string) =>
    git(workspace, args, { GIT_DIR: store, GIT_WORK_TREE: workspace, GIT_INDEX_FILE: join(store, index) }, input);
  const stage = async (index: string) => {
    // A fresh index, so that a file whose size and time were put back is still read.
    await rm(join(store, index), { force: true });
    const files = await listFiles(workspace);
    if (files.length === 0) return Buffer.alloc(0);
    await inStore(index, [...inOnePack, 'update-index', '--add', '-z', '--stdin'], files.join('\0'));
    return readFile(join(store, index));
  };

  const before = await stage('start');
  return async () => {
    // An index holds each file's hash, so most attempts need no diff to show that nothing changed.
    if (before.equals(await stage('end'))) return { patch: '', files: [] };
    const start = (await inStore('start', ['write-tree'])).trim();
    const diff = ['diff-index', '--cached', '-M', '-z', '--raw', '--numstat', '--patch', start];
    return parseDiff(await inStore('end', ['-c', 'core.quotePath=false', ...diff]));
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
