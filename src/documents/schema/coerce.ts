import { AmbiguousValue } from '../../text/ambiguous.ts';
import { isMapping } from '../../text/values.ts';
import type { Document, Key } from '../document.ts';
import { comparedMark } from './builders.ts';

/** The JSON Schema keywords that the schemas of passbar's own files use. */
export interface Shape {
  type?: string | string[];
  description?: string;
  $comment?: string;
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

export const listTypes = ({ anyOf, type = [] }: Shape): string[] =>
  anyOf?.flatMap(listTypes) ?? (typeof type === 'string' ? [type] : type);

/** The shape, or the branch of its union, that takes values of a type. */
function findBranch(shape: Shape, type: string): Shape | undefined {
  if (shape.anyOf) return shape.anyOf.find((branch) => findBranch(branch, type));
  return shape.type === type || (Array.isArray(shape.type) && shape.type.includes(type)) ? shape : undefined;
}

/** The shape of a mapping's value under `key`. */
function shapeAt({ properties = {}, patternProperties = {}, additionalProperties }: Shape, key: string): Shape {
  const own = Object.hasOwn(properties, key) ? properties[key] : Object.values(patternProperties)[0];
  return own ?? (typeof additionalProperties === 'object' ? additionalProperties : {});
}

/**
 * A copy of a document's value with each scalar in the type that its place asks for. Where text is wanted, `007` and
 * `1280.00` stay as they were typed, not 7 and 1280; where it is not, `"3"` is a number and `yes` is true.
 */
export function coerceTypes(schema: Shape, document: Document): unknown {
  const path: Key[] = [];

  function convertAt(key: Key, shape: Shape, value: unknown): unknown {
    path.push(key);
    const converted = convert(shape, value);
    path.pop();
    return converted;
  }

  function convert(shape: Shape, value: unknown): unknown {
    if (value === null || value === undefined) return value;
    if (value instanceof AmbiguousValue) return value;
    const isCompared = shape.$comment === comparedMark;
    if (Array.isArray(value)) {
      const items = isCompared ? shape : findBranch(shape, 'array')?.items;
      return items ? value.map((item, index) => convertAt(index, items, item)) : value;
    }
    if (isMapping(value)) {
      const mapping = isCompared ? { additionalProperties: shape } : findBranch(shape, 'object');
      if (!mapping) return value;
      // A spread makes even `__proto__` an own key, which can then be assigned like any other.
      const copy = { ...value };
      for (const key of Object.keys(copy)) copy[key] = convertAt(key, shapeAt(mapping, key), copy[key]);
      return copy;
    }
    if (isCompared && (typeof value === 'number' || typeof value === 'boolean')) {
      const { text = String(value) } = document.locate(path);
      return text === String(value) ? value : new AmbiguousValue(value, text);
    }
    if (!findBranch(shape, 'string')) return typeof value === 'string' ? parseText(value, shape) : value;
    if (typeof value === 'string') return value;
    const typed = document.locate(path).text ?? String(value);
    const fits =
      typeof value === 'boolean' ? findBranch(shape, 'boolean') : takesNumbers(shape) && typed === String(value);
    return fits ? value : typed;
  }

  return convert(schema, document.value);
}

const takesNumbers = (shape: Shape) => findBranch(shape, 'number') ?? findBranch(shape, 'integer');

function parseText(written: string, shape: Shape): unknown {
  const text = written.normalize('NFKC').replace('−', '-').trim();
  if (findBranch(shape, 'boolean') && /^(true|yes|y|1|false|no|n|0)$/i.test(text)) return /^[ty1]/i.test(text);
  return takesNumbers(shape) && /^[+-]?\d+(\.\d+)?(e[+-]?\d+)?$/i.test(text) ? Number(text) : written;
}
