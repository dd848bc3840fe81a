import { findJsonSpans } from '../embedded-json.ts';
import { listJsonTexts } from '../values.ts';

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

// Rewrites the many notations of a figure into one: ASCII digits, `'` between thousands, `/` and `^`.

/** Unicode keeps each script's ten digits together and in order. */
function toAsciiDigit(digit: string): string {
  const code = digit.codePointAt(0) ?? 0;
  let first = code;
  while (/\p{Nd}/u.test(String.fromCodePoint(first - 1))) first--;
  return String((code - first) % 10);
}

/** In JSON a comma always separates values, and a string's `\n` is not a letter. */
function spellOutJson(text: string): string {
  let result = '';
  let end = 0;
  for (const { text: json, value, start } of findJsonSpans(text)) {
    if (value === undefined || text[start + json.length] === '(') continue;
    result += `${text.slice(end, start)}[${listJsonTexts(value).join('; ')}]`;
    end = start + json.length;
  }
  return result + text.slice(end);
}

const group = String.raw`\{(?:[^{}]|\{[^{}]{0,40}\}){0,80}\}`;
const latexFraction = new RegExp(String.raw`(-?)\\[dtc]?frac *(${group}|\d) *(${group}|\d)`, 'g');

/** A fraction or a root of anything but plain numbers has no value that can be read, and its parts are not numbers. */
const fromLatex = (text: string) =>
  text
    .replace(/\{([,.])\}|\\([$%])|\\!/g, '$1$2')
    .replace(/\\[,;: ]|(?<=\d)~/g, ' ')
    .replace(latexFraction, (_, sign: string, ...parts: string[]) => {
      const fraction = parts.slice(0, 2).map((part) => part.replace(/[{},]/g, '').trim());
      return /^-?\d+\/\d+$/.test(fraction.join('/')) ? ` ${sign}${fraction.join('/')}` : ' ? ';
    })
    .replace(new RegExp(String.raw`\\sqrt(?:\[\d\])? *(?:${group}|\d+)`, 'g'), '√')
    .replace(/\\pi\b/g, 'π')
    .replace(/\\(?:times|cdot)(?![a-z])/g, '×')
    .replace(/\\(?:text|math)[a-z]{0,4}\{([^{}]{0,80})\}/g, '$1')
    .replace(/([_^])\{(-?\w{1,20})\}/g, '$1$2')
    .replace(/\\(?:approx|div|[lg]eq?|quad|pm|sim)(?=\d)/g, ' ');

export const normalizeNotation = (text: string): string =>
  fromLatex(spellOutJson(text))
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    // Between ordinary digits the wide comma separates the items of a list.
    .replace(/(?<![０-９])，/g, ', ')
    .replace(/[！-～]/g, (wide) => wide.normalize('NFKC'))
    .replace(/[^\P{Nd}0-9]/gu, toAsciiDigit)
    .replace(
      /[⁰¹²³⁴-⁹]{1,3}(?=⁄)|(?<=⁄)[₀-₉]+/g,
      (small, at, all) => (all[at - 1] === '⁄' ? '' : ' ') + small.normalize('NFKC'),
    )
    .replace(/[⁰¹²³⁴-⁹⁺⁻]+/g, (raised) => `^${raised.normalize('NFKC')}`)
    .replace(/(\d?)([¼-¾⅐-⅞])/g, (_, whole, fraction) => `${whole && `${whole} `}${fraction.normalize('NFKC')}`)
    .replace(/[‐-–−﹣]/g, '-')
    .replace(/[⁄∕]/g, '/')
    .replaceAll('٫', '.')
    .replace(/(?<=\d)[\u00a0\u2009\u202f’٬_](?=\d{3}(?!\d))/g, "'")
    .replace(/[\u00a0\u2009\u202f]/g, ' ')
    .replace(/(?<![\d\p{Lu}\p{Ll}]|\d[.,:/'^]|[\p{Lu}\p{Ll}]-|#)[1-9]\d{0,2}(?: \d{3}(?![\d/]))+/gu, (spaced) =>
      spaced.replaceAll(' ', "'"),
    )
    .replace(/(?<=\d)\*\*(?=-?\d)/g, '^')
    .replace(/(?<=\d) and (?:a |one[- ])half\b/gi, ' 1/2')
    .replace(/(?<=\d)(?: and |-| {2})(?=\d{1,2}\/\d{1,2}(?![\d/]))/g, ' ')
    .replace(/(?<=^|[^\d%\s] |\n)(?:negative|minus) (?=\p{Sc}?\d)|[负負](?=\d)/giu, '-');
