import { parseOrUndefined } from '../../text/embedded-json.ts';
import { isMapping } from '../../text/values.ts';

const placeholder = /\{\{\s*([^{}\s]*)\s*\}\}/g;
const wholePlaceholder = new RegExp(`^${placeholder.source}$`);

/** Lists the names that a template's texts write as `{{name}}`. */
export const listPlaceholders = (template: unknown): string[] =>
  [...(JSON.stringify(template) ?? '').matchAll(placeholder)].map(([, name = '']) => name);

/** Fills a text in one pass, so nothing in a value is ever expanded. */
export const fillText = (text: string, values: Record<string, unknown>): string =>
  text.replace(placeholder, (_, name: string) => {
    const value = values[name];
    return typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
  });

/** Fills the texts of a JSON value. A text that is only a placeholder takes the type of its value, such as a list. */
export function fillJson(template: unknown, values: Record<string, unknown>): unknown {
  if (Array.isArray(template)) return template.map((item) => fillJson(item, values));
  if (isMapping(template)) {
    return Object.fromEntries(Object.entries(template).map(([key, item]) => [key, fillJson(item, values)]));
  }
  if (typeof template !== 'string') return template;
  const name = wholePlaceholder.exec(template)?.[1];
  return name === undefined ? fillText(template, values) : values[name];
}

const defaultBody = { prompt: '{{prompt}}', messages: '{{messages}}', conversation_id: '{{conversation_id}}' };

/** A `body` may be written as JSON text, where a placeholder needs no quotes. Returns undefined if it is not JSON. */
export function parseBody(body: unknown = defaultBody): unknown {
  if (typeof body !== 'string') return body;
  const quoted = body.replace(/"(?:[^"\\]|\\.)*"|\{\{\s*\w+\s*\}\}/g, (part) => (part[0] === '"' ? part : `"${part}"`));
  return parseOrUndefined(quoted);
}

/** Follows a path such as `reply.text` or `choices[0].message.content`. The index -1 is the last item. */
export function readPath(value: unknown, path: string): unknown {
  const keys = path.replace(/^\$(?=$|[.[])/, '').split(/[.[\]]+/);
  return keys.filter(Boolean).reduce((part: unknown, key) => {
    if (Array.isArray(part)) return /^-?\d+$/.test(key) ? part.at(Number(key)) : undefined;
    return isMapping(part) && Object.hasOwn(part, key) ? part[key] : undefined;
  }, value);
}
