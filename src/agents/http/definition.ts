import Type, { type Static } from 'typebox';
import type { Problem } from '../../core/errors.ts';
import { type Document, getPart, problemAt } from '../../documents/document.ts';
import { closed, positive, text } from '../../documents/schema/builders.ts';
import { findHeaderProblems, findUrlProblems, headersKey } from '../../documents/schema/http.ts';
import { suggest } from '../../text/names.ts';
import { commonKeys } from '../keys.ts';
import { fillText, listPlaceholders, parseBody } from './template.ts';

export const httpSchema = closed({
  type: Type.Literal('http'),
  url: Type.String({ minLength: 1, description: 'Where each turn is sent, with POST.' }),
  headers: headersKey,
  body: Type.Optional(
    Type.Unsafe<unknown>({
      type: ['object', 'array', 'string'],
      description:
        'The JSON to send, with placeholders such as `{{prompt}}`. Default: an object with `prompt`, `messages` and `conversation_id`.',
    }),
  ),
  answer: text(
    'The path to the reply in a JSON response, such as `choices[0].message.content`, or to its piece in each event of a stream. A value that is not text is structured output. Default: the whole response, as text.',
  ),
  transcript: text(
    'The path to a transcript in the response, or `$` for all of it, also for a stream that shows its tool calls. Checks of state need this key. Checks of tool calls and tokens need it or `start`.',
  ),
  conversation_id: text(
    'Where the service gives its own id for `{{conversation_id}}`: a path in the response, or `header:` and a name. Default: passbar makes the id.',
  ),
  start: Type.Optional(
    Type.Array(Type.String(), {
      minItems: 1,
      description:
        'The program and arguments that start the service on the port in `PORT`. It runs in the project root, without a shell.',
    }),
  ),
  ready: text(
    'A path, such as `/health`, that answers with 2xx once the service is ready. Default: wait until the port is open.',
  ),
  start_timeout: positive('Seconds to wait until the service is ready. Default: 60.'),
  ...commonKeys,
});

export type HttpDefinition = Static<typeof httpSchema>;

/** The placeholders that each key may contain. */
const placeholders = {
  url: ['port', 'conversation_id'],
  headers: ['port', 'conversation_id'],
  body: ['prompt', 'messages', 'ui_messages', 'conversation_id', 'attachments'],
  start: ['port'],
};

export const listUsed = ({ url, headers, body }: HttpDefinition): string[] =>
  listPlaceholders([url, headers, parseBody(body)]);

export const sendsHistory = (definition: HttpDefinition): boolean =>
  listUsed(definition).some((name) => name.endsWith('messages'));

export function* findHttpProblems(definition: HttpDefinition, document: Document): Generator<Problem> {
  const { url, headers, start } = definition;
  const at = (key: string, message: string, fix: string) =>
    problemAt(getPart(document, key), `\`${getPart(document, key).name}\` ${message}.`, fix);

  for (const [key, known] of Object.entries(placeholders)) {
    for (const name of listPlaceholders(getPart(document, key).value).filter((name) => !known.includes(name))) {
      yield at(key, `contains {{${name}}}, which cannot be filled in there`, suggest(name, known));
    }
  }
  yield* findUrlProblems(url && fillText(url, { port: 1, conversation_id: 1 }), getPart(document, 'url'));
  yield* findHeaderProblems(headers, getPart(document, 'headers'));

  const body = parseBody(definition.body);
  if (body === undefined) yield at('body', 'is not JSON', 'Write it as a mapping, as in `{ question: "{{prompt}}" }`.');
  else if (!listPlaceholders(body).includes('prompt') && !sendsHistory(definition)) {
    yield at('body', 'never sends the prompt', 'Add "{{prompt}}" or "{{messages}}" to it, with the quotes.');
  }

  const idPlace = definition.conversation_id;
  if (idPlace && !listUsed(definition).includes('conversation_id'))
    yield at('conversation_id', 'is never sent back', 'Add "{{conversation_id}}" to `body`, `url` or `headers`.');
  if (idPlace?.startsWith('header:') && !/^header:\s*[\w-]+$/.test(idPlace))
    yield at('conversation_id', 'names no header', 'Write it as in `header:X-Session-Id`.');

  // On a fixed port, one service would answer for both the head and the base.
  if (start && url && !listPlaceholders(url).includes('port')) {
    yield at(
      'url',
      'has no {{port}}, and `start` runs the service on a free port',
      'Write http://127.0.0.1:{{port}}/…',
    );
  }
  if (getPart(document, 'start').value !== undefined) return;
  const addStart = 'Add `start`, the command that runs the service, or remove this.';
  if (listPlaceholders([url, headers]).includes('port')) yield at('url', 'uses {{port}} without `start`', addStart);
  for (const key of ['ready', 'start_timeout', 'env', 'script'] as const) {
    if (definition[key] !== undefined) yield at(key, 'has no effect without `start`', addStart);
  }
}
