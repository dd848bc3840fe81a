import { type Document, isMapping, type Key } from '../document.ts';
import { branchOf, type Shape, shapeAt } from './shape.ts';

/**
 * A copy of a document's value with each scalar in the type that its place asks for. Where text is wanted, `007` and
 * `1280.00` stay as they were typed, not 7 and 1280; where it is not, `"3"` is a number and `yes` is true.
 */
export function asMeant(schema: Shape, document: Document): unknown {
  const path: Key[] = [];

  function convertAt(key: Key, shape: Shape, value: unknown): unknown {
    path.push(key);
    const meant = convert(shape, value);
    path.pop();
    return meant;
  }

  function convert(shape: Shape, value: unknown): unknown {
    if (value === null || value === undefined) return value;
    if (Array.isArray(value)) {
      const items = branchOf(shape, 'array')?.items;
      return items ? value.map((item, index) => convertAt(index, items, item)) : value;
    }
    if (isMapping(value)) {
      const mapping = branchOf(shape, 'object');
      if (!mapping) return value;
      // A spread makes even `__proto__` an own key, which can then be assigned like any other.
      const copy = { ...value };
      for (const key of Object.keys(copy)) copy[key] = convertAt(key, shapeAt(mapping, key), copy[key]);
      return copy;
    }
    if (!branchOf(shape, 'string')) return typeof value === 'string' ? fromText(value, shape) : value;
    if (typeof value === 'string') return value;
    const typed = document.locate(path).text ?? String(value);
    const fits =
      typeof value === 'boolean' ? branchOf(shape, 'boolean') : takesNumbers(shape) && typed === String(value);
    return fits ? value : typed;
  }

  return convert(schema, document.value);
}

const takesNumbers = (shape: Shape) => branchOf(shape, 'number') ?? branchOf(shape, 'integer');

function fromText(written: string, shape: Shape): unknown {
  const text = written.normalize('NFKC').replace('−', '-').trim();
  if (branchOf(shape, 'boolean') && /^(true|yes|y|1|false|no|n|0)$/i.test(text)) return /^[ty1]/i.test(text);
  return takesNumbers(shape) && /^[+-]?\d+(\.\d+)?(e[+-]?\d+)?$/i.test(text) ? Number(text) : written;
}
