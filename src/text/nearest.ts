import { closest, distance } from 'fastest-levenshtein';

/** A name without the differences that people do not mean: letter case, width and separators. */
export const normalizeName = (word: string): string =>
  word
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_.-]/g, '');

/** The known word that a mistyped one was most likely meant to be. */
export function findNearest(word: string, known: readonly string[]): string | undefined {
  if (known.length === 0 || word.length > 200) return undefined;
  const typed = normalizeName(word);
  const plain = known.map(normalizeName);
  const best = closest(typed, plain);
  if (distance(typed, best) <= Math.max(2, typed.length / 4)) return known[plain.indexOf(best)];
  return known.find(
    (name) =>
      typed.length > 3 &&
      name.length > 3 &&
      (normalizeName(name).startsWith(typed) || typed.startsWith(normalizeName(name))),
  );
}

/** The fix for a word that is not one of `known`. */
export function suggest(word: unknown, known: readonly string[]): string {
  const meant = typeof word === 'string' && findNearest(word, known);
  return meant
    ? `Did you mean \`${meant}\`?`
    : `Use one of: ${known.slice(0, 30).join(', ')}${known.length > 30 ? ', ...' : '.'}`;
}
