import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import type { Agent, AgentContext, AttemptContext } from '../../core/agent.ts';
import { AttemptError } from '../../core/errors.ts';
import { findBlame, toRefusedAccess } from '../../core/peer-failures.ts';
import { ApiError, readRetryAfter } from '../../models/api-errors.ts';
import { createRetrier } from '../../models/retries.ts';
import { createFetch, describeFetchError } from '../../system/http/fetch.ts';
import { fillHeaders, fillUrl } from '../../system/http/variables.ts';
import { parseOrUndefined } from '../../text/embedded-json.ts';
import { isMapping } from '../../text/values.ts';
import { shorten } from '../../text/wording.ts';
import type { TurnRequest } from '../chat-history.ts';
import { sendWithHistory } from '../chat-history.ts';
import { readReportedTranscript } from '../reported-transcript.ts';
import type { HttpDefinition } from './definition.ts';
import type { Service } from './service.ts';
import { createServicePool, startService } from './service.ts';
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
  const start = () => startService(definition, context, context.signal);
  const pools = { open: createServicePool(start), secret: createServicePool(start) };
  // The service starts now, so that the wait does not count as the time of an attempt.
  if (definition.start && !context.scripted) await pools.open.release(await pools.open.get());
  const poolOf = ({ secret }: AttemptContext) => pools[secret ? 'secret' : 'open'];

  /** An SDK reads its address from the environment, so an attempt with a lane needs a service of its own. */
  async function findService(attempt: AttemptContext): Promise<Service | undefined> {
    if (!definition.start) return undefined;
    const service = await (attempt.lane
      ? startService(definition, context, attempt.signal, attempt.lane)
      : poolOf(attempt).get());
    if (!service.startFailure) return service;
    attempt.signal.throwIfAborted();
    throw new AttemptError('agent', `The service did not start: ${service.startFailure}`);
  }

  return {
    async start(attempt) {
      const { signal } = attempt;
      const service = await findService(attempt);
      const conversation_id = randomUUID();
      const { url, headers } = address({ port: service?.port, conversation_id });

      let seemsStuck = false;

      async function post(body: string): Promise<string> {
        const sent = performance.now();
        let response: Response;
        let text: string;
        try {
          response = await send(url, { method: 'POST', headers, body, signal });
          text = isStream(response) ? '' : await response.text();
        } catch (error) {
          // An attempt that spent its time waiting for a restart must not cause the next one.
          seemsStuck = signal.aborted && performance.now() - sent > (context.timeout * 1000) / 2;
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
        close: async () => (attempt.lane ? service?.stop() : service && poolOf(attempt).release(service, seemsStuck)),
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
