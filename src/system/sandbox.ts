import { existsSync, realpathSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { isAbsolute, resolve } from 'node:path';
import type { AgentContext } from '../core/agent.ts';
import { errorMessage, RunStopped } from '../core/errors.ts';
import { childEnvironment } from './environment.ts';
import { isWithin } from './files/paths.ts';
import { git } from './git/git.ts';
import { tryReading } from './imports/file-tree.ts';
import { describeExit, runProcess } from './process.ts';
import { listProgramPaths } from './programs.ts';

/** Wraps a command so that it runs in the sandbox, where it can write only to these folders. */
export type Sandbox = (
  command: string[],
  writable: [workspace: string, home?: string],
  readable?: string[],
) => string[];

/**
 * In the sandbox, every attempt also finds its own folders at these paths. A coding CLI puts them in its requests, so
 * random paths would keep attempts from sharing the prompt cache.
 */
export const sandboxPaths = { workspace: '/tmp/attempt/workspace', home: '/tmp/attempt/home' };

/** The agent that needs a sandbox, and its project. `given` are the values of its `env`. A path among them stays readable. */
type SandboxContext = Pick<AgentContext, 'name' | 'root' | 'project' | 'env'> & { given?: string[] };

const keepExisting = (paths: (string | undefined)[]): string[] => [
  ...new Set(paths.flatMap((path) => (path && isAbsolute(path) && existsSync(path) ? realpathSync(path) : []))),
];

/** Lists the folders in which the suite can be read: every working tree of its repository, and the repository itself. */
async function listCheckoutFolders(root: string): Promise<string[]> {
  const lines = async (...args: string[]) => (await git(root, args).catch(() => '')).split('\n').filter(Boolean);
  const [own, trees] = await Promise.all([
    lines('rev-parse', '--show-toplevel', '--git-common-dir', '--show-superproject-working-tree'),
    lines('worktree', 'list', '--porcelain'),
  ]);
  const others = trees.flatMap((line) => /^worktree (.+)/.exec(line)?.[1] ?? []);
  return [root, ...own, ...others].map((path) => resolve(root, path));
}

async function createBubblewrap(program: string, { root, project, env, given }: SandboxContext): Promise<Sandbox> {
  const checkouts = keepExisting([...(await listCheckoutFolders(project.root)), root]);
  // Temporary folders contain other attempts and unsealed hold-outs. The runner's contains its command files and git's token.
  const temporary = ['/tmp', tmpdir(), env.RUNNER_TEMP];
  // The runtime folder has the sockets of the user's key ring and SSH agent.
  const personal = [env.HOME, tryReading(() => userInfo().homedir), env.XDG_RUNTIME_DIR];
  const hidden = keepExisting([...checkouts, ...temporary, ...personal])
    .filter((folder) => folder !== '/')
    .sort();
  // Programs that are installed in a hidden folder must still start. A checkout's `lib` is its own source.
  const { folders, needed } = listProgramPaths(env, given);
  const outside = needed.filter((path) => !checkouts.some((folder) => isWithin(folder, path)));
  const installed = [...keepExisting([program]), ...folders, ...outside];
  const tools = [...new Set(installed.map((path) => path.replace(/(\/node_modules)\/.*/, '$1')))]
    .filter((path) => hidden.some((folder) => isWithin(folder, path)))
    // A link must not bring back what is hidden under another name.
    .filter((path) => !hidden.some((folder) => isWithin(path, folder) || isWithin(realpathSync(path), folder)))
    .filter(
      (path) => !isWithin(resolve(project.root, project.suiteDir), realpathSync(path)) || project.suiteDir === '.',
    )
    .filter((path, _, all) => !all.some((other) => other !== path && isWithin(other, path)));
  return (command, [workspace, home], readable = []) => [
    // Root would otherwise keep the right to unmount what hides the checkout.
    ...['bwrap', '--cap-drop', 'ALL', '--unshare-pid', '--unshare-ipc', '--die-with-parent'],
    ...['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'],
    ...hidden.flatMap((folder) => ['--tmpfs', folder]),
    ...[...tools, ...readable].flatMap((path) => ['--ro-bind', path, path]),
    ...['--bind', workspace, workspace, '--bind', workspace, sandboxPaths.workspace, '--chdir', sandboxPaths.workspace],
    ...(home ? ['--bind', home, home, '--bind', home, sandboxPaths.home] : []),
    '--',
    ...command,
  ];
}

/** Returns undefined when the sandbox is off, or is `auto` where bubblewrap does not work. */
export async function openSandbox(
  mode: 'auto' | 'required' | 'off',
  program: string,
  context: SandboxContext,
): Promise<Sandbox | undefined> {
  if (mode === 'off') return undefined;
  const sandbox = await createBubblewrap(program, context);
  // The trial writes nothing, so any folder can serve as its workspace.
  const trial = { command: sandbox(['/bin/sh', '-c', ':'], ['/usr']), cwd: '/', env: childEnvironment(context.env) };
  const failure = await runProcess(trial).then(
    (result) => result.code !== 0 && describeExit('bwrap', result),
    errorMessage,
  );
  if (!failure) return sandbox;
  if (mode === 'auto') return undefined;
  const fix = 'Install it (`sudo apt-get install bubblewrap`) and allow user namespaces, or set `sandbox: off`.';
  const problem = `${context.name} requires a sandbox, and bubblewrap does not work`;
  throw new RunStopped('no_sandbox', { problem, quote: failure, fix });
}
