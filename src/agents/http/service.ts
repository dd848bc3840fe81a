import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import type { AgentContext, Lane } from '../../core/agent.ts';
import { childEnvironment, withLane } from '../../system/environment.ts';
import { fillUrl } from '../../system/http/variables.ts';
import type { PoolMember } from '../../system/pool.ts';
import { startBackgroundProcess } from '../../system/process.ts';
import type { HttpDefinition } from './definition.ts';
import { fillText } from './template.ts';

/** A copy of the user's service that passbar started. */
export interface Service extends PoolMember {
  port: number;
  /** Says why the service never became ready. It is stopped then. */
  startFailure: string | undefined;
  /** Resolves with a text that says how the process ended. */
  ended: Promise<string>;
  /** The lane whose address is in its environment. */
  lane: Lane | undefined;
}

const pollMs = 25;

/** A port is free between our look and the service's start, so the system could offer it again for another service. */
const takenPorts = new Set<number>();

async function takeFreePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  if (takenPorts.has(port)) return takeFreePort();
  takenPorts.add(port);
  return port;
}

/** With no `ready` path, this only opens a connection, because a request that the service does not expect could crash it. */
async function isReady(url: URL, path: string | undefined, signal: AbortSignal): Promise<boolean> {
  if (path) {
    const response = await fetch(new URL(path, url.origin), { signal });
    await response.body?.cancel();
    return response.ok;
  }
  const socket = connect({ host: url.hostname.replace(/[[\]]/g, ''), port: Number(url.port) });
  await once(socket, 'connect', { signal }).finally(() => socket.destroy());
  return true;
}

/** Resolves when the service is ready or has failed to start. */
export async function startService(
  { start = [], url, ready, start_timeout = 60, env: names }: HttpDefinition,
  context: AgentContext,
  cancel: AbortSignal,
  lane?: Lane,
): Promise<Service> {
  const port = await takeFreePort();
  const address = new URL(fillUrl(fillText(url, { port, conversation_id: '' }), context));
  const { stdout, ended, stop } = startBackgroundProcess({
    command: start.map((word) => fillText(word, { port })),
    cwd: context.root,
    env: { ...withLane(childEnvironment(context.env, names), lane), PORT: String(port) },
  });
  // A service blocks when nobody reads what it prints.
  stdout.resume();
  let ending: string | undefined;
  void ended.then((how) => {
    ending = how;
    takenPorts.delete(port);
  });

  async function waitUntilReady(): Promise<string | undefined> {
    const deadline = AbortSignal.timeout(Math.min(Math.ceil(start_timeout * 1000), 2 ** 31 - 1));
    const signal = AbortSignal.any([cancel, deadline]);
    while (!ending && !cancel.aborted && !deadline.aborted) {
      if (await isReady(address, ready, signal).catch(() => false)) return undefined;
      await setTimeout(pollMs);
    }
    return ending ?? `it was not ready after ${start_timeout} s. It must listen on the port that PORT gives.`;
  }

  function close(): Promise<void> {
    ending ??= 'it was stopped';
    return stop();
  }

  const startFailure = await waitUntilReady();
  if (startFailure) await close();
  return { port, startFailure, ended, lane, isUsable: () => ending === undefined, close };
}
