import { AttemptError } from '../../core/errors.ts';
import { parseOrUndefined } from '../../text/embedded-json.ts';
import { isMapping } from '../../text/values.ts';
import { shorten } from '../../text/wording.ts';
import type { HttpDefinition } from './definition.ts';
import { joinKnownStream, joinPieces, splitStream } from './stream.ts';
import { readPath } from './template.ts';

/** What a service answered to one turn. */
interface ServiceReply {
  /** The reply as a module would report it. */
  reported: unknown;
  /** The JSON value of the response, or those of its events. */
  values: unknown[];
}

/** Throws an `ApiError` for a stream that is cut or reports an error. */
export function readResponse(text: string, headers: Headers, { answer, transcript }: HttpDefinition): ServiceReply {
  const refuse = (problem: string) => new AttemptError('agent', `The response ${problem}: ${shorten(text, 200)}`);
  const events = splitStream(text, headers, Boolean(answer || transcript));
  const values = events?.map(({ value }) => value) ?? [parseOrUndefined(text)];
  const known = events && joinKnownStream(events, headers);
  const given = transcript ? values.map((value) => readPath(value, transcript)).findLast(isMapping) : {};
  if (known) return { values, reported: { ...known, ...(transcript !== '$' && given) } };
  if (!events && !answer && !transcript) return { values, reported: text };

  if (!events && values[0] === undefined) throw refuse('is not JSON');
  if (!given) throw refuse(`has no object at \`${transcript}\``);
  if (transcript && !answer) return { values, reported: given };
  const value = events ? joinPieces(events, answer) : readPath(values[0], answer ?? '');
  if (value === undefined || value === null)
    throw refuse(answer ? `has nothing at \`${answer}\`` : 'is a stream that needs `answer`, the path to its text');
  return { values, reported: { ...given, ...(typeof value === 'string' ? { answer: value } : { output: value }) } };
}
