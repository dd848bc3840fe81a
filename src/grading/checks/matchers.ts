import { parseOrUndefined } from '../../text/embedded-json.ts';
import { findNearest, normalizeName } from '../../text/names.ts';
import { findNumbers, isSameNumber } from '../../text/numbers/find.ts';
import { isMapping, listReadings } from '../../text/values.ts';
import { normalizeText, showValue } from '../../text/wording.ts';
import { type CheckProblem, checksNothing, isEmptyValue, validateNumbers, warnOnly } from './check.ts';
import { matchText, searchTexts, validatePattern, validateTexts } from './text.ts';

export interface MatchOptions {
  /** How a reason names the whole value. Default: `the output`. */
  subject?: string;
  /** A check that forbids a value sets this. Then `500` is also `"500"`, and is found in a list that has it. */
  anyType?: boolean;
}

interface Matcher {
  validate(argument: unknown, key: string): CheckProblem[];
  test(argument: unknown, found: unknown, options: MatchOptions): boolean;
}

const isText = (value: unknown) => ['string', 'number'].includes(typeof listReadings(value)[0]);

/** Returns a scalar as it was typed. */
const asTyped = (value: unknown) => String(listReadings(value).find((one) => typeof one === 'string') ?? value);

const toNumber = (value: unknown) =>
  isText(value) && asTyped(value).trim() !== '' ? Number(asTyped(value)) : Number.NaN;

const wrongType = (key: string, argument: unknown, type: string): CheckProblem[] => [
  { message: `\`${key}\` is ${showValue(argument)}, but must be ${type}`, fix: `write ${type}, or ${useLiteral}` },
];

const useLiteral = 'put the object under `$literal` to compare it as data';

const bound = (compare: (found: number, limit: number) => boolean): Matcher => ({
  validate: (limit, key) => (Number.isNaN(toNumber(limit)) ? wrongType(key, limit, 'a number') : []),
  test(limit, found, { anyType }) {
    const [amount = toNumber(found)] = anyType && typeof found === 'string' ? findNumbers(found) : [];
    return compare(isSameNumber(toNumber(limit), amount) ? toNumber(limit) : amount, toNumber(limit));
  },
});

const atLeast = bound((found, limit) => found >= limit);
const atMost = bound((found, limit) => found <= limit);

/** The text that a matcher searches. A command given as a list of words is still that command. */
function toText(found: unknown, { anyType }: MatchOptions): string | undefined {
  if (isText(found)) return String(found);
  if (!anyType) return undefined;
  return Array.isArray(found) && found.every(isText) ? found.join(' ') : JSON.stringify(found);
}

const matchers: Record<string, Matcher> = {
  $regex: {
    validate: (pattern, key) => (isText(pattern) ? validatePattern(asTyped(pattern)) : wrongType(key, pattern, 'text')),
    test(pattern, found, options) {
      const text = toText(found, options);
      return text !== undefined && matchText(asTyped(pattern), text) !== null;
    },
  },
  $contains: {
    validate: (wanted, key) =>
      [wanted].flat().every(isText)
        ? validateTexts(key, [wanted].flat().map(asTyped), false)
        : validateMatchers(wanted),
    test: (wanted, found, options) =>
      [wanted].flat().every((part) => {
        if (Array.isArray(found) && found.some((item) => matchesValue(part, item, options))) return true;
        const text = toText(found, options);
        return text !== undefined && isText(part) && searchTexts(asTyped(part), text, false).missing.length === 0;
      }),
  },
  $min: atLeast,
  $max: atMost,
  $gte: atLeast,
  $lte: atMost,
  $gt: bound((found, limit) => found > limit),
  $lt: bound((found, limit) => found < limit),
};

const matcherNames = Object.keys(matchers);

/** Operators of MongoDB's queries, which a reader could take for matchers. */
const queryKeys = '$all $and $elemMatch $eq $exists $in $ne $nin $nor $not $options $or $size'.split(' ');

