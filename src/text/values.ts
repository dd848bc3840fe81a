import { normalizeText, showValue } from './wording.ts';

export const isMapping = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Lists where `found` differs from `wanted`. An object may have more keys; a list must match item for item. */
export function findDifferences(wanted: unknown, found: unknown, path = ''): string[] {
  if (isMapping(wanted) && isMapping(found)) {
    return Object.entries(wanted).flatMap(([key, value]) => {
      const place = path ? `${path}.${key}` : key;
      return Object.hasOwn(found, key) ? findDifferences(value, found[key], place) : [`${place} is missing`];
    });
  }
  if (Array.isArray(wanted) && Array.isArray(found) && wanted.length === found.length) {
    return wanted.flatMap((value, index) => findDifferences(value, found[index], `${path}[${index}]`));
  }
  if (wanted === found) return [];
  const plain = typeof wanted !== 'object' && typeof found !== 'object';
  const hint =
    plain && normalizeText(String(wanted)) === normalizeText(String(found)) ? ' (only the formatting differs)' : '';
  return [`${path || 'the output'} is ${showValue(found)}, not ${showValue(wanted)}${hint}`];
}
