import { setTimeout as sleep } from 'node:timers/promises';
import { AttemptError, AttemptLost } from '../../core/errors.ts';
import { type HostOptions, HostProcess } from './host-process.ts';
import type { HostTask } from './protocol.ts';
import { toModuleError } from './provider-failure.ts';

interface Caller {
  file: string;
  signal: AbortSignal;
  secret: boolean;
}

/** One attempt's use of the host. All its tasks run in one process. */
interface HostSession {
  /** Rejects with an `AttemptError`, an `AttemptLost`, a `RunStopped` or the signal's reason. */
  ask<T>(task: HostTask): Promise<T>;
  /** The `cleanUp` task runs first, even after a time-out. */
  close(cleanUp?: HostTask): Promise<void>;
}

export interface Host {
  /** Calls a module's default export. An argument that is an object gains a `signal`. */
  call(request: Caller & { argument: unknown }): Promise<unknown>;
  openSession(caller: Caller): HostSession;
  close(): Promise<void>;
}

/** How long a process may take to notice an abort before it counts as stuck in a loop. */
const abortTimeoutMs = 2000;
const cleanUpTimeoutMs = 5000;

/**
 * Runs users' modules outside this process, so that nothing they do can end it, hang it or set its exit code.
 * Attempts share a process until one dies or hangs. We cannot tell which attempt caused that, so they are all made again,
 * and from then on each attempt has its own process.
 */
export function openHost(options: HostOptions): Host {
  const running = new Set<HostProcess>();
  const shared = new Map<boolean, HostProcess>();
  let isolated = false;

  function chooseProcess(secret: boolean): HostProcess {
    isolated ||= shared.get(secret)?.died !== undefined;
    const child = (!isolated && shared.get(secret)) || new HostProcess(options, secret);
    if (!isolated) shared.set(secret, child);
    running.add(child);
    return child;
  }

  function openSession({ file, signal, secret }: Caller): HostSession {
    signal.throwIfAborted();
    const child = chooseProcess(secret);
    const id = child.sessions++;
    let abort = () => {};
    const aborted = new Promise<void>((resolve) => {
      abort = () => {
        const stuck = setTimeout(() => child.end('stopped responding'), abortTimeoutMs).unref();
        void child.ask(id, { do: 'abort' }).then(() => resolve(clearTimeout(stuck)));
      };
    });
    signal.addEventListener('abort', abort);

    async function ask<R>(task: HostTask): Promise<R> {
      signal.throwIfAborted();
      const { json, error, blame, died } = (await Promise.race([child.ask(id, task), aborted])) ?? {};
      if (child.died && (died || signal.aborted) && child.sessions > 1) {
        throw new AttemptLost(`The process that ran ${file} ${child.died}.`);
      }
      signal.throwIfAborted();
      if (died) throw new AttemptError('agent', `${file} ${died}`);
      if (error !== undefined) throw toModuleError(file, error, blame);
      return json === undefined ? (undefined as R) : JSON.parse(json);
    }

    async function close(cleanUp?: HostTask) {
      signal.removeEventListener('abort', abort);
      if (cleanUp) await Promise.race([child.ask(id, cleanUp), sleep(cleanUpTimeoutMs, undefined, { ref: false })]);
      if (child === shared.get(secret)) void child.ask(id, { do: 'forget' });
      else await child.close().then(() => running.delete(child));
    }

    return { ask, close };
  }

  return {
    openSession,
    async call({ argument, ...caller }) {
      const { ask, close } = openSession(caller);
      return ask({ do: 'call', file: caller.file, argument }).finally(close);
    },
    close: async () => void (await Promise.all([...running].map((child) => child.close()))),
  };
}
