import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import type { AgentContext, Lane } from '../../core/agent.ts';
import type { Environment } from '../../core/environment.ts';
import { skipProxyForLoopback, withoutCredentials } from '../../system/environment.ts';
import type { CallLog, WireCall } from './calls.ts';
import { watchCall } from './calls.ts';
import type { Route } from './live.ts';
import { dummyKey } from './live.ts';
import type { Upstream } from './server.ts';
import { replyWithJson, serveOnLoopback } from './server.ts';
import { editSystemPrompt } from './system-prompt.ts';

/** One attempt's lane, with what has passed through it. */
export interface OpenLane extends Lane {
  /** Says whether any request came. */
  wasUsed(): boolean;
  /** The calls of this turn so far. */
  listCalls(): WireCall[];
  /** Waits for the calls that are under way, unless the signal is aborted, and returns those since the last time. */
  takeCalls(signal: AbortSignal): Promise<WireCall[]>;
  /** Forgets the requests so far, and sends later ones to this upstream. */
  restart(upstream: Upstream): void;
  /** Its addresses then refuse every request. */
  close(): void;
}

export interface Gateway {
  /** With `isOwnCounted`, the agent counts the requests that it sends to the lane's `endpoint`, so they are not read. */
  openLane(upstream: Upstream, options: Pick<CallLog, 'meter' | 'findLimit'> & { isOwnCounted: boolean }): OpenLane;
  close(): Promise<void>;
}

interface GatewaySetup extends Pick<AgentContext, 'env' | 'prices' | 'scripted' | 'editSystem'> {
  routes: Route[];
}

/** OpenAI Agents uploads every trace, and so the cases, unless it is told not to. */
const quietFrameworks = { OPENAI_AGENTS_DISABLE_TRACING: '1' };

const pollMs = 2;

/** Stands between one agent and its model. A lane is a secret address on loopback, and no key is kept. */
export async function startGateway({ routes, env, prices, scripted, editSystem }: GatewaySetup): Promise<Gateway> {
  /** By the first part of the path. */
  const lanes = new Map<string, Upstream>();
  const addresses = new WeakMap<Lane, string>();
  const { url, close } = await serveOnLoopback(async (request, signal) => {
    const [, address = '', path = ''] = /^\/([^/]+)(.*)$/s.exec(request.path) ?? [];
    const lane = lanes.get(address);
    return lane
      ? lane({ ...request, path }, signal)
      : replyWithJson(403, { error: { message: 'This attempt has ended.' } });
  });
  const shared: Environment = {
    ...Object.fromEntries(Object.entries(quietFrameworks).map(([name, value]) => [name, env[name] ?? value])),
    ...skipProxyForLoopback(withoutCredentials(env)),
    ...(scripted && {
      ANTHROPIC_API_KEY: dummyKey,
      OPENAI_API_KEY: dummyKey,
      GEMINI_API_KEY: dummyKey,
      ANTHROPIC_AUTH_TOKEN: undefined,
    }),
  };

  const openLane: Gateway['openLane'] = (first, { meter, findLimit, isOwnCounted }) => {
    let upstream = first;
    const log: CallLog = { calls: [], prices, meter, findLimit };
    let wasUsed = false;
    const serve: Upstream = (request, signal) => {
      wasUsed = true;
      const isCounted = isOwnCounted && request.path.startsWith('/own/');
      if (isCounted) return upstream(request, signal);
      return watchCall(upstream, editSystem ? editSystemPrompt(request, editSystem) : request, signal, log);
    };
    const own: string[] = [];
    function claim(address: string | undefined) {
      if (address === undefined) return;
      own.push(address);
      lanes.set(address, serve);
    }
    const address = randomUUID();
    claim(address);
    const variables = routes.map(({ name, version }) => [name, `${url}/${address}/${name}${version}`]);
    const lane: OpenLane = {
      endpoint: { baseUrl: `${url}/${address}/own`, apiKey: dummyKey },
      env: { ...shared, ...Object.fromEntries(variables) },
      takeOver: (earlier) => claim(addresses.get(earlier)),
      wasUsed: () => wasUsed,
      listCalls: () => [...log.calls],
      async takeCalls(signal) {
        while (!signal.aborted && log.calls.some(({ endedAt }) => endedAt === undefined)) await setTimeout(pollMs);
        return log.calls.splice(0);
      },
      restart(next) {
        upstream = next;
        wasUsed = false;
        log.calls = [];
      },
      close() {
        for (const each of own) if (lanes.get(each) === serve) lanes.delete(each);
      },
    };
    addresses.set(lane, address);
    return lane;
  };
  return { openLane, close };
}
