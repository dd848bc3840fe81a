import { parseOrUndefined } from '../../text/embedded-json.ts';
import { isTooDeep, toMapping } from '../../text/values.ts';
import { wires } from '../wire/formats.ts';
import { listMappings, readMessage } from '../wire/reading.ts';
import type { Fields } from '../wire/wire.ts';
import type { WireRequest } from './server.ts';

/** Passes each text of a request's system prompt through `edit`. A request that it leaves alone keeps its bytes. */
export function editSystemPrompt(request: WireRequest, edit: (text: string) => string): WireRequest {
  if (!wires.some(({ matches }) => matches(request.path))) return request;
  const body = toMapping(parseOrUndefined(request.body.toString()));
  let isEdited = false;
  function visit(holder: Fields, key: string): void {
    const text = holder[key];
    if (typeof text !== 'string') {
      for (const part of listMappings(text)) visit(part, 'text');
      return;
    }
    const edited = edit(text);
    if (edited === text) return;
    // The APIs refuse an empty text.
    holder[key] = edited.trim() === '' ? '.' : edited;
    isEdited = true;
  }
  visit(body, 'system');
  visit(body, 'instructions');
  visit(toMapping(body.systemInstruction ?? body.system_instruction), 'parts');
  for (const message of listMappings(body.messages ?? body.input)) {
    if (readMessage(message).role === 'system') visit(message, 'content');
  }
  if (!isEdited || isTooDeep(body)) return request;
  const bytes = Buffer.from(JSON.stringify(body));
  return { ...request, headers: { ...request.headers, 'content-length': `${bytes.length}` }, body: bytes };
}
