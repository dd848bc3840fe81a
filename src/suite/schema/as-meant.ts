import { type Document, isMapping, type Key } from '../document.ts';
import { type Shape, shapeAt, typesOf } from './shape.ts';

/**
 * A copy of a document's value with each scalar in the type that its place asks for. Where text is wanted, `007` and
 * `1280.00` stay as they were typed, not 7 and 1280; where it is not, `"3"` is a number and `yes` is true.
 */
export function asMeant(schema: Shape, document: Document): unknown {
  const convert = (shape: Shape, value: unknown, path: Key[]): unknown => {
    const branch = (type: string) => shape.anyOf?.find((one) => typesOf(one).includes(type)) ?? shape;
    if (Array.isArray(value)) {
      const { items } = branch('array');
      return items ? value.map((item, index) => convert(items, item, [...path, index])) : value;
    }
    const types = typesOf(shape);
    if (isMapping(value)) {
      if (!types.includes('object')) return value;
      const mapping = branch('object');
      return Object.fromEntries(
        Object.entries(value).map(([key, part]) => [key, convert(shapeAt(mapping, key), part, [...path, key])]),
      );
    }
    if (typeof value === 'string') return types.includes('string') ? value : fromText(value, types);
    if (value === null || value === undefined || !types.includes('string')) return value;
    if (types.includes(typeof value) && typeof value === 'boolean') return value;
    const typed = document.locate(path).text ?? String(value);
    return (types.includes('number') || types.includes('integer')) && typed === String(value) ? value : typed;
  };
  return convert(schema, document.value, []);
}

function fromText(written: string, types: string[]): unknown {
  const text = written.normalize('NFKC').replace('−', '-').trim();
  if (types.includes('boolean') && /^(true|yes|y|1)$/i.test(text)) return true;
  if (types.includes('boolean') && /^(false|no|n|0)$/i.test(text)) return false;
  const numeric = types.includes('number') || types.includes('integer');
  return numeric && /^[+-]?\d+(\.\d+)?(e[+-]?\d+)?$/i.test(text) ? Number(text) : written;
}
