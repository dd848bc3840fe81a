import type { ChildProcess } from 'node:child_process';
import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import type { AttemptContext, Lane } from '../../core/agent.ts';
import type { Environment } from '../../core/environment.ts';
import { withLane } from '../environment.ts';
import type { PoolMember } from '../pool.ts';
import { killFamily, spawnGroup } from '../reaper/reaper.ts';
import type { Cause, HostReply, HostRequest, HostTask } from './protocol.ts';
import { findRuntime } from './runtime.ts';

export interface HostOptions {
  root: string;
  env: Environment;
  print(text: string): void;
}

/** `died` says how the process ended before it could answer. */
export type TaskResult = { json?: string; error?: string; causes?: Cause[]; died?: string };

const printLimit = 1_000_000;

/** This child process runs users' modules. When it runs hold-outs (`secret`), its output is dropped. */
export class HostProcess implements PoolMember {
  /** The lane whose address is in its environment. */
  readonly lane: Lane | undefined;
  cpuMs = 0;
  wasReused = false;
  died: string | undefined;
  /** Set if the program that runs the module is not there. */
  missingProgram: string | undefined;
  readonly #child: ChildProcess;
  readonly #closed: Promise<unknown>;
  readonly #waiting = new Map<number, (result: TaskResult) => void>();
  #requests = 0;

  constructor(
    { root, env, print }: HostOptions,
    { file, secret, lane }: Pick<AttemptContext, 'secret' | 'lane'> & { file: string },
  ) {
    this.lane = lane;
    const output = secret ? 'ignore' : 'pipe';
    const runtime = findRuntime(root, file, withLane(env, lane));
    const child = spawnGroup(runtime.command, {
      cwd: root,
      env: runtime.env,
      stdio: ['ignore', output, output, 'ipc'],
    });
    this.#child = child;
    this.#closed = new Promise((resolve) => child.on('close', resolve));
    child.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code === 'ENOENT') this.missingProgram = error.path;
      this.end(`could not run: ${error.message}`);
    });
    child.on('exit', (code, signal) => this.end(signal ? `was killed by ${signal}` : `exited with code ${code}`));
    child.on('message', (answer: HostReply) => {
      if ('crash' in answer) return this.end(`crashed: ${answer.crash}`);
      this.cpuMs = answer.cpuMs;
      this.#waiting.get(answer.id)?.(answer);
      this.#waiting.delete(answer.id);
    });
    for (const stream of [child.stdout, child.stderr]) if (stream) printLines(stream, print);
  }

  isUsable(): boolean {
    return !this.died && this.#waiting.size === 0;
  }

  ask(task: HostTask): Promise<TaskResult> {
    if (this.died) return Promise.resolve({ died: this.died });
    const request: HostRequest = { id: this.#requests++, task };
    // A message that cannot be sent means that the process is ending, and its exit tells how.
    this.#child.send(request, () => {});
    return new Promise((resolve) => this.#waiting.set(request.id, resolve));
  }

  /** Kills the process and whatever it started. */
  end(how: string): void {
    if (this.died) return;
    this.died = how;
    killFamily(this.#child);
    for (const resolve of this.#waiting.values()) resolve({ died: how });
    this.#waiting.clear();
  }

  async close(): Promise<void> {
    this.end('was closed');
    // A grandchild that left the process group could keep the pipes open for ever.
    await Promise.race([this.#closed, setTimeout(500, undefined, { ref: false })]);
    for (const stream of this.#child.stdio) stream?.destroy();
  }
}

/** Prints whole lines, so that a key is never split before it is redacted. Output over the limit is dropped. */
function printLines(stream: NodeJS.ReadableStream, print: (text: string) => void) {
  const kept = new PassThrough();
  let room = printLimit;
  createInterface({ input: kept }).on('line', print);
  stream.on('data', (chunk: Buffer) => {
    if (room <= 0) return;
    kept.write(chunk);
    room -= chunk.length;
    if (room <= 0) print('(the module prints too much; the rest is dropped)');
  });
  stream.on('end', () => room > 0 && kept.end());
}
