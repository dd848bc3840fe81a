import { execFile } from 'node:child_process';
import { posix, resolve } from 'node:path';

export interface GitOptions {
  /** Added to the environment. */
  env?: Record<string, string>;
  input?: string;
  signal?: AbortSignal;
  /** Milliseconds. */
  timeout?: number;
}

/** Runs git and returns its output, untrimmed. If git fails, the error has its message. */
export function git(cwd: string, args: string[], { env, input, ...limits }: GitOptions = {}): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = { cwd, ...limits, env: { ...process.env, GIT_TERMINAL_PROMPT: '0', ...env }, maxBuffer: Infinity };
    const child = execFile('git', args, options, (error, stdout, stderr) => {
      if (error) reject(new Error(`git ${args[0]} failed: ${stderr.trim() || error.message}`));
      else resolve(stdout);
    });
    // Git may exit without reading; its exit code then reports the error.
    child.stdin?.on('error', () => {}).end(input);
  });
}

/** Returns the paths that a command prints when it is given `-z`. */
export const gitPaths = async (cwd: string, args: string[], options?: GitOptions): Promise<string[]> =>
  (await git(cwd, args, options)).split('\0').filter(Boolean);

/** Returns the path from the top of the repository to the project root. It is empty, or ends in a slash. */
export const readProjectPrefix = async (root: string): Promise<string> =>
  (await git(root, ['rev-parse', '--show-prefix'])).replace(/\n$/, '');

/** Turns a path from the top of the repository into one from the project root. It may start with `../`. */
export const fromGitPath = (prefix: string, path: string): string =>
  path.startsWith(prefix) ? path.slice(prefix.length) : posix.relative(`/${prefix}`, `/${path}`) || '.';

/** Lists the files that git tracks in the whole repository. */
export const listTrackedFiles = (root: string): Promise<string[]> => gitPaths(root, ['ls-files', '-z', '--', ':/']);

/** Passes settings to git as environment variables, since other processes can read its arguments and config files. */
export function gitConfig(settings: [key: string, value: string][]): Record<string, string> {
  const first = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  const variables = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${first + index}`, key],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ]);
  return { ...Object.fromEntries(variables), GIT_CONFIG_COUNT: String(first + settings.length) };
}

/** Returns the top of the repository that contains a project. Outside git, this is the project root. */
export const findRepositoryRoot = async (root: string): Promise<string> =>
  resolve(root, (await git(root, ['rev-parse', '--show-cdup']).catch(() => '')).trim());
