import { normalizeNotation, readScale } from './notation.ts';

/** Chinese and Japanese put no space before a number, so only cased letters can start an id. */
const LETTER = String.raw`[\p{Lu}\p{Ll}]`;
const MAJOR_CODE = '(?:USD|EUR|GBP|JPY|CNY|RMB|INR|CHF|CAD|AUD|HKD|KRW)';
/** A few ISO codes are more often the start of a name, as in TOP10. */
const isoCodes = Intl.supportedValuesOf('currency').filter((code) => !/ALL|AMD|CUP|TOP/.test(code));
const CURRENCY = String.raw`(?:[A-Z]{0,2}\p{Sc}|(?<!${LETTER})(?:${isoCodes.join('|')}|RMB|RM|R[sp]\.?|[kK]r\.?|KSh|Ksh|Tk|zł))`;

/** Digits, and every further group of digits that touches them through one mark. A whole number may start a fraction. */
const RUN = /(?:(?<![\p{Lu}\p{Ll}\d.)])\.)?\d+(?: \d{1,2}\/\d{1,2}(?![\d/])|(?:(?:[.,:/'-]|[eE][+-]?)\d+)*)/gu;
const POWER = /^(?: ?[×x*·] ?(10))?\^\(?([+-]?\d+(?:\.\d+)?)\)?/;
const AFTER_CURRENCY = new RegExp(`(?:${CURRENCY} ?|(?<!${LETTER})${MAJOR_CODE}-)$`, 'u');
const BEFORE_CURRENCY = new RegExp(String.raw`^ ?(?:${CURRENCY}|[Ee]uros?)(?![\p{L}\d])`, 'u');
const BEFORE_UNIT = /^ ?(?:[%‰°]|[kcm]?[gml]\b)/;
const AFTER_ID = new RegExp(String.raw`(?:${LETTER}-?|[\p{Lu}\p{Ll}\d]_|[\^√]\(?-?)$`, 'u');
/** The rest of an id, or a factor that makes the digits only a part of the value. */
const BEFORE_ID = new RegExp(String.raw`^(?:${LETTER}+\d|x[a-fA-F]{2}|\^[a-z(]| ?[π√])`, 'u');
/** A hyphen that follows a word or a figure joins; any other is a sign, on either side of the currency. */
const AFTER_SIGN = new RegExp(String.raw`(?:(?<![\p{Lu}\p{Ll}\d%°-])|${MAJOR_CODE})-\**(?:${CURRENCY} ?)?$`, 'u');
const LIST_MARKER = /^[ \t]*\d{1,2}[.)] (?=\S)/gm;

/** Decimal fractions are not exact in binary, so 1.1 times a million is rounded back to what was written. */
const round = (value: number) => Number(value.toPrecision(15));

/** What stands beside a figure. It decides what a lone comma or point means. */
type Unit = 'money' | 'other' | undefined;

/** Returns the values of a run that has no hyphen. A time or a version has none. */
function readRun(run: string, unit?: Unit): number[] {
  // Money seldom has three decimals, so there the point may separate thousands.
  if (unit === 'money' && /^[1-9]\d{0,2}\.\d{3}$/.test(run)) {
    return [...(run.endsWith('000') ? [] : [Number(run)]), Number(run.replace('.', ''))];
  }
  if (/^(?:\d+|\d*\.\d+)(?:e[+-]?\d+)?$/i.test(run)) return [Number(run)];
  if (/^[1-9]\d{0,2}(?:(?:[,']\d{3})+|(?:,\d\d)+,\d{3})(?:\.\d+)?$/.test(run) && !/'\d+,/.test(run)) {
    return [Number(run.replace(/[,']/g, ''))];
  }
  const withDecimalComma = Number(run.replace(/[.']/g, '').replace(',', '.'));
  if (/^[1-9]\d{0,2}(?:(?:[.']\d{3})+,\d+|(?:\.\d{3}){2,})$/.test(run)) return [withDecimalComma];
  if (/^\d+,\d+$/.test(run) && (unit || /^0,|,0|,\d$/.test(run))) return [withDecimalComma];
  const [, whole = 0, top, bottom] = /^(?:(\d+) )?([1-9]\d*)\/([1-9]\d*)$/.exec(run) ?? [];
  // 10/5 and 5/5 are more often a date or a score than a way to write 2 or 1.
  if (top) return Number(top) % Number(bottom) === 0 ? [] : [Number(whole) + Number(top) / Number(bottom)];
  if (!run.includes(',')) return [];
  const items = run.split(',').flatMap((item) => readRun(item));
  return /^\d+,\d\d$/.test(run) ? [...items, withDecimalComma] : items;
}

/** A range gives both its ends. A date or a serial number gives nothing. */
function readRange(run: string, unit: Unit): number[] {
  const ends = run.split(/(?<=\d)-/);
  return ends.length > 2 || /^0\d/.test(ends[1] ?? '') ? [] : ends.flatMap((end) => readRun(end, unit));
}

interface Figure {
  values: number[];
  /** The product of its scales, such as 10,000,000 for 千万. */
  scale: number;
  end: number;
}

function readFigure(text: string, run: string, start: number): Figure {
  let end = start + run.length;
  const before = text.slice(Math.max(0, start - 12), start);
  const after = () => text.slice(end, end + 24);
  const isMoney = AFTER_CURRENCY.test(before);
  const [power = '', ten, exponent] = POWER.exec(after()) ?? [];
  if ((AFTER_ID.test(before) && !isMoney) || (!power && BEFORE_ID.test(after()))) return { values: [], scale: 1, end };

  end += power.length;
  let scale = 1;
  for (let next = readScale(after(), isMoney); next && next.scale > scale; next = readScale(after(), false)) {
    scale *= next.scale;
    end += next.length;
  }
  const measured = scale > 1 || BEFORE_UNIT.test(after());
  const unit = measured ? 'other' : isMoney || BEFORE_CURRENCY.test(after()) ? 'money' : undefined;
  const isPair = /[({]$/.test(before) && /^[)}]/.test(after()) && /^\d+,\d\d?$/.test(run);
  const numbers = isPair ? run.split(',').map(Number) : readRange(run, unit);
  const values = numbers.map((number, place) => {
    const raised = !power ? number : round(ten ? number * 10 ** Number(exponent) : number ** Number(exponent));
    const value = scale > 1 ? round(raised * scale) : raised;
    return place === 0 && AFTER_SIGN.test(before) ? -value : value;
  });
  return { values, scale, end };
}

/** Adds a figure to the one before it when both are parts of one number, as in 3万5000 or 1 lakh 20 thousand. */
function joinParts(text: string, first: Figure, start: number, run: string, second: Figure): Figure | undefined {
  const gap = text.slice(first.end, start);
  const [large, small] = [first.values.at(-1), second.values[0]];
  if (large === undefined || small === undefined || first.scale < 100 || second.values.length > 1) return undefined;
  // Korean puts a space after each group of four digits, as in 3만 5000.
  const maySpace = second.scale > 1 || /[만억조]/.test(text.charAt(first.end - 1));
  if (gap !== '' && gap !== '零' && !(gap === ' ' && maySpace)) return undefined;
  let value: number;
  if (second.scale > first.scale && gap === '') {
    // In 3千5百万 the last scale applies to both parts.
    const shared = second.scale >= 1e8 ? 1e8 : 1e4;
    const own = (Math.abs(large) % (shared * 1e4)) % shared;
    value = Math.abs(large) - own + own * shared + small;
  } else if (small >= first.scale) return undefined;
  // 3万5 is short for 3万5千.
  else
    value =
      Math.abs(large) + (gap === '' && run.length === 1 && second.scale === 1 ? (small * first.scale) / 10 : small);
  return { ...second, values: [...first.values.slice(0, -1), Math.sign(large) * round(value)] };
}

/** Reads a text that `prepareNumbers` has rewritten. */
export function readNumbers(text: string): number[] {
  const figures: Figure[] = [];
  for (const { 0: run, index } of text.matchAll(RUN)) {
    const previous = figures.at(-1);
    if (previous && index < previous.end) continue;
    const figure = readFigure(text, run, index);
    const joined = previous && joinParts(text, previous, index, run, figure);
    figures[joined ? figures.length - 1 : figures.length] = joined ?? figure;
  }
  return figures.flatMap(({ values }) => values).filter(Number.isFinite);
}

export function prepareNumbers(original: string): string {
  const text = normalizeNotation(original);
  return (text.match(LIST_MARKER)?.length ?? 0) > 1 ? text.replace(LIST_MARKER, '') : text;
}

/** The numbers that a text states, by value and in order. Digits inside an id, a date or a version are not numbers. */
export const findNumbers = (text: string): number[] => readNumbers(prepareNumbers(text));

/** Binary fractions make 0.1 + 0.2 differ from 0.3 in the last digits. */
export const isSameNumber = (wanted: number, found: number): boolean =>
  Math.abs(wanted - found) <= Math.min(1e-7, 1e-11 * (Math.abs(wanted) || 1));
