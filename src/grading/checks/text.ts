import Type from 'typebox';
import { errorMessage } from '../../core/errors.ts';
import { closed } from '../../documents/schema/builders.ts';
import { findJsonSpans } from '../../text/embedded-json.ts';
import { findNumbers } from '../../text/numbers/find.ts';
import { matchPattern, slashedPattern } from '../../text/pattern.ts';
import { listJsonTexts } from '../../text/values.ts';
import { normalizeText, showList, showValue } from '../../text/wording.ts';
import type { CheckProblem, Failure } from './check.ts';
import { checksNothing, defineCheck, isEmptyValue, textsSchema, warnOnly } from './check.ts';

const stripPunctuation = (text: string) =>
  normalizeText(text)
    .replace(/(?<!\d)[.,]|[.,](?!\d)|[*_`"'!?:;()。]/g, '')
    .replace(/ +/g, ' ')
    .trim();

/** Adds to the reason of a failed text check when the answer has the right content in another form. */
function formattingHint(wanted: string, answer: string, whole: boolean): string {
  const matches = (form: (text: string) => string) =>
    whole ? form(answer) === form(wanted) : form(wanted) !== '' && form(answer).includes(form(wanted));
  if (matches(normalizeText)) return '; only the formatting differs: it passes without `exact`';
  const [value, ...others] = /\p{L}/u.test(wanted) ? [] : findNumbers(wanted);
  const found = findNumbers(answer);
  if (value !== undefined && others.length === 0 && found.includes(value) && (!whole || found.length === 1)) {
    return `; only the formatting differs: \`number: ${value}\` accepts it`;
  }
  return matches(stripPunctuation) ? '; only the formatting differs (punctuation or markdown)' : '';
}

const emphasis =
  /(?<!\d)(\*{2,3})(?=\S)(.{1,2000}?)\1|(?<![\p{L}\d*_])(\*|_{1,3})(?=\S)(.{1,500}?)(?<=\S)\3(?![\p{L}\d])/gu;

/** Removes the marks of emphasis, code and links, which a reader does not see. */
const stripMarkdown = (text: string): string =>
  text
    .replace(/\[([^[\]\n]{1,500})\]\([^()\s]{0,2000}\)/g, '$1')
    .replace(/`|<\/?(?:b|i|u|em|strong|code)>/g, '')
    .replace(emphasis, '$2$4')
    .replace(emphasis, '$2$4')
    .replace(/\\([$*_.#()[\]-])/g, '$1');

/** An answer is searched both as it is written and as it is shown. */
const searchAnswer = (wanted: Texts, answer: string, exact: boolean) =>
  searchTexts(wanted, exact || !/[*_`[<\\]/.test(answer) ? answer : `${answer}\0${stripMarkdown(answer)}`, exact);

