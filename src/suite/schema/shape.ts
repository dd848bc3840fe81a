/** The JSON Schema keywords that the schemas of passbar's own files use. */
export interface Shape {
  type?: string | string[];
  description?: string;
  /** Keys that people write here, and the key under which they belong. */
  misplaced?: { keys: string[]; under: string };
  properties?: Record<string, Shape>;
  patternProperties?: Record<string, Shape>;
  additionalProperties?: Shape | boolean;
  items?: Shape;
  anyOf?: Shape[];
  enum?: unknown[];
  const?: unknown;
}

export const typesOf = ({ anyOf, type = [] }: Shape): string[] =>
  anyOf?.flatMap(typesOf) ?? (typeof type === 'string' ? [type] : type);

/** The shape, or the branch of its union, that takes values of a type. */
export function branchOf(shape: Shape, type: string): Shape | undefined {
  if (shape.anyOf) return shape.anyOf.find((branch) => branchOf(branch, type));
  return shape.type === type || (Array.isArray(shape.type) && shape.type.includes(type)) ? shape : undefined;
}

/** The shape of a mapping's value under `key`. */
export function shapeAt({ properties = {}, patternProperties = {}, additionalProperties }: Shape, key: string): Shape {
  const own = Object.hasOwn(properties, key) ? properties[key] : Object.values(patternProperties)[0];
  return own ?? (typeof additionalProperties === 'object' ? additionalProperties : {});
}