/** Keys that start with `$` in formats that agents write: JSON Schema, MongoDB, OData and .NET's JSON. */
const dataKeys = new Set([
  ...queryKeys,
  ...`$anchor $comment $defs $dynamicAnchor $dynamicRef $id $recursiveAnchor $recursiveRef $ref $schema $vocabulary
    $addFields $addToSet $avg $currentDate $date $expr $facet $geoWithin $group $inc $limit $lookup $match $mul $near
    $numberDecimal $numberLong $oid $pop $project $pull $push $rename $sample $set $setOnInsert $sort $sum $text $unset
    $unwind $where $apply $count $expand $filter $format $orderby $search $select $skip $top $type $value $values`.split(
    /\s+/,
  ),
]);

export function isMatcher(wanted: unknown): boolean {
  const keys = isMapping(wanted) ? Object.keys(wanted) : [];
  return keys.length > 0 && keys.every((key) => Object.hasOwn(matchers, key));
}

/** Finds a key in any letter case, and with any separators. */
export const findKey = (found: object, key: string): string | undefined =>
  Object.keys(found).find((one) => normalizeName(one) === normalizeName(key));

function isSameScalar(wanted: unknown, found: unknown, { anyType }: MatchOptions): boolean {
  if (wanted === found) return true;
  if (typeof wanted === 'number' && typeof found === 'number') return isSameNumber(wanted, found);
  if (!anyType || typeof wanted === 'object' || typeof found === 'object') return false;
  if (typeof wanted === typeof found) return normalizeText(String(wanted)) === normalizeText(String(found));
  return toNumber(wanted) === toNumber(found) || String(wanted).toLowerCase() === String(found).toLowerCase();
}

/** The parts in which a forbidden value may stand: the items of a list, also of one written as text, or an object's values. */
function listParts(wanted: unknown, found: unknown): unknown[] {
  if (Array.isArray(found)) return found;
  if (isMapping(found)) return isMapping(wanted) && !isMatcher(wanted) ? [] : Object.values(found);
  if (typeof found !== 'string') return [];
  const parsed = parseOrUndefined(found);
  if (parsed && typeof parsed === 'object') return [parsed];
  // A comma between digits is part of a number.
  const items = found.split(/[;\n<>]|(?<!\d),|,(?!\d)/);
  return items.length > 1 && !isMapping(wanted) ? items : [];
}

/** A forbidden value is also found among others, and a forbidden list in any order. */
function isAmong(wanted: unknown, found: unknown, path: string, options: MatchOptions): boolean {
  const matches = (one: unknown, part: unknown) => compare(one, part, path, options, false).length === 0;
  if (Array.isArray(wanted)) return wanted.length > 0 && wanted.every((item) => matches(item, found));
  if (isMapping(wanted) && Object.hasOwn(wanted, '$literal')) return false;
  return listParts(wanted, found).some((part) => matches(wanted, part));
}

function compare(wanted: unknown, found: unknown, path: string, options: MatchOptions, literal: boolean): string[] {
  if (options.anyType && path && !literal && isAmong(wanted, found, path, options)) return [];
  const name = path || options.subject || 'the output';
  if (isMapping(wanted) && !literal) {
    if (Object.hasOwn(wanted, '$literal')) return compare(wanted.$literal, found, path, options, true);
    // An agent that writes database queries has `$regex` and `$gt` in its output, where they are data.
    if (isMatcher(wanted) && !(isMapping(found) && Object.keys(found).some((key) => key.startsWith('$')))) {
      const matches = Object.entries(wanted).every(([key, argument]) => matchers[key]?.test(argument, found, options));
      return matches ? [] : [`${name} is ${showValue(found)}, which does not match ${showValue(wanted)}`];
    }
  }
  // Models often put an object or a list into an argument as JSON text.
  const parsed = options.anyType && typeof found === 'string' && typeof wanted === 'object' && parseOrUndefined(found);
  if (parsed && typeof parsed === 'object') return compare(wanted, parsed, path, options, literal);
  if (isMapping(wanted) && isMapping(found) && !(literal && isEmptyValue(wanted) && !isEmptyValue(found))) {
    return Object.entries(wanted).flatMap(([key, value]) => {
      const place = path ? `${path}.${key}` : key;
      const own = Object.hasOwn(found, key) ? key : options.anyType ? findKey(found, key) : undefined;
      if (own === undefined) return [`${place} is missing`];
      return compare(value, found[own], place, options, literal || dataKeys.has(key));
    });
  }
  if (Array.isArray(wanted) && Array.isArray(found) && wanted.length === found.length) {
    return wanted.flatMap((value, index) => compare(value, found[index], `${path}[${index}]`, options, literal));
  }
  if (listReadings(wanted).some((reading) => isSameScalar(reading, found, options))) return [];
  const plain = typeof wanted !== 'object' && typeof found !== 'object';
  const hint =
    plain && normalizeText(String(wanted)) === normalizeText(String(found)) ? ' (only the formatting differs)' : '';
  return [`${name} is ${showValue(found)}, not ${showValue(wanted)}${hint}`];
}