/** White space around the text must not decide whether `^` or `$` matches. */
export function matchText(pattern: string, text: string, flags?: string): string[] | null {
  const start = /(?<![[\\])\^/.test(pattern) ? text.trimStart() : text;
  const trimmed = pattern.includes('$') ? start.trimEnd() : start;
  return matchPattern(pattern, text, flags) ?? (trimmed === text ? null : matchPattern(pattern, trimmed, flags));
}

type Texts = string | number | (string | number)[];

/** Splits the wanted texts into those that `text` contains and those that it lacks. */
export function searchTexts(wanted: Texts, text: string, exact: boolean): { present: string[]; missing: string[] } {
  const normalize = exact ? String : normalizeText;
  // In JSON, quotes and line breaks are escaped, so its texts are searched as well.
  const json = text.includes('\\') ? findJsonSpans(text).map(({ value }) => value ?? []) : [];
  const haystack = normalize([text, ...listJsonTexts(json)].join('\0'));
  const needles = [wanted].flat().map(String);
  const present = needles.filter((needle) => haystack.includes(normalize(needle)));
  return { present, missing: needles.filter((needle) => !present.includes(needle)) };
}

/** Every text contains the empty text. */
export function validateTexts(name: string, wanted: Texts | undefined, exact: boolean): CheckProblem[] {
  const isBlank = (text: string | number) => (exact ? text : normalizeText(String(text))) === '';
  return wanted !== undefined && (isEmptyValue(wanted) || [wanted].flat().some(isBlank))
    ? [checksNothing(name, wanted)]
    : [];
}

export const containsCheck = defineCheck({
  schema: textsSchema('The answer contains this text, or each text of a list.'),
  reads: 'answer',
  usesExact: true,
  validate: (wanted, exact) => validateTexts('contains', wanted, exact),
  run(wanted, { transcript: { answer }, exact }) {
    const { missing } = searchAnswer(wanted, answer, exact);
    if (missing.length === 0) return undefined;
    const hints = missing.map((text) => formattingHint(text, answer, false));
    return `the answer lacks ${missing.map(showValue).join(', ')}${hints.every(Boolean) ? hints[0] : ''}`;
  },
});

export const containsAnyCheck = defineCheck({
  schema: textsSchema('The answer contains at least one of these texts.'),
  reads: 'answer',
  usesExact: true,
  validate: (wanted, exact) => validateTexts('contains_any', wanted, exact),
  run(wanted, { transcript: { answer }, exact }) {
    const { present, missing } = searchAnswer(wanted, answer, exact);
    return present.length > 0 ? undefined : `the answer contains none of ${showList(missing.map(showValue))}`;
  },
});

export const notContainsCheck = defineCheck({
  schema: textsSchema('The answer contains none of these texts.'),
  reads: 'answer',
  usesExact: true,
  validate: (wanted, exact) => validateTexts('not_contains', wanted, exact),
  forbids: (wanted) => wanted,
  run(wanted, { transcript: { answer }, exact }) {
    const { present } = searchAnswer(wanted, answer, exact);
    return present.length === 0 ? undefined : `the answer contains ${present.map(showValue).join(', ')}`;
  },
});

/** The line end at the end of a program's output is not part of its answer. */
const withoutLineEnd = (text: string) => text.replace(/\r?\n$/, '');

export function compareText(wanted: string, answer: string, exact: boolean): Failure {
  const normalize = exact ? withoutLineEnd : normalizeText;
  if (normalize(answer) === normalize(wanted)) return undefined;
  return `the answer is ${showValue(answer)}${formattingHint(wanted, answer, true)}`;
}

export const equalsCheck = defineCheck({
  schema: Type.Unsafe<string | number>({ type: ['string', 'number'], description: 'This text is the whole answer.' }),
  reads: 'answer',
  usesExact: true,
  run: (wanted, { transcript, exact }) => compareText(String(wanted), transcript.answer, exact),
});

function validateSyntax(pattern: string): CheckProblem[] {
  try {
    // The engine finds out that a pattern is too large only when it is first used.
    matchPattern(pattern, '');
  } catch (error) {
    const fix = 'use JavaScript syntax, in single quotes, with a backslash before a literal ( [ + * ?';
    return [{ message: errorMessage(error), fix }];
  }
  const [doubled] = /(?<!\\)\\\\[dsw](?![a-z])|^\\\\b/.exec(pattern) ?? [];
  if (doubled) {
    const message = `\`${doubled}\` in ${showValue(pattern)} matches a backslash and a letter`;
    return warnOnly([{ message, fix: 'in single quotes, write one backslash' }]);
  }
  if (slashedPattern.exec(pattern)?.[2] !== '') return [];
  const message = `the slashes of ${showValue(pattern)} could be text to find, or only mark the pattern`;
  return [{ message, fix: 'remove them, or write `\\/` for a slash that is text' }];
}

/** Also refuses a pattern that matches every text: one that matches the empty text, and has no anchor or lookaround. */
export function validatePattern(pattern: string): CheckProblem[] {
  const problems = validateSyntax(pattern);
  if (problems.length > 0 || /(?<!\[)\^|\$|\\[AZzB]|\(\?<?[=!]/.test(pattern) || !matchPattern(pattern, '')) {
    return problems;
  }
  const fix = 'remove the empty choice, or make a part required, as with + in place of *';
  return [{ message: `the pattern ${showValue(pattern)} matches every text`, fix }];
}

export const regexCheck = defineCheck({
  schema: Type.String({ minLength: 1, description: 'This regular expression matches somewhere in the answer.' }),
  reads: 'answer',
  // A path such as /admin/ is likely meant as it is. If it is not, this check fails, so the mistake shows.
  validate: (pattern) => (/^\/[\w-]+\/$/.test(pattern) ? warnOnly(validatePattern(pattern)) : validatePattern(pattern)),
  run: (pattern, { transcript: { answer } }) =>
    matchText(pattern, answer) ? undefined : `no match in ${showValue(answer)}`,
});

export const notRegexCheck = defineCheck({
  schema: Type.String({ minLength: 1, description: 'This regular expression matches nowhere in the answer.' }),
  reads: 'answer',
  validate: validatePattern,
  forbids: (pattern) => pattern,
  run(pattern, { transcript: { answer } }) {
    // A pattern that names a mark is about the marks themselves.
    const shown = /\\[*[]|[`_<]|\[[^\]]*\*/.test(pattern) ? answer : stripMarkdown(answer);
    const match = matchText(pattern, answer) ?? (shown === answer ? null : matchText(pattern, shown));
    return match ? `the answer contains ${showValue(match[0])}` : undefined;
  },
});

export const setCheck = defineCheck({
  schema: closed(
    {
      pattern: Type.String({ minLength: 1 }),
      equals: Type.Array(Type.Unsafe<string | number>({ type: ['string', 'number'] })),
    },
    'The distinct matches of `pattern` in the answer are exactly the list `equals`, in any order.',
  ),
  reads: 'answer',
  validate: ({ pattern }) => validateSyntax(pattern),
  forbids: (wanted) => (wanted.equals.length === 0 ? wanted : undefined),
  run({ pattern, equals }, { transcript: { answer } }) {
    const found = new Set(matchText(pattern, answer, 'g')?.filter(Boolean));
    const wanted = new Set(equals.map(String));
    const missing = [...wanted].filter((item) => !found.has(item));
    const extra = [...found].filter((item) => !wanted.has(item));
    const parts = [
      missing.length > 0 && `lacks ${showList(missing)}`,
      extra.length > 0 && `also contains ${showList(extra)}`,
    ];
    return parts.some(Boolean) ? `the answer ${parts.filter(Boolean).join(' and ')}` : undefined;
  },
});
