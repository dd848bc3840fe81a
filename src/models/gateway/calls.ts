import { unzipSync } from 'node:zlib';
import type { Meter } from '../../core/agent.ts';
import type { Cost } from '../../core/spend.ts';
import type { Price, Usage } from '../../core/transcript.ts';
import { noUsage } from '../../core/transcript.ts';
import { describeFetchError } from '../../system/http/fetch.ts';
import { tryReading } from '../../system/imports/file-tree.ts';
import { outputLimit } from '../../system/output-limit.ts';
import { parseOrUndefined } from '../../text/embedded-json.ts';
import type { ApiFailure } from '../api-errors.ts';
import { ApiError, readFailure } from '../api-errors.ts';
import { computeCost } from '../prices.ts';
import { wires } from '../wire/formats.ts';
import type { ModelReply, SeenRequest, Wire } from '../wire/wire.ts';
import type { Upstream, WireReply, WireRequest } from './server.ts';
import { replyWithJson } from './server.ts';

// Reads the requests and replies that pass through one attempt's lane.

/** One request, and what came of it. A call with no `reply` and no `failure` was dropped by the client, or is unreadable. */
export interface WireCall {
  /** Unset for a request in no format that passbar knows, such as one for embeddings. */
  request?: SeenRequest;
  /** Equal for a request and its retries, also those that go to another model. */
  identity: string;
  reply?: ModelReply;
  failure?: ApiFailure;
  /** It ended with a status below 400. */
  isAnswered?: boolean;
  /** Set if there is a reply. */
  cost?: Cost;
  startedAt: number;
  endedAt?: number;
}

export interface CallLog {
  calls: WireCall[];
  prices: Record<string, Price>;
  meter: Meter | undefined;
  /** Names the limit, if any, that forbids one more request after these calls. */
  findLimit?(calls: WireCall[], next: SeenRequest): string | undefined;
}

function readOutcome(wire: Wire | undefined, { status, headers }: WireReply, bytes: Buffer, cut: unknown) {
  const text = (
    /gzip|deflate/.test(headers['content-encoding'] ?? '') ? unzipSync(bytes, { maxOutputLength: outputLimit }) : bytes
  ).toString();
  if (status >= 400) return { failure: readFailure(status, undefined, text) };
  try {
    const isStream = /event-stream/.test(headers['content-type'] ?? '') || /^data:/m.test(text);
    if (cut && !(wire && isStream)) throw cut;
    return { isAnswered: true, reply: wire?.readReply(isStream ? wire.joinStream(text) : JSON.parse(text.trim())) };
  } catch (error) {
    if (error instanceof ApiError) return { failure: error.failure };
    if (cut) return { failure: { message: describeFetchError(cut) } };
    // The client may follow a redirect, or unpack what passbar cannot.
    if (status >= 300 || /br|zstd/.test(headers['content-encoding'] ?? '')) return { isAnswered: true };
    return { failure: { message: error instanceof SyntaxError ? 'its reply is not JSON' : (error as Error).message } };
  }
}

const charactersPerToken = 4;

const guessUsage = (request: string, { text, toolCalls }: ModelReply): Usage => ({
  input_tokens: request.length / charactersPerToken,
  output_tokens: (text + JSON.stringify(toolCalls)).length / charactersPerToken,
});

/** Passes a request on, and adds it to the log. Each piece of the reply goes to the client before it is read. */
export async function watchCall(
  upstream: Upstream,
  sent: WireRequest,
  signal: AbortSignal,
  log: CallLog,
): Promise<WireReply> {
  const wire = sent.method === 'POST' ? wires.find(({ matches }) => matches(sent.path)) : undefined;
  const text = sent.body.toString();
  const request = wire?.readRequest(parseOrUndefined(text), sent.path);
  const identity = request ? JSON.stringify([request.messages.length, request.messages.at(-1)]) : sent.path + text;
  const limit = request && log.findLimit?.(log.calls, request);
  // No client retries a 400, so the agent ends by itself and reports what it has done.
  if (limit) return replyWithJson(400, { error: { type: 'invalid_request_error', message: `${limit} is reached.` } });
  const charge = request && (await log.meter?.());
  const call: WireCall = { request, identity, startedAt: performance.now() };
  log.calls.push(call);

  function finish(outcome: Partial<WireCall>): void {
    // A client may stop reading once it has what it needs. That is no failure of the provider.
    Object.assign(call, outcome, signal.aborted && !outcome.failure?.status && { failure: undefined });
    const { usage, model } = call.reply ?? {};
    const names = [model, request?.model].filter((name) => name !== undefined);
    if (call.reply)
      call.cost = (usage && names.length > 0 && computeCost(names, usage, log.prices)) || {
        usage: usage ?? noUsage,
        usd: null,
      };
    call.endedAt = performance.now();
    // A stream has no usage unless the client asks for it. The budget must be kept all the same.
    const guess = call.reply && !usage && guessUsage(text, call.reply);
    charge?.(guess ? computeCost(names, guess, log.prices).usd : call.cost ? call.cost.usd : 0);
  }

  const reply = await upstream(sent, signal).catch((error) => {
    finish({ failure: { message: describeFetchError(error) } });
    throw error;
  });

  async function* relay() {
    const chunks: Buffer[] = [];
    let cut: unknown;
    try {
      for await (const chunk of reply.body) {
        chunks.push(Buffer.from(chunk));
        yield chunk;
      }
    } catch (error) {
      cut = error;
      throw error;
    } finally {
      finish(tryReading(() => readOutcome(wire, reply, Buffer.concat(chunks), cut)) ?? {});
    }
  }
  return { ...reply, body: relay() };
}
