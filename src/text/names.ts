import { closest, distance } from 'fastest-levenshtein';

/** Makes an id or a file name of the first words of a text. */
export const slugify = (text: string): string =>
  [
    ...(
      text
        .normalize()
        .toLowerCase()
        .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? ['case']
    )
      .slice(0, 6)
      .join('-'),
  ]
    .slice(0, 48)
    .join('');

export function findFreeName(stem: string, taken: (name: string) => boolean): string {
  let name = stem;
  for (let number = 2; taken(name); number++) name = `${stem}-${number}`;
  return name;
}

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

/** What other tools, and people, call our keys. */
const synonyms: Record<string, string> = {
  prompt: 'input question query task message request',
  inputs: 'vars variables',
  expected: 'answer output target ideal gold reference label expectedoutput expectedanswer groundtruth',
  checks: 'assert asserts assertions',
  contains: 'includes icontains containsall',
  not_contains: 'excludes containsnone',
  tool_called: 'tool toolcall',
  arguments: 'args input params parameters',
  unacceptable: 'mustnotmention',
};

const isNegative = (name: string) => /^(un|no[nt]?)|not/.test(name);

/** Returns the key that an unknown one stands for: a synonym, or a typing mistake. A similar word is not enough. */
export function findMeantKey(key: string, known: readonly string[]): string | undefined {
  const typed = normalizeName(key);
  const synonym = known.find((name) => Object.hasOwn(synonyms, name) && synonyms[name]?.split(' ').includes(typed));
  const nearest = synonym ? undefined : findNearest(key, known);
  if (!nearest) return synonym;
  const name = normalizeName(nearest);
  const isSwap = [...typed].sort().join() === [...name].sort().join();
  const isTypo = isSwap || distance(typed, name) <= (typed.length > 6 ? 2 : 1);
  return isTypo && (isSwap || isNegative(typed) === isNegative(name)) ? nearest : undefined;
}

/** The fix for a word that is not one of `known`. */
export function suggest(word: unknown, known: readonly string[], find = findNearest): string {
  const meant = typeof word === 'string' && find(word, known);
  return meant
    ? `Did you mean \`${meant}\`?`
    : `Use one of: ${known.slice(0, 30).join(', ')}${known.length > 30 ? ', ...' : '.'}`;
}
