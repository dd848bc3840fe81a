import type { SentRequest } from '../../core/recording.ts';
import { parseOrUndefined } from '../../text/embedded-json.ts';
import { isMapping } from '../../text/values.ts';
import type { AttemptResult } from '../attempt.ts';
import { withoutMarks } from './noise.ts';

// Requests repeat most of their text, so they are stored and compared in parts. A part is a name, a space and some JSON.

/** These tell the provider who is asking. No model sees them. */
const unseenFields = /^(metadata|client_metadata|user|safety_identifier|prompt_cache_key)$/;

/** These are about the client, its key or the connection. Any other header may change the reply. */
const unseenHeaders =
  /^(host|connection|keep-alive|transfer-encoding|expect|te|accept(-\w+)?|content-(length|type)|user-agent|sec-.*|cookie|x-stainless-.*|x-goog-api-client|x-codex-(turn-metadata|window-id|parent-thread-id)|traceparent|tracestate|baggage|sentry-trace)$|(^|[-_])(auth(orization)?|key|token|secret|password|signature|(session|request|conversation|thread|workspace)[-_]id|organization|project)($|[-_])/;

/** Codex gives each item an id of its own, and each command's output an id and a time. Two samples may not show that. */
const ofCodex =
  /(?<="id":"[a-z]+_)[\da-f]{8}-[\da-f-]{27}(?=")|(?<=Chunk ID: |chunk_id\\":\\")[\da-f]{6}|(?<=Wall time:? |wall_time_seconds\\":)\d[\d.e-]*/g;

const writePart = (name: string, value: unknown) => `${name.replaceAll(' ', '_')} ${JSON.stringify(value)}`;

export const getPartName = (part: string): string => part.slice(0, part.indexOf(' '));

export const readPart = (part: string): unknown => parseOrUndefined(withoutMarks(part.slice(part.indexOf(' ') + 1)));

/** Each item of a list is a part of its own, under the list's name. The order of the fields does not count. */
function splitFields(fields: Record<string, unknown>): string[] {
  return Object.keys(fields)
    .sort()
    .flatMap((name) => {
      const value = fields[name];
      if (value === undefined) return [];
      return Array.isArray(value) && value.length > 0
        ? value.map((item) => writePart(`${name}[]`, item))
        : writePart(name, value);
    });
}

export function splitRequest({ path, headers = {}, body }: SentRequest): string[] {
  const fields = Object.entries(isMapping(body) ? body : { body }).filter(([name]) => !unseenFields.test(name));
  const seen = Object.entries(headers).filter(([name]) => !unseenHeaders.test(name));
  return splitFields(
    Object.fromEntries([...fields, ['@path', path], ...seen.map(([name, value]) => [`@${name}`, value])]),
  ).map((part) => (part.startsWith('input[] ') ? part.replace(ofCodex, '0') : part));
}

/** All that an attempt gave and that a check can read, apart from time and cost. */
export function splitEnding({ attempt, transcript }: AttemptResult): string[] {
  const { outcome, score, passed_checks = [], failed_checks = {} } = attempt;
  return splitFields({
    answer: transcript?.turns?.map(({ answer }) => answer) ?? transcript?.answer,
    output: transcript?.output,
    calls: transcript?.tool_calls.map(({ name, arguments: given, result, error }) => ({ name, given, result, error })),
    state: transcript?.state,
    files: transcript?.diff?.patch,
    hooks: transcript?.hook_blocks,
    stop: transcript?.cut_short,
    error: outcome === 'error' ? attempt.reason : undefined,
    results: { outcome, score, passed: passed_checks.toSorted(), failed: Object.keys(failed_checks).sort() },
  });
}

/** Lists the texts and numbers in a JSON value, each with its key. */
export function listLeaves(value: unknown, key = ''): [key: string, value: unknown][] {
  if (value === null || typeof value !== 'object') return [[key, value]];
  return Object.entries(value).flatMap(([own, item]) => listLeaves(item, Array.isArray(value) ? key : own));
}
