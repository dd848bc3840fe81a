import { setTimeout as sleep } from 'node:timers/promises';
import type { AttemptContext } from '../../core/agent.ts';
import { AttemptError, AttemptLost, RunStopped } from '../../core/errors.ts';
import { ProcessPool } from '../pool.ts';
import { type HostOptions, HostProcess } from './host-process.ts';
import type { HostTask } from './protocol.ts';
import { toModuleError } from './provider-failure.ts';
import { isPythonModule, toModuleFile } from './runtime.ts';

type Caller = Pick<AttemptContext, 'signal' | 'secret' | 'lane' | 'untimed'> & { file: string };

/** One attempt's use of the host. All its tasks run in one process. */
interface HostSession {
  /** Rejects with an `AttemptError`, an `AttemptLost`, a `RunStopped` or the signal's reason. */
  ask<T>(task: HostTask): Promise<T>;
  /** Rejects as `ask` would if the process has ended, and sends no message. */
  requireAlive(): Promise<void>;
  /** The `cleanUp` task runs first, even after a time-out. */
  close(cleanUp?: HostTask): Promise<void>;
}

export interface Host {
  /** Calls a module's default export. An argument that is an object gains a `signal`. */
  call(request: Caller & { argument: unknown }): Promise<unknown>;
  /** Takes a process, and loads the module in it. */
  openSession(caller: Caller): Promise<HostSession>;
  close(): Promise<void>;
}

/** How long a process may take to notice an abort before it counts as stuck in a loop. */
const abortTimeoutMs = 2000;
const cleanUpTimeoutMs = 5000;

const toDeathError = ({ died, wasReused }: HostProcess, file: string) =>
  wasReused ? new AttemptLost(`The process that ran ${file} ${died}.`) : new AttemptError('agent', `${file} ${died}`);

/** After an abort, the module gets a moment to clean up. */
async function ask<Result>(child: HostProcess, task: HostTask, { file, signal }: Caller): Promise<Result> {
  signal.throwIfAborted();
  let abort = () => {};
  const aborted = new Promise<void>((resolve) => {
    abort = () => {
      const stuck = setTimeout(() => child.end('stopped responding'), abortTimeoutMs).unref();
      void child.ask({ do: 'abort' }).then(() => resolve(clearTimeout(stuck)));
    };
  });
  signal.addEventListener('abort', abort);
  const result = await Promise.race([child.ask(task), aborted]);
  signal.removeEventListener('abort', abort);
  signal.throwIfAborted();
  const { json, error, causes, died } = result ?? {};
  if (died) throw toDeathError(child, file);
  if (error !== undefined) throw toModuleError(file, error, causes);
  return json === undefined ? (undefined as Result) : JSON.parse(json);
}

/**
 * Runs users' modules outside this process, so that nothing they do can end it, hang it or set its exit code. A process
 * serves one attempt at a time, so its requests to a model are that attempt's. A crash may be left over from an earlier
 * attempt, so after the first one no process is used twice.
 */
export function openHost(options: HostOptions): Host {
  const pools = new Map<string, ProcessPool<HostProcess>>();
  let hasCrashed = false;

  async function startProcess(caller: Caller): Promise<HostProcess> {
    const child = new HostProcess(options, caller);
    await ask(child, { do: 'load', file: caller.file }, caller).catch(async (error) => {
      await child.close();
      if (!child.missingProgram) throw error;
      throw new RunStopped('missing_cli', {
        problem: `There is no ${child.missingProgram} to run ${toModuleFile(caller.file)}`,
        fix: 'Install Python 3.9 or later, and make the project’s .venv with it.',
      });
    });
    return child;
  }

  async function openSession(caller: Caller): Promise<HostSession> {
    // Hold-outs have processes of their own, whose output is dropped. So has each Python file, because Python knows
    // modules by name, and two folders may each have a `helpers.py`.
    const key = `${caller.secret} ${isPythonModule(caller.file) && toModuleFile(caller.file)}`;
    const pool = pools.get(key) ?? new ProcessPool(caller.file);
    pools.set(key, pool);
    const child = await pool.take(() => startProcess(caller), caller);
    if (child.lane) caller.lane?.takeOver(child.lane);
    return {
      ask: (task) => ask(child, task, caller),
      async requireAlive() {
        if (child.died) throw toDeathError(child, caller.file);
      },
      async close(cleanUp) {
        if (cleanUp) await Promise.race([child.ask(cleanUp), sleep(cleanUpTimeoutMs, undefined, { ref: false })]);
        hasCrashed ||= child.died !== undefined && !caller.signal.aborted;
        if (hasCrashed || caller.signal.aborted) child.end('was stopped');
        child.wasReused = true;
        pool.give(child);
      },
    };
  }

  return {
    openSession,
    async call({ argument, ...caller }) {
      const { ask, close } = await openSession(caller);
      return ask({ do: 'call', file: caller.file, argument }).finally(close);
    },
    close: async () => void (await Promise.all([...pools.values()].map((pool) => pool.close()))),
  };
}
