import { isMapping } from '../text/values.ts';

export type JsonSchema = Record<string, unknown>;

/** Lists the schemas directly inside this one, as far as model APIs read them. */
export function listSubschemas({ properties, $defs, items, anyOf, oneOf, allOf }: JsonSchema): unknown[] {
  const named = [properties, $defs].flatMap((parts) => (isMapping(parts) ? Object.values(parts) : []));
  return [...named, ...[items, anyOf, oneOf, allOf].flatMap((parts) => parts ?? [])];
}

/** Older drafts of JSON Schema say `definitions`, and model APIs know only `$defs`. */
export function renameDefinitions({ definitions, ...schema }: JsonSchema): JsonSchema {
  if (!isMapping(definitions) || '$defs' in schema) return schema;
  const rename = (key: string, value: unknown) =>
    key === '$ref' && typeof value === 'string' ? value.replace(/^#\/definitions\//, '#/$$defs/') : value;
  return JSON.parse(JSON.stringify({ ...schema, $defs: definitions }, rename));
}
