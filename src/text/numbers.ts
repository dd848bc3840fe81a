const CURRENCY_CODE = '(?:USD|EUR|GBP|JPY|CNY|RMB|INR|CHF|CAD|AUD|HKD|KRW)';
const CURRENCY = String.raw`(?:[A-Z]{0,2}\p{Sc}|${CURRENCY_CODE}) ?`;
/** Chinese and Japanese put no space before a number, so only cased letters can start an id. */
const LETTER = String.raw`[\p{Lu}\p{Ll}]`;

/** Digits, and every further group of digits that touches them through one mark. */
const RUN = /(?:(?<![\p{Lu}\p{Ll}\d.)])\.)?\d+(?:(?:[.,:/'-]|[eE][+-]?)\d+)*/gu;
const AFTER_CODE = new RegExp(`(?<!${LETTER})${CURRENCY_CODE}-?$`, 'u');
const AFTER_ID = new RegExp(String.raw`(?:${LETTER}-?|[\p{Lu}\p{Ll}\d]_)$`, 'u');
const BEFORE_ID = new RegExp(String.raw`^${LETTER}+\d`, 'u');
/** A hyphen that follows a word or a figure joins; any other is a sign, on either side of the currency. */
const AFTER_SIGN = new RegExp(String.raw`(?:(?<![\p{Lu}\p{Ll}\d%°-])|${CURRENCY_CODE})-\**(?:${CURRENCY})?$`, 'u');
const SCALE = /^(?:[kK]\b| ?(?:thousand|million|billion)\b| ?[万亿])/;
const POWERS: Record<string, number> = { k: 3, K: 3, thousand: 3, 万: 4, million: 6, 亿: 8, billion: 9 };
const LIST_MARKER = /^[ \t]*\d{1,2}[.)] (?=\S)/gm;

function asciiForms(text: string): string {
  return (
    text
      // Between ordinary digits the wide comma separates the items of a list.
      .replace(/(?<![０-９])，/g, ', ')
      .replace(/[！-～]/g, (wide) => wide.normalize('NFKC'))
      .replace(/[‐-–−﹣]/g, '-')
      .replace(/(?<=\d)[\u00a0\u2009\u202f’](?=\d{3}(?!\d))/g, "'")
  );
}

/** The values in a run that has no hyphen, as JavaScript spells them. A time, a fraction or a version has none. */
function spellings(run: string): string[] {
  if (/^\d*\.?\d+(?:e[+-]?\d+)?$/i.test(run)) return [run];
  if (/^[1-9]\d{0,2}(?:(?:[,']\d{3})+|(?:,\d\d)+,\d{3})(?:\.\d+)?$/.test(run)) return [run.replace(/[,']/g, '')];
  if (/^[1-9]\d{0,2}(?:(?:[.']\d{3})+,\d+|(?:\.\d{3}){2,})$/.test(run)) {
    return [run.replace(/[.']/g, '').replace(',', '.')];
  }
  return run.includes(',') ? run.split(',').flatMap(spellings) : [];
}

/** A range gives both its ends. A date or a serial number gives nothing. */
function valuesOf(run: string): string[] {
  const ends = run.split(/(?<=\d)-/);
  return ends.length > 2 || /^0\d/.test(ends[1] ?? '') ? [] : ends.flatMap(spellings);
}

/** The numbers that a text states, by value and in order. Digits inside an id, a date or a version are not numbers. */
export function findNumbers(original: string): number[] {
  let text = asciiForms(original);
  if ((text.match(LIST_MARKER)?.length ?? 0) > 1) text = text.replace(LIST_MARKER, '');
  return [...text.matchAll(RUN)].flatMap(({ 0: run, index }) => {
    const before = text.slice(Math.max(0, index - 12), index);
    const after = text.slice(index + run.length, index + run.length + 12);
    if ((AFTER_ID.test(before) && !AFTER_CODE.test(before)) || BEFORE_ID.test(after)) return [];
    const power = POWERS[SCALE.exec(after)?.[0].trim() ?? ''];
    return valuesOf(run).map((spelling, place) => {
      const value = Number(power ? `${Number(spelling)}e${power}` : spelling);
      return place === 0 && AFTER_SIGN.test(before) ? -value : value;
    });
  });
}

/** Returns the last number of a text. */
export const findFinalNumber = (text: string): number | undefined => findNumbers(text).at(-1);
