import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import type { Agent, AgentContext } from '../../core/agent.ts';
import { AttemptError } from '../../core/errors.ts';
import { findBlame, toRefusedAccess } from '../../core/peer-failures.ts';
import type { ApiFailure } from '../../models/api-errors.ts';
import { ApiError, readRetryAfter } from '../../models/api-errors.ts';
import { createRetrier } from '../../models/retries.ts';
import { createFetch, describeFetchError } from '../../system/http/fetch.ts';
import { fillHeaders, fillUrl } from '../../system/http/variables.ts';
import { shorten } from '../../text/wording.ts';
import type { TurnRequest } from '../chat-history.ts';
import { sendWithHistory } from '../chat-history.ts';
import { readReportedTranscript } from '../reported-transcript.ts';
import { ServiceCopies } from './copies.ts';
import type { HttpDefinition } from './definition.ts';
import { listUsed, sendsHistory } from './definition.ts';
import { ClientMemory } from './memory.ts';
import { readResponse } from './response.ts';
import type { Service } from './service.ts';
import { fillJson, fillText, parseBody } from './template.ts';

/** A connection breaks a moment before the crash of its process is seen. */
const crashMs = 500;

export async function createHttpAgent(definition: HttpDefinition, context: AgentContext): Promise<Agent> {
  const { name, clock } = context;
  const idPlace = definition.conversation_id;
  const template = parseBody(definition.body);
  // A proxy cannot reach a service that runs on this machine.
  const send = createFetch(definition.start ? {} : context.env);
  const retry = createRetrier({ name, model: 'of that name', keyVariable: '`headers`' }, clock);

  /** Until the service has issued an id, a header that needs one is left out. */
  function address(port: number | undefined, id: string | number | undefined) {
    // The id is put in last, so that a `${NAME}` in it is never filled from the environment.
    const mark = randomUUID();
    const own = Object.entries(definition.headers ?? {}).map(([key, text]) => [
      key,
      fillText(text, { port, conversation_id: mark }),
    ]);
    const filled = Object.entries(fillHeaders(Object.fromEntries(own), context))
      .filter(([, text]) => id !== undefined || !text.includes(mark))
      .map(([key, text]) => [key, text.replaceAll(mark, () => `${id}`)]);
    const headers: Record<string, string> = { 'content-type': 'application/json', ...Object.fromEntries(filled) };
    const url = fillText(definition.url, { port, conversation_id: encodeURIComponent(id ?? '') });
    return { url: fillUrl(url, context), headers };
  }
  // A missing variable stops the run before anything is started.
  address(1, 1);

  // Hold-outs have a service of their own, so that they cannot show in its state or in the errors of other cases.
  const pools = { open: new ServiceCopies(definition, context), secret: new ServiceCopies(definition, context) };

  return {
    async start(attempt) {
      const { signal } = attempt;
      const copies = pools[attempt.secret ? 'secret' : 'open'];
      const service = definition.start && (await copies.take(attempt));
      const memory = new ClientMemory();
      const ownId = randomUUID();

      async function explainLostConnection(error: unknown): Promise<never> {
        signal.throwIfAborted();
        const reason = describeFetchError(error);
        const blame = findBlame(toPeer(service), undefined);
        if (!service) throw new AttemptError(blame, `The service could not be reached: ${reason}`);
        const ending = await Promise.race([service.ended, setTimeout(crashMs)]);
        if (ending) copies.excuse(service, ending, attempt);
        throw new AttemptError(
          blame,
          ending ? `The service ended: ${ending}` : `The service did not answer: ${reason}`,
        );
      }

      async function post(turn: TurnRequest): Promise<unknown> {
        const conversation_id = idPlace ? memory.issuedId : ownId;
        const { url, headers } = address(service?.port, conversation_id);
        const response = await send(url, {
          method: 'POST',
          headers: { ...headers, ...memory.writeCookies(headers.cookie) },
          body: JSON.stringify(fillJson(template, { ...toValues(turn), conversation_id })),
          signal,
        }).catch(explainLostConnection);
        if (service) copies.markAnswered(service);
        memory.keepCookies(response.headers);
        const text = await response.text().catch(explainLostConnection);
        if (!response.ok) throw explainStatus(response, text, name, service);
        try {
          const { reported, values } = readResponse(text, response.headers, definition);
          if (idPlace) memory.keepId(idPlace, response.headers, values);
          return reported;
        } catch (error) {
          throw error instanceof ApiError ? explainStream(error.failure, service) : error;
        }
      }

      /** A service that cannot know the earlier turns would be graded on a new conversation. */
      function requireLink(): void {
        if (idPlace && memory.issuedId === undefined)
          throw new AttemptError(
            'agent',
            `The service gave no id at \`${idPlace}\`, so the conversation cannot go on.`,
          );
        if (sendsHistory(definition) || listUsed(definition).includes('conversation_id') || memory.hasCookies) return;
        const fix = 'Send {{messages}} or {{conversation_id}}, and set `conversation_id` if the service issues the id.';
        throw new AttemptError('agent', `The service set no cookie, so nothing links this turn to the last. ${fix}`);
      }

      return {
        send: sendWithHistory(attempt, async (turn) => {
          if (turn.turn > 1 && !attempt.simulating) requireLink();
          return readReportedTranscript(await retry(() => post(turn), signal), turn.prompt, context.prices, turn.turn);
        }),
        async close() {
          // It may still be working on this attempt.
          if (signal.aborted) await service?.close();
          if (service) copies.give(service);
        },
      };
    },
    close: async () => void (await Promise.all([pools.open.close(), pools.secret.close()])),
  };
}

function toValues({ prompt, messages: earlier, attachments }: TurnRequest) {
  const messages = [...earlier, { role: 'user', text: prompt }];
  return {
    prompt,
    messages: messages.map(({ role, text }) => ({ role, content: text })),
    ui_messages: messages.map(({ role, text }, id) => ({ id: `${id}`, role, parts: [{ type: 'text', text }] })),
    attachments: attachments.map(({ name, mediaType, data }) => ({ name, media_type: mediaType, data })),
  };
}

const toPeer = (service: Service | undefined) => (service ? 'started_service' : 'service');

/** The request was carried out in part, so it is not sent again. Anthropic's 529 is what others call 503. */
function explainStream({ status = 500, message }: ApiFailure, service: Service | undefined): Error {
  const blame = findBlame(toPeer(service), status === 529 ? 503 : status);
  return new AttemptError(blame === 'api' ? blame : 'agent', `The service failed: ${shorten(message, 300)}`);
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
