import { isUtf8 } from 'node:buffer';
import type { SentRequest, Tape } from '../../core/recording.ts';
import { digest } from '../../system/files/digest.ts';
import { parseOrUndefined } from '../../text/embedded-json.ts';
import type { Upstream, WireRequest } from './server.ts';
import { replyWithJson } from './server.ts';

export const notRecorded = 'passbar is replaying a recording, and this request is not in it.';

/** The address starts with the name of a route, which says only which variable the client read. */
function describeRequest({ method, path, headers, body }: WireRequest): SentRequest {
  const json = isUtf8(body) ? parseOrUndefined(body.toString()) : undefined;
  const address = path.replace(/^\/[^/]+/, '').replace(/([?&]key=)[^&]*/, '$1');
  return { path: `${method} ${address}`, headers, body: json ?? digest(body.toString('base64')) };
}

/** A client sends such a request again, and the agent never sees this reply. */
const isRetried = (status: number) => status >= 500 || [408, 409, 429].includes(status);

/** A client may ask these of a server at any time, to see whether it is there. */
const isProbe = ({ method }: WireRequest) => method === 'HEAD' || method === 'OPTIONS';

/** Records what passes to an upstream, or answers in its place. */
export function withTape(upstream: Upstream, tape: Tape | undefined): Upstream {
  if (!tape) return upstream;
  if ('play' in tape) {
    return async (request) => {
      if (isProbe(request)) return replyWithJson(404, {});
      const reply = tape.play(describeRequest(request));
      // No client retries a 400, so the agent ends by itself.
      if (!reply) return replyWithJson(400, { error: { type: 'invalid_request_error', message: notRecorded } });
      return { status: reply.status, headers: reply.type ? { 'content-type': reply.type } : {}, body: [reply.body] };
    };
  }
  return async (request, signal) => {
    if (isProbe(request)) return upstream(request, signal);
    const keep = tape.record(describeRequest(request));
    const reply = await upstream(request, signal);
    const { status, headers } = reply;
    async function* relay() {
      const chunks: Buffer[] = [];
      let isCut = false;
      try {
        for await (const chunk of reply.body) {
          chunks.push(Buffer.from(chunk));
          yield chunk;
        }
      } catch (error) {
        // A client may stop reading once it has what it needs.
        isCut = !signal.aborted;
        throw error;
      } finally {
        const bytes = Buffer.concat(chunks);
        if (!isCut && isUtf8(bytes)) keep({ status, type: headers['content-type'], body: bytes.toString() });
      }
    }
    return isRetried(status) ? reply : { ...reply, body: relay() };
  };
}
