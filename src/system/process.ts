import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import type { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { splitLines } from './lines.ts';
import { outputLimit } from './output-limit.ts';
import { killGroup } from './reaper/leftovers.ts';
import { killFamily, listFamily, spawnGroup } from './reaper/reaper.ts';

interface Program {
  /** The program and its arguments. No shell. */
  command: readonly string[];
  cwd: string;
  env: Record<string, string>;
}

export interface ProcessRequest extends Program {
  /** With a stream, the program's input stays open until the stream ends. */
  input?: string | Readable;
  signal?: AbortSignal;
  /** Takes each line of stdout as it comes. What it throws ends the process, and is what the run rejects with. */
  onLine?(line: string): void;
}

export interface ProcessResult {
  /** As in a shell, 128 plus the signal's number for a process that was killed. */
  code: number;
  stdout: string;
  /** Only its end, when there is a lot. */
  stderr: string;
}

const stderrLimit = 64 * 2 ** 10;

/** A daemon that left the process group can hold the pipes open for ever, so they are read only `drainMs` after the exit. */
function startProcess({ command, cwd, env }: Program, drainMs: number) {
  const child = spawnGroup(command, { cwd, env }) as ChildProcessWithoutNullStreams;
  let stderr = '';
  // There are no pipes when the system has no file descriptor left. `exit` then rejects.
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-stderrLimit);
  });
  // A program is free to exit without reading its input.
  child.stdin?.on('error', () => {});

  let drain: NodeJS.Timeout | undefined;
  child.once('exit', () => {
    // The immediate lets output that is already in the pipes be read first, even after a stall.
    drain = setTimeout(setImmediate, drainMs, () => {
      child.stdout.destroy();
      child.stderr.destroy();
    });
  });

  /** Rejects when the program cannot be started. */
  const exit = once(child, 'close').then((ending) => {
    clearTimeout(drain);
    const [code, killedBy] = ending as [number | null, NodeJS.Signals];
    return { code: code ?? 128 + constants.signals[killedBy], killedBy: code === null && killedBy, stderr };
  });

  return { child, exit };
}

/**
 * Runs a program to its end, and leaves nothing of its process group behind. Rejects with the signal's reason, or when
 * the program cannot be started or prints too much.
 */
export async function runProcess({ input, signal, onLine, ...program }: ProcessRequest): Promise<ProcessResult> {
  signal?.throwIfAborted();
  const { child, exit } = startProcess(program, 2000);
  await Promise.race([once(child, 'spawn'), exit]);

  let stopped: { reason: unknown } | undefined;
  const stop = (reason: unknown) => {
    if (stopped) return;
    stopped = { reason };
    killFamily(child);
  };
  const abort = () => stop(signal?.reason);
  signal?.addEventListener('abort', abort);
  if (signal?.aborted) abort();

  let stdout = '';
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    if (stdout.length + text.length <= outputLimit) stdout += text;
    else stop(new Error(`more than ${outputLimit / 2 ** 20} MB was printed`));
  });
  if (onLine) {
    splitLines(child.stdout).on('data', (line: string) => {
      try {
        if (!stopped) onLine(line);
      } catch (error) {
        stop(error);
      }
    });
  }
  if (typeof input === 'object') input.pipe(child.stdin);
  else child.stdin.end(input);

  const { code, stderr } = await exit;
  signal?.removeEventListener('abort', abort);
  if (stopped) throw stopped.reason;
  return { code, stdout, stderr };
}

/** Says how a program failed, with the last of what it printed. */
export function describeExit(program: string, { code, stderr }: Pick<ProcessResult, 'code' | 'stderr'>): string {
  const said = stderr.trim().slice(-1000);
  return `${program} exited with code ${code}${said && `: ${said}`}`;
}

/** A server that runs until it is stopped. It never outlives passbar. */
interface BackgroundProcess {
  stdin: Writable;
  stdout: Readable;
  /** Resolves when the process has ended, with a text that says how. */
  ended: Promise<string>;
  stop(): Promise<void>;
}

/** A server gets this long to clean up, for example to remove its container. */
const shutdownMs = 2000;

export function startBackgroundProcess(program: Program): BackgroundProcess {
  const [name = ''] = program.command;
  const { child, exit } = startProcess(program, 200);
  const ended = exit.then(
    (result) => (result.killedBy ? `${name} was killed by ${result.killedBy}` : describeExit(name, result)),
    (error) => (error.code === 'ENOENT' ? `${name} was not found` : `${name} could not run: ${error.message}`),
  );

  async function stop() {
    // A server that ends by itself may leave workers behind, in groups of their own.
    const tree = listFamily(child);
    child.stdin.end();
    if (child.pid && child.kill('SIGTERM')) {
      await Promise.race([ended, sleep(shutdownMs, undefined, { ref: false })]);
      killFamily(child);
    }
    for (const member of tree) killGroup(member);
    await ended;
  }

  return { stdin: child.stdin, stdout: child.stdout, ended, stop };
}