/** Lists where `found` differs from `wanted`. An object may have more keys, and a list must match item for item. */
export const findDifferences = (wanted: unknown, found: unknown, options: MatchOptions = {}): string[] =>
  compare(wanted, found, '', options, false);

export const matchesValue = (wanted: unknown, found: unknown, options?: MatchOptions): boolean =>
  findDifferences(wanted, found, options).length === 0;

/** Finds the matchers that are misspelt or could never match, at any depth of a wanted value. */
export function validateMatchers(wanted: unknown): CheckProblem[] {
  if (Array.isArray(wanted)) return wanted.flatMap(validateMatchers);
  if (!isMapping(wanted)) return validateNumbers(wanted);
  const keys = Object.keys(wanted);
  if (keys.length === 1 && keys[0] === '$literal') return validateNumbers(wanted);
  const query = keys.find((key) => queryKeys.includes(key));
  if (query) {
    const message = `\`${query}\` is not a matcher, so it is compared as data`;
    return [{ message, fix: `use one of ${matcherNames.join(', ')}, or ${useLiteral}`, warning: true }];
  }
  if (isMatcher(wanted)) return validateMatcher(wanted);

  const marked = keys.filter((key) => /^\$[a-z]/i.test(key) && !dataKeys.has(key));
  const unknown = marked.find((key) => !Object.hasOwn(matchers, key) && key !== '$literal');
  if (unknown && marked.length === keys.length) {
    const meant = findNearest(unknown, matcherNames);
    const fix = meant ? `write \`${meant}\`` : `use one of ${matcherNames.join(', ')}`;
    return [{ message: `\`${unknown}\` is not a matcher`, fix: `${fix}, or ${useLiteral}` }];
  }
  const misplaced = marked.find((key) => Object.hasOwn(matchers, key) || key === '$literal');
  if (misplaced && !keys.some((key) => dataKeys.has(key))) {
    return [{ message: `\`${misplaced}\` stands beside ordinary keys`, fix: `put it under one key, or ${useLiteral}` }];
  }
  return keys.flatMap((key) =>
    dataKeys.has(key)
      ? validateNumbers(wanted[key])
      : [...findDoubts(key, wanted[key]), ...validateMatchers(wanted[key])],
  );
}

/** These values are valid, and seldom mean what their author thinks. */
function findDoubts(key: string, wanted: unknown): CheckProblem[] {
  if (!isMapping(wanted)) return [];
  const [only, other] = Object.keys(wanted);
  if (only === undefined) {
    return warnOnly([
      { message: `\`${key}: {}\` matches every object`, fix: 'for an empty one, write `{ $literal: {} }`' },
    ]);
  }
  if (other !== undefined || !/^(regex|contains|[gl]te?)$/.test(only)) return [];
  return warnOnly([{ message: `\`${only}\` is compared as data`, fix: `write \`$${only}\`, or ${useLiteral}` }]);
}

function validateMatcher(wanted: Record<string, unknown>): CheckProblem[] {
  const problems = Object.entries(wanted).flatMap(([key, argument]) => {
    if (argument === '') return checksNothing(key, argument);
    const found = matchers[key]?.validate(argument, key) ?? [];
    // A bound on a date, or on a field, can only be part of a query.
    return /^\$(gt|lt)/.test(key) ? warnOnly(found) : found;
  });
  const [low, high] = [wanted.$min ?? wanted.$gte ?? wanted.$gt, wanted.$max ?? wanted.$lte ?? wanted.$lt];
  if (!(toNumber(low) > toNumber(high))) return problems;
  return [...problems, { message: `no number is in the range ${showValue(wanted)}`, fix: 'swap its ends' }];
}
