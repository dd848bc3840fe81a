import { resolve, sep } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { inspect } from 'node:util';
import { memoize } from '../../core/memoize.ts';
import type { Toolbox } from '../../core/tools.ts';
import { outputLimit } from '../process.ts';
import { importModule } from './import-module.ts';
import { type HostReply, type HostRequest, type HostTask, toJson } from './protocol.ts';
import { blameThrown } from './provider-failure.ts';
import { openToolbox } from './toolbox.ts';

interface HostedSession {
  stop: AbortController;
  toolbox?: Toolbox;
}

const root = process.cwd();
const sessions = new Map<number, HostedSession>();
const send: ((answer: HostReply) => void) | undefined = process.send?.bind(process);
// Libraries take `process.send` as a sign that they run under a process manager, and talk to it.
process.send = undefined;

/** Says what was thrown, and where in the project if the stack shows that. */
function describeError(error: unknown): string {
  if (!(error instanceof Error)) return inspect(error);
  const frames = error.stack?.split('\n').filter((line) => /^\s+at /.test(line) && !line.includes('node_modules'));
  const frame = frames?.find((line) => line.includes(`${root}${sep}`));
  const place = frame
    ?.split(`${root}${sep}`)
    .at(-1)
    ?.replace(/:\d+\)?$/, '');
  return place ? `${error} (${place})` : `${error}`;
}

const load = memoize(async (file: string) => {
  const { default: exported } = await importModule(resolve(root, file));
  // CommonJS compiled from a module has its default export one level down.
  const main = typeof exported === 'function' ? exported : (exported as { default?: unknown } | undefined)?.default;
  if (typeof main !== 'function') throw new TypeError('its default export must be a function');
  return main as (argument: unknown) => unknown;
});

async function callDefault(file: string, argument: unknown, signal: AbortSignal) {
  return (await load(file))(typeof argument === 'object' ? Object.assign(argument ?? {}, { signal }) : argument);
}

async function perform(task: HostTask, id: number): Promise<unknown> {
  const session = sessions.get(id) ?? { stop: new AbortController() };
  sessions.set(id, session);
  switch (task.do) {
    case 'load':
      return void (await load(task.file));
    case 'call':
      return callDefault(task.file, task.argument, session.stop.signal);
    case 'open_tools':
      session.toolbox = await openToolbox(await callDefault(task.file, task.argument, session.stop.signal));
      return session.toolbox.tools;
    case 'run_tool':
      return session.toolbox?.call(task.name, task.input);
    case 'read_state':
      return session.toolbox?.state?.();
    case 'close_tools':
      // The attempt is over, so this error cannot change its result.
      return session.toolbox?.close().catch((error) => console.error(`\`close\` threw ${describeError(error)}`));
    case 'abort':
      return session.stop.abort();
    case 'forget':
      return sessions.delete(id);
  }
}

process.on('message', async ({ id, session, task }: HostRequest) => {
  try {
    const json = toJson(await perform(task, session));
    if (json && json.length > outputLimit) throw new RangeError(`its result is over ${outputLimit / 2 ** 20} MB`);
    // A rejection that the task left unhandled ends the process first, and so counts against it.
    await setImmediate();
    send?.({ id, json });
  } catch (error) {
    send?.({ id, error: describeError(error), blame: blameThrown(error) });
  }
});
process.on('uncaughtExceptionMonitor', (error) => send?.({ crash: describeError(error) }));
process.on('disconnect', () => process.exit());
