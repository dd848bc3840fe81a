import { setTimeout } from 'node:timers/promises';
import {
  deserializeMessage,
  SdkHttpError,
  StreamableHTTPClientTransport,
  serializeMessage,
  type Transport,
} from '@modelcontextprotocol/client';
import type { AgentContext, AttemptContext } from '../../core/agent.ts';
import { AttemptError, errorMessage } from '../../core/errors.ts';
import { findBlame, toRefusedAccess } from '../../core/peer-failures.ts';
import { childEnvironment } from '../../system/environment.ts';
import { createFetch, describeFetchError } from '../../system/http/fetch.ts';
import { fillHeaders, fillUrl } from '../../system/http/variables.ts';
import { splitLines } from '../../system/lines.ts';
import { outputLimit } from '../../system/output-limit.ts';
import { startBackgroundProcess } from '../../system/process.ts';
import { parseOrUndefined } from '../../text/embedded-json.ts';
import { toMapping } from '../../text/values.ts';
import { shorten } from '../../text/wording.ts';
import type { McpServer } from './settings.ts';

/** One attempt's link to a server. */
export interface Connection {
  transport: Transport;
  /** Turns what the client threw into an `AttemptError` or a `RunStopped`. */
  explain(error: unknown): Error;
  close(): Promise<void>;
}

type Connect = (attempt: AttemptContext) => Promise<Connection>;

/** The client's own stdio transport gives the server no process group, so a killed passbar would leave it running. */
export function connectToCommand(title: string, command: string[], names: string[] | undefined, context: AgentContext) {
  const inherited = childEnvironment(context.env, names);
  const connect: Connect = async ({ caseId, attempt, workspace }) => {
    const own = { PASSBAR_CASE: caseId, PASSBAR_ATTEMPT: String(attempt), PASSBAR_WORKSPACE: await workspace.path() };
    const server = startBackgroundProcess({ command, cwd: context.root, env: { ...inherited, ...own } });
    let failure: string | undefined;

    function fail(error: unknown) {
      failure ??= `it wrote something that is not an MCP message (${shorten(errorMessage(error))})`;
      void server.stop();
    }

    /** Many servers log to stdout, as text or as JSON. */
    function readLine(line: string) {
      try {
        if (toMapping(parseOrUndefined(line)).jsonrpc) transport.onmessage?.(deserializeMessage(line));
      } catch (error) {
        fail(error);
      }
    }

    const transport: Transport = {
      async start() {
        splitLines(server.stdout, outputLimit)
          .on('data', readLine)
          .on('error', (error) => error instanceof RangeError && fail(error));
        void server.ended.then((how) => {
          failure ??= how;
          transport.onclose?.();
        });
      },
      send: async (message) => void server.stdin.write(serializeMessage(message)),
      close: server.stop,
    };
    const explain = (error: unknown) => new AttemptError('agent', `${title} failed: ${failure ?? errorMessage(error)}`);
    return { transport, explain, close: server.stop };
  };
  return connect;
}

const goodbyeMs = 2000;

/** Each attempt has a session of its own. */
export async function connectToUrl(title: string, { url = '', headers }: McpServer, context: AgentContext) {
  const address = new URL(fillUrl(url, context));
  const options = { requestInit: { headers: fillHeaders(headers, context) }, fetch: createFetch(context.env) };

  function explain(error: unknown): Error {
    const status = error instanceof SdkHttpError ? error.status : undefined;
    const reason = shorten(`${status ?? ''} ${describeFetchError(error)}`, 500);
    // `fetch` throws a TypeError when the connection fails. Any other error with no status is a wrong reply.
    const blame = status || error instanceof TypeError ? findBlame('mcp_server', status) : 'agent';
    if (blame === 'unauthorized') return toRefusedAccess(title, reason);
    return new AttemptError(blame, `${title} failed: ${reason}`);
  }

  const connect: Connect = async () => {
    const transport = new StreamableHTTPClientTransport(address, options);
    let isCut = false;
    watchForCutReplies(transport, () => {
      isCut = true;
      void transport.close();
    });
    async function close() {
      // A server that is not told forgets the session by itself, so the attempt does not fail for it.
      const goodbye = transport.terminateSession().catch(() => {});
      await Promise.race([goodbye, setTimeout(goodbyeMs, undefined, { ref: false })]);
      await transport.close();
    }
    const cut = () => new AttemptError('api', `${title} failed: the connection ended before its reply did`);
    return { transport, explain: (error) => (isCut ? cut() : explain(error)), close };
  };
  return connect;
}

/** When a stream of events ends without its reply, and cannot be resumed, the client would wait for ever. */
function watchForCutReplies(transport: Transport, onCut: () => void): void {
  const unanswered = new Set<unknown>();
  // The client keeps this listener when it adds its own.
  transport.onmessage = (message) => 'method' in message || unanswered.delete(message.id);
  const send = transport.send.bind(transport);
  transport.send = (message, options) => {
    if (!('method' in message && 'id' in message)) return send(message, options);
    unanswered.add(message.id);
    return send(message, { onRequestStreamEnd: () => unanswered.has(message.id) && onCut(), ...options });
  };
}
