import { isDeepStrictEqual } from 'node:util';
import type { Edit } from '../core/baseline.ts';
import { clip } from './plain-text.ts';
import { isMapping } from './values.ts';

const [mostShown, context] = [120, 30];

/** Writes two values as JSON. Long ones start a little before the place where they part. */
export function showEdit(key: string, was: unknown, now: unknown): Edit {
  const [before, after]: (string | undefined)[] = [JSON.stringify(was), JSON.stringify(now)];
  let shared = 0;
  while (before?.[shared] !== undefined && before[shared] === after?.[shared]) shared += 1;
  const start = Math.max(before?.length ?? 0, after?.length ?? 0) > mostShown ? shared - context : 0;
  const cut = (text: string | undefined) => text && clip(start > 0 ? `…${text.slice(start)}` : text, mostShown);
  return { key, before: cut(before), after: cut(after) };
}

const toJson = (value: unknown) => JSON.parse(JSON.stringify([value]));

/** Lists where two values differ. It goes into the keys of two mappings, and is never empty for unequal values. */
export function listEdits(key: string, was: unknown, now: unknown): Edit[] {
  if ((was === undefined) === (now === undefined) && isDeepStrictEqual(toJson(was), toJson(now))) return [];
  if (!isMapping(was) || !isMapping(now)) return [showEdit(key, was, now)];
  const [before, after] = [new Map(Object.entries(was)), new Map(Object.entries(now))];
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((name) =>
    listEdits(key ? `${key}.${name}` : name, before.get(name), after.get(name)),
  );
}
