import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { pipeline, type Readable } from 'node:stream';
import split from 'split2';
import { killTree } from './reaper/leftovers.ts';
import { reapGroup } from './reaper/reaper.ts';

/** For JSON lines. Node 24's readline also breaks at U+2028 and U+2029, which JSON leaves unescaped in a string. */
export const splitLines = (input: Readable): Readable => pipeline(input, split('\n'), () => {});

export interface ProcessRequest {
  /** The program and its arguments. No shell. */
  command: readonly string[];
  cwd: string;
  env: Record<string, string>;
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

export const outputLimit = 32 * 2 ** 20;
const stderrLimit = 64 * 2 ** 10;
/** A daemon that left the process group can hold the pipes open for ever. */
const drainMs = 2000;

/**
 * Runs a program in a process group of its own, and leaves nothing of that group behind. Rejects with the signal's
 * reason, or when the program cannot be started or prints too much.
 */
export async function runProcess({ command, cwd, env, input, signal, onLine }: ProcessRequest): Promise<ProcessResult> {
  signal?.throwIfAborted();
  const [program = '', ...args] = command;
  const child = spawn(program, args, { cwd, env, detached: true });
  reapGroup(child);
  await once(child, 'spawn');

  let stopped: { reason: unknown } | undefined;
  const stop = (reason: unknown) => {
    if (stopped) return;
    stopped = { reason };
    if (child.pid && child.exitCode === null && child.signalCode === null) killTree(child.pid);
  };
  const abort = () => stop(signal?.reason);
  signal?.addEventListener('abort', abort);
  if (signal?.aborted) abort();

  let stdout = '';
  let stderr = '';
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    if (stdout.length + text.length <= outputLimit) stdout += text;
    else stop(new Error(`more than ${outputLimit / 2 ** 20} MB was printed`));
  });
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-stderrLimit);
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
  // A program is free to exit without reading its input.
  child.stdin.on('error', () => {});
  if (typeof input === 'object') input.pipe(child.stdin);
  else child.stdin.end(input);

  let drain: NodeJS.Timeout | undefined;
  child.once('exit', () => {
    // The immediate lets output that is already in the pipes be read first, even after a stall.
    drain = setTimeout(setImmediate, drainMs, () => {
      child.stdout.destroy();
      child.stderr.destroy();
    });
  });
  const [code, killedBy] = (await once(child, 'close')) as [number | null, NodeJS.Signals];
  clearTimeout(drain);
  signal?.removeEventListener('abort', abort);
  if (stopped) throw stopped.reason;
  return { code: code ?? 128 + constants.signals[killedBy], stdout, stderr };
}

/** Says how a program failed, with the last of what it printed. */
export function describeExit(program: string, { code, stderr }: ProcessResult): string {
  const said = stderr.trim().slice(-1000);
  return `${program} exited with code ${code}${said && `: ${said}`}`;
}
