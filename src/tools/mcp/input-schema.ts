import { isDeepStrictEqual } from 'node:util';
import type { Schema } from '../../text/json-schema.ts';
import { isMapping, toMapping } from '../../text/values.ts';

/**
 * MCP allows schemas that model APIs refuse. They want an object with `properties` at the top, with no choice or
 * condition there, and `items` for each array. The calls are still checked against the server's own schema.
 */
export function fitInputSchema(schema: Schema): Schema {
  const { anyOf, oneOf, allOf, not, enum: values, $ref: _, ...plain } = schema;
  const choices = new Map<string, unknown[]>();
  for (const [name, part] of listBranches(schema, schema).flatMap(({ properties }) =>
    Object.entries(toMapping(properties)),
  )) {
    const known = choices.get(name) ?? [];
    if (!known.some((one) => isDeepStrictEqual(one, part))) choices.set(name, [...known, part]);
  }
  const properties = Object.fromEntries(
    [...choices].map(([name, all]) => [name, all.length > 1 ? { anyOf: all } : all[0]]),
  );
  const rules = JSON.stringify({ anyOf, oneOf, allOf, not, enum: values });
  const description = [plain.description, rules !== '{}' && `The input must also match ${rules}`]
    .filter(Boolean)
    .join('\n\n');
  const addItems = (_key: string, part: unknown) =>
    isMapping(part) && [part.type].flat().includes('array') ? { ...part, items: part.items ?? {} } : part;
  return JSON.parse(JSON.stringify({ ...plain, properties, description: description || undefined }, addItems));
}

/** Lists the schema, and those that it joins or refers to. */
function listBranches(schema: Schema, root: Schema, seen = new Set<unknown>()): Schema[] {
  if (seen.has(schema)) return [];
  seen.add(schema);
  const [, group = '', name = ''] = String(schema.$ref).split('/');
  const parts = [schema.anyOf, schema.oneOf, schema.allOf, toMapping(root[group])[name]].flat().filter(isMapping);
  return [schema, ...parts.flatMap((part) => listBranches(part, root, seen))];
}
