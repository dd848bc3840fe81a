import { access, constants, realpath, stat } from 'node:fs/promises';
import { delimiter, resolve } from 'node:path';
import type { AgentContext, Lane } from '../../core/agent.ts';
import { errorMessage, RunStopped } from '../../core/errors.ts';
import { childEnvironment, skipProxyForLoopback } from '../../system/environment.ts';
import type { ProcessRequest, ProcessResult } from '../../system/process.ts';
import { describeExit, runProcess } from '../../system/process.ts';
import { createTemporaryFolder } from '../../system/reaper/reaper.ts';
import { openSandbox, sandboxPaths } from '../../system/sandbox.ts';
import { parseOrUndefined } from '../../text/embedded-json.ts';
import type { CodingDefinition } from './definition.ts';

export interface CliProgram {
  program: string;
  npmPackage: string;
  /** Set for every call. They keep the CLI from updating itself or fetching anything. */
  variables: Record<string, string>;
  /** Names the folder into which it unpacks itself when it first starts. All attempts share one, and only read it. */
  unpackVariable?: string;
}

export type CallOptions = Partial<Pick<ProcessRequest, 'env' | 'input' | 'signal' | 'onLine'>>;

/** A workspace and a fresh home, in which the CLI can be called. */
export interface CliEnvironment {
  workspace: string;
  home: string;
  /** The paths at which the CLI sees these two folders. */
  inside: { workspace: string; home: string };
  call(args: string[], options?: CallOptions): Promise<ProcessResult>;
  /** Removes the home. */
  close(): Promise<void>;
}

export interface Launcher {
  program: string;
  version: string;
  sandbox: 'bubblewrap' | 'none';
  /** Without a workspace, the CLI runs in the home folder. Every call gets the lane's variables. */
  open(workspace?: string, lane?: Lane): Promise<CliEnvironment>;
  close(): Promise<void>;
}

/** The time limit for start-up calls. They belong to no attempt, so no attempt's time-out covers them. */
export const startUpSignal = (): AbortSignal => AbortSignal.timeout(120_000);

async function findOnPath(program: string, path = ''): Promise<string | undefined> {
  for (const folder of path.split(delimiter).filter(Boolean)) {
    const file = resolve(folder, program);
    const stats = await access(file, constants.X_OK).then(
      () => stat(file),
      () => undefined,
    );
    if (stats?.isFile()) return resolve(await realpath(folder), program);
  }
  return undefined;
}

/** npm 12 runs no install script unless it is allowed, and a coding CLI does not work without its script. */
export const formatInstallCommand = (npmPackage: string, version: string | undefined): string =>
  `npm install --global ${npmPackage}${version ? `@${version}` : ''} --allow-scripts=${npmPackage}`;

export async function openLauncher(
  { program, npmPackage, variables, unpackVariable }: CliProgram,
  definition: CodingDefinition,
  context: AgentContext,
): Promise<Launcher> {
  const pinned = definition.cli_version;
  const unusable = (why: string, quote?: string) => {
    const install = formatInstallCommand(npmPackage, pinned);
    return new RunStopped('missing_cli', {
      problem: `${context.name} needs ${program}${why}`,
      quote,
      fix: `Install it: \`${install}\``,
    });
  };
  const file = await findOnPath(program, context.env.PATH);
  if (!file) throw unusable(', which is not on the PATH');
  const inherited = childEnvironment(context.env, definition.env);
  const given = definition.env?.flatMap((name) => inherited[name] ?? []);
  const sandbox = await openSandbox(definition.sandbox ?? 'auto', file, { ...context, given });
  // The scripted model and mocked MCP servers listen on loopback.
  const shared: Record<string, string> = { ...inherited, ...variables, ...skipProxyForLoopback(inherited) };
  const readable: string[] = [];

  const open: Launcher['open'] = async (folder, lane) => {
    const { path: home, remove } = createTemporaryFolder();
    const workspace = folder ?? home;
    const inside = sandbox ? sandboxPaths : { workspace, home };
    // Checks and verifiers run outside the sandbox, so the paths in a transcript must be the real ones.
    const toRealPaths = (text: string) => text.replaceAll(inside.workspace, () => workspace);
    const folders = { HOME: inside.home, TMPDIR: inside.home, XDG_RUNTIME_DIR: inside.home, PWD: inside.workspace };
    const call: CliEnvironment['call'] = async (args, { env, onLine, ...options } = {}) => {
      const result = await runProcess({
        ...options,
        command: sandbox?.([file, ...args], [workspace, home], readable) ?? [file, ...args],
        cwd: workspace,
        env: { ...shared, ...lane?.env, ...folders, ...env },
        onLine: onLine && ((line) => onLine(toRealPaths(line))),
      });
      return { ...result, stdout: toRealPaths(result.stdout) };
    };
    // No attempt waits for the removal. If the folder still exists when passbar ends, the reaper removes it.
    return { workspace, home, inside, call, close: async () => void remove().catch(() => {}) };
  };

  const first = await open();
  if (unpackVariable) shared[unpackVariable] = first.home;
  const result = await first
    .call(['--version'], { signal: startUpSignal() })
    .catch((error) => Promise.reject(unusable(', which does not start', errorMessage(error))))
    .finally(() => (unpackVariable ? readable.push(first.home) : first.close()));
  const version = /\d+\.\d+\.[\w.+-]*\w/.exec(result.stdout)?.[0];
  if (result.code !== 0 || !version) throw unusable(', which gives no version', describeExit(program, result));
  if (pinned && pinned.replace(/^v/, '') !== version)
    throw unusable(` ${pinned} (\`cli_version\`), and found ${version}`);
  return { program, version, sandbox: sandbox ? 'bubblewrap' : 'none', open, close: first.close };
}

/** What a CLI printed. If it has ended, it exited by itself or passbar stopped it, for example at a time-out. */
export interface EventStream<Event> {
  events: Event[];
  exit?: ProcessResult;
  interruption?: unknown;
}

/** Hooks and wrappers may print lines of their own between the events. */
const parseEvent = <Event>(line: string) =>
  line.startsWith('{') ? (parseOrUndefined(line) as Event | undefined) : undefined;

/** Calls a CLI that prints one JSON event on each line. If `watch` throws, the CLI is stopped. */
export async function streamEvents<Event>(
  environment: CliEnvironment,
  args: string[],
  options: CallOptions,
  watch?: (events: Event[]) => void,
): Promise<EventStream<Event>> {
  const events: Event[] = [];
  const onLine = (line: string) => {
    const event = parseEvent<Event>(line);
    if (!event) return;
    events.push(event);
    watch?.(events);
  };
  return environment.call(args, { ...options, onLine }).then(
    (exit) => ({ events, exit }),
    (interruption) => ({ events, interruption }),
  );
}
