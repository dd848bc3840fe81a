import Type from 'typebox';
import { errorMessage } from '../../core/errors.ts';
import { closed } from '../../documents/schema/builders.ts';
import { compilePattern, matchPattern } from '../../text/pattern.ts';
import { showList, showValue } from '../../text/wording.ts';
import type { CheckProblem } from './check.ts';
import { defineCheck } from './check.ts';

function validatePattern(pattern: string): CheckProblem[] {
  try {
    compilePattern(pattern);
    return [];
  } catch (error) {
    return [
      { message: errorMessage(error), fix: 'use JavaScript syntax, with a backslash before a literal ( [ + * ?' },
    ];
  }
}

export const regexCheck = defineCheck({
  schema: Type.String({ minLength: 1, description: 'A regular expression that the answer matches.' }),
  reads: 'answer',
  validate: validatePattern,
  run: (pattern, { transcript: { answer } }) =>
    matchPattern(pattern, answer) ? undefined : `no match in ${showValue(answer)}`,
});

export const setCheck = defineCheck({
  schema: closed(
    {
      pattern: Type.String({ minLength: 1 }),
      equals: Type.Array(Type.Unsafe<string | number>({ type: ['string', 'number'] })),
    },
    'The matches of `pattern` in the answer are exactly `equals`, in any order.',
  ),
  reads: 'answer',
  validate: ({ pattern }) => validatePattern(pattern),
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
