/** Words that multiply the number before them. `*` stands for any ending. */
const scaleWords: [number, string][] = [
  [12, 'dozen'],
  [1e2, 'hundred'],
  [1e3, 'thousand* tausend tsd duizend tusen mille millier* mil mila ribu rb tys tysi* тыс* nghìn ألف آلاف हज़ार हजार'],
  [1e5, 'lakh* लाख'],
  [
    1e6,
    'million* milion* millón millones milhão milhões miljo* milyon mio mln mn juta jt млн миллион* triệu مليون ملايين',
  ],
  [1e7, 'crore* करोड़'],
  [1e9, 'billions? bn bln bilh* milliard* miliar* miljard* milyar mrd mld md млрд миллиард* tỷ مليار अरब'],
  [1e12, 'trillions? tn trilh* trilyon triliun billionen billones biljo* bio трлн триллион* ترليون खरब'],
];

const words = scaleWords.map(([scale, list]) => {
  const choices = list.replaceAll('*', String.raw`\p{L}*`).replaceAll(' ', '|');
  return [new RegExp(String.raw`^\**[ -]?(?:${choices})(?![\p{L}\d])`, 'iu'), scale] as const;
});

const letters: Record<string, number> = { k: 1e3, m: 1e6, mm: 1e6, b: 1e9, t: 1e12 };

/** The scales of Chinese, Japanese and Korean. Units such as 千克 start with the same signs. */
const signs: [RegExp, number][] = [
  [/^ ?[百백](?!分)/, 1e2],
  [/^ ?[千천](?![克米瓦卡焦赫])/, 1e3],
  [/^(?: ?[万萬]|만)/, 1e4],
  [/^ ?[亿億억]/, 1e8],
  [/^ ?兆(?![瓦赫字帕])|^조(?= ?[\d원]|\P{L}|$)/u, 1e12],
];

/** Reads the scale at the start of a text, such as `k`, ` million` or `万`. After money, `m` is not metres. */
export function readScale(text: string, isMoney: boolean): { scale: number; length: number } | undefined {
  const [suffix, letter = ''] =
    (isMoney ? /^ ?(mm|[kmbt])(?![\p{L}\d'-])/iu : /^(?: (?=[kM]))?([kKMBT])(?![\p{Lu}\p{Ll}\d&])/u).exec(text) ?? [];
  if (suffix) return { scale: letters[letter.toLowerCase()] ?? 1, length: suffix.length };
  if (!/^\**[ -]?\p{L}/u.test(text)) return undefined;
  for (const [pattern, scale] of [...words, ...signs]) {
    const [found] = pattern.exec(text) ?? [];
    if (found) return { scale, length: found.length };
  }
  return undefined;
}
