import Type from 'typebox';
import { errorMessage } from '../../core/errors.ts';
import { closed } from '../../documents/schema/builders.ts';
import { matchPattern } from '../../text/pattern.ts';
import { slashedPattern } from '../../text/pattern-syntax.ts';
import { showList, showValue } from '../../text/wording.ts';
import type { CheckProblem } from './check.ts';
import { defineCheck, warnOnly } from './check.ts';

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
    matchPattern(pattern, answer) ? undefined : `no match in ${showValue(answer)}`,
});

export const notRegexCheck = defineCheck({
  schema: Type.String({ minLength: 1, description: 'This regular expression matches nowhere in the answer.' }),
  reads: 'answer',
  validate: validatePattern,
  forbids: (pattern) => pattern,
  run(pattern, { transcript: { answer } }) {
    const match = matchPattern(pattern, answer);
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
    const found = new Set(matchPattern(pattern, answer, 'g')?.filter(Boolean));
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
