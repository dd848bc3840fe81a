import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import type { Agent, AgentContext, AttemptContext } from '../../core/agent.ts';
import { AttemptError } from '../../core/errors.ts';
import { findBlame, toRefusedAccess } from '../../core/peer-failures.ts';
import { ApiError, readRetryAfter } from '../../models/api-errors.ts';
import { createRetrier } from '../../models/retries.ts';
import { createFetch, describeFetchError } from '../../system/http/fetch.ts';
import { fillHeaders, fillUrl } from '../../system/http/variables.ts';
import { ProcessPool } from '../../system/pool.ts';
import { parseOrUndefined } from '../../text/embedded-json.ts';
import { isMapping } from '../../text/values.ts';
import { shorten } from '../../text/wording.ts';
import type { TurnRequest } from '../chat-history.ts';
import { sendWithHistory } from '../chat-history.ts';
import { readReportedTranscript } from '../reported-transcript.ts';
import type { HttpDefinition } from './definition.ts';
import type { Service } from './service.ts';
import { startService } from './service.ts';
import { fillJson, fillText, parseBody, readPath } from './template.ts';

/** A connection breaks a moment before the crash of its process is seen. */
const crashMs = 500;

export async function createHttpAgent(definition: HttpDefinition, context: AgentContext): Promise<Agent> {
  const { name, clock } = context;
  const template = parseBody(definition.body);
  // A proxy cannot reach a service that runs on this machine.
  const send = createFetch(definition.start ? {} : context.env);
  const retry = createRetrier({ name, model: 'of that name', keyVariable: '`headers`' }, clock);

  function address(values: { port: number | undefined; conversation_id: string }) {
    const own = Object.entries(definition.headers ?? {}).map(([key, text]) => [key, fillText(text, values)]);
    const headers = { 'content-type': 'application/json', ...fillHeaders(Object.fromEntries(own), context) };
    return { url: fillUrl(fillText(definition.url, values), context), headers };
  }
  // A missing variable stops the run before anything is started.
  address({ port: 1, conversation_id: '1' });

  // Hold-outs have a service of their own, so that they cannot show in its state or in the errors of other cases.
  const pools = { open: new ProcessPool<Service>(), secret: new ProcessPool<Service>() };
  const poolOf = ({ secret }: AttemptContext) => pools[secret ? 'secret' : 'open'];
  /** A service that could not start is not tried again. */
  let startFailure: string | undefined;

  async function start({ lane }: AttemptContext): Promise<Service> {
    const service = startFailure ? undefined : await startService(definition, context, context.signal, lane);
    if (service && !service.startFailure) return service;
    startFailure ??= service?.startFailure;
    throw new AttemptError('agent', `The service did not start: ${startFailure}`);
  }

  /** A copy of the service serves one attempt at a time, so that its requests to a model are that attempt's. */
  async function takeService(attempt: AttemptContext): Promise<Service> {
    // The start has a time limit of its own.
    const service = await poolOf(attempt).take(
      () => attempt.untimed?.(() => start(attempt)) ?? start(attempt),
      attempt,
    );
    if (service.lane) attempt.lane?.takeOver(service.lane);
    return service;
  }

  return {
    async start(attempt) {
      const { signal } = attempt;
      const service = definition.start && (await takeService(attempt));
      const conversation_id = randomUUID();
      const { url, headers } = address({ port: service?.port, conversation_id });

      async function post(body: string): Promise<string> {
        let response: Response;
        let text: string;
        try {
          response = await send(url, { method: 'POST', headers, body, signal });
          text = isStream(response) ? '' : await response.text();
        } catch (error) {
          signal.throwIfAborted();
          throw await explainLostConnection(error, service);
        }
        if (!response.ok) throw explainStatus(response, text, name, service);
        if (!isStream(response)) return text;
        await response.body?.cancel();
        const fix = 'Turn streaming off in `body`, or read the stream in a `module` agent.';
        throw new AttemptError(
          'agent',
          `The service answered with a stream of events, which passbar does not read. ${fix}`,
        );
      }

      return {
        send: sendWithHistory(attempt, async (turn) => {
          const body = JSON.stringify(fillJson(template, { ...toValues(turn), conversation_id }));
          const text = await retry(() => post(body), signal);
          return readReportedTranscript(readResponse(text, definition), turn.prompt, context.prices, turn.turn);
        }),
        async close() {
          // It may still be working on this attempt.
          if (signal.aborted) await service?.close();
          if (service) poolOf(attempt).give(service);
        },
      };
    },
    close: async () => void (await Promise.all([pools.open.close(), pools.secret.close()])),
  };
}

/** A stream splits words between its events, so a check on its raw text would miss what it forbids. */
const isStream = ({ ok, headers }: Response) =>
  ok &&
  (/event-stream|ndjson|jsonl/i.test(headers.get('content-type') ?? '') || headers.has('x-vercel-ai-data-stream'));

const toValues = ({ prompt, messages, attachments }: TurnRequest) => ({
  prompt,
  messages: [...messages.map(({ role, text }) => ({ role, content: text })), { role: 'user', content: prompt }],
  attachments: attachments.map(({ name, mediaType, data }) => ({ name, media_type: mediaType, data })),
});

const toPeer = (service: Service | undefined) => (service ? 'started_service' : 'service');

async function explainLostConnection(error: unknown, service: Service | undefined): Promise<Error> {
  const reason = describeFetchError(error);
  const blame = findBlame(toPeer(service), undefined);
  if (!service) return new AttemptError(blame, `The service could not be reached: ${reason}`);
  const ending = await Promise.race([service.ended, setTimeout(crashMs)]);
  return new AttemptError(blame, ending ? `The service ended: ${ending}` : `The service did not answer: ${reason}`);
}

/** Only a request that was surely not carried out is sent again. After other failures, the whole attempt is made again. */
function explainStatus(
  { status, headers }: Response,
  text: string,
  agent: string,
  service: Service | undefined,
): Error {
  const message = shorten(text, 300) || 'no text';
  if (status === 429 || status === 503) return new ApiError({ status, message, retryAfterMs: readRetryAfter(headers) });
  const blame = findBlame(toPeer(service), status);
  if (blame === 'unauthorized') return toRefusedAccess(`The service of ${agent}`, `${status} ${message}`);
  return new AttemptError(blame, `The service answered ${status}: ${message}`);
}

/** Returns the response as a module would report it. */
function readResponse(text: string, { answer, transcript }: HttpDefinition): unknown {
  if (!answer && !transcript) return text;
  const refuse = (problem: string) => new AttemptError('agent', `The response ${problem}: ${shorten(text, 200)}`);
  const json = parseOrUndefined(text);
  if (json === undefined) throw refuse('is not JSON');
  const reported = transcript ? readPath(json, transcript) : {};
  if (!isMapping(reported)) throw refuse(`has no object at \`${transcript}\``);
  if (!answer) return reported;
  const value = readPath(json, answer);
  if (value === undefined || value === null) throw refuse(`has nothing at \`${answer}\``);
  return { ...reported, ...(typeof value === 'string' ? { answer: value } : { output: value }) };
}
