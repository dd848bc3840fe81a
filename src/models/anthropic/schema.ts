import { transformJSONSchema } from '@anthropic-ai/sdk/lib/transform-json-schema';
import { isMapping, toMapping } from '../../text/values.ts';
import { type JsonSchema, listSubschemas, renameDefinitions } from '../subschemas.ts';

/** The API allows only the properties that an object's own `properties` lists. A map would then always be empty. */
function canBeClosed(schema: JsonSchema): boolean {
  const { properties, additionalProperties, required } = schema;
  const names = isMapping(properties) ? Object.keys(properties) : [];
  if (names.length === 0 && additionalProperties !== false) return false;
  if (isMapping(additionalProperties) && Object.keys(additionalProperties).length > 0) return false;
  if (['patternProperties', 'anyOf', 'oneOf', 'allOf'].some((key) => key in schema)) return false;
  return !Array.isArray(required) || required.every((name) => names.includes(name));
}

function canBeEnforced(root: JsonSchema): boolean {
  const definitions = new Map(Object.entries(root.$defs ?? {}).map(([name, part]) => [`#/$defs/${name}`, part]));
  const accepted = new Set<unknown>();
  const accepts = (schema: unknown, ancestors: unknown[]): boolean => {
    if (accepted.has(schema)) return true;
    // A schema that is its own ancestor is recursive, and the API answers it with a 400.
    if (!isMapping(schema) || ancestors.includes(schema)) return false;
    if ([schema.type].flat().includes('object') && !canBeClosed(schema)) return false;
    if (Array.isArray(schema.allOf) && schema.allOf.length > 1) return false;
    const target = typeof schema.$ref === 'string' ? [definitions.get(schema.$ref)] : [];
    if (![...listSubschemas(schema), ...target].every((part) => accepts(part, [...ancestors, schema]))) return false;
    accepted.add(schema);
    return true;
  };
  return accepts(root, []);
}

/** The API refuses a schema with more. */
const mostOptionalKeys = 24;

function countOptionalKeys(schema: JsonSchema): number {
  const own = Object.keys(toMapping(schema.properties)).filter((name) => ![schema.required].flat().includes(name));
  return listSubschemas(schema).reduce((sum: number, part) => sum + countOptionalKeys(toMapping(part)), own.length);
}

/** Returns the part of a schema that the Messages API enforces, or undefined if that part would rule out good answers. */
export function convertSchema(original: JsonSchema): JsonSchema | undefined {
  const schema = renameDefinitions(original);
  try {
    return canBeEnforced(schema) && countOptionalKeys(schema) <= mostOptionalKeys
      ? transformJSONSchema(schema)
      : undefined;
  } catch {
    // The SDK refuses a schema in which some part has no `type`.
    return undefined;
  }
}
