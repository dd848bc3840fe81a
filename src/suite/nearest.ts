import { closest, distance } from 'fastest-levenshtein';

const fold = (word: string) => word.toLowerCase().replace(/[\s_-]/g, '');

/** The known word that a mistyped one was most likely meant to be. */
export function nearest(word: string, known: readonly string[]): string | undefined {
  if (known.length === 0 || word.length > 200) return undefined;
  const typed = fold(word);
  const folded = known.map(fold);
  const best = closest(typed, folded);
  if (distance(typed, best) <= Math.max(2, typed.length / 4)) return known[folded.indexOf(best)];
  return known.find(
    (name) => typed.length > 3 && name.length > 3 && (fold(name).startsWith(typed) || typed.startsWith(fold(name))),
  );
}

/** The fix for a word that is not one of `known`. */
export function suggest(word: string, known: readonly string[]): string {
  const meant = nearest(word, known);
  return meant ? `Did you mean \`${meant}\`?` : `Use one of: ${known.join(', ')}.`;
}
