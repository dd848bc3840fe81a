/** Words that multiply the number before them. A longer word stands before a shorter one that starts it. */
const scaleWords: [string, number][] = [
  ['dozen', 12],
  ['hundred', 1e2],
  [String.raw`thousands?|grand|tausend|tsd|mille|mil|mila|ribu|тыс\p{L}*|ألف|آلاف|हज़ार|हजार`, 1e3],
  ['lakhs?|lacs?|लाख', 1e5],
  [String.raw`milliard\p{L}*|miliard\p{L}*|mrd|mld|billions?|bn|bln|bilh\p{L}+|млрд|миллиард\p{L}*|مليار`, 1e9],
  [
    String.raw`mill?i[oó]n(?:s|en|es|er|e|i)?|mill[oó]n(?:es)?|milh(?:ão|ões)|miljoen|mio|mln|mn|juta|млн|миллион\p{L}*|مليون|ملايين`,
    1e6,
  ],
  ['crores?|करोड़', 1e7],
  ['trillions?|tn|трлн', 1e12],
];

const words = scaleWords.map(
  ([word, scale]) => [new RegExp(String.raw`^\**[ -]?(?:${word})(?![\p{L}\d])`, 'iu'), scale] as const,
);

const letters: Record<string, number> = { k: 1e3, m: 1e6, mm: 1e6, b: 1e9, t: 1e12 };

/** Chinese, Japanese and Korean. 千克 and 百分点 are units, and 만원 is not. */
const signs: [RegExp, number][] = [
  [/^ ?[百백](?!分)/, 1e2],
  [/^ ?[千천](?![克米瓦卡焦赫])/, 1e3],
  [/^(?: ?[万萬]|만)/, 1e4],
  [/^ ?[亿億억]/, 1e8],
  [/^ ?兆(?![瓦赫字帕])|^조(?= ?[\d원])/, 1e12],
];

/** Reads the scale at the start of a text, such as `k`, ` million` or `万`. After money, `m` is not metres. */
export function readScale(text: string, isMoney: boolean): { scale: number; length: number } | undefined {
  const [suffix, letter = ''] =
    (isMoney ? /^ ?(mm|[kmbt])(?![\p{L}\d'-])/iu : /^([kKMBT])(?![\p{Lu}\p{Ll}\d])/u).exec(text) ?? [];
  if (suffix) return { scale: letters[letter.toLowerCase()] ?? 1, length: suffix.length };
  if (!/^\**[ -]?\p{L}/u.test(text)) return undefined;
  for (const [pattern, scale] of [...words, ...signs]) {
    const [found] = pattern.exec(text) ?? [];
    if (found) return { scale, length: found.length };
  }
  return undefined;
}
