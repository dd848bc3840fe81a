import Type from 'typebox';
import { isMapping } from '../../text/values.ts';
import { checksNothing, defineCheck, isEmptyValue } from './check.ts';
import { compareText } from './equals.ts';
import { findDifferences, isMatcher, validateMatchers } from './matchers.ts';
import { numberCheck } from './number.ts';
import { readStructuredOutput } from './structured-output.ts';

const maxDifferences = 3;

/** A case's `expected`. It is a key of the case itself, so it is not in the list of check types. */
export const expectedCheck = defineCheck({
  schema: Type.Unknown(),
  reads: 'answer',
  validate: (wanted) =>
    isMapping(wanted) && isEmptyValue(wanted) ? [checksNothing('expected', wanted)] : validateMatchers(wanted),
  validateInCase: (wanted, context) =>
    (typeof wanted === 'number' && numberCheck.validateInCase?.(wanted, context)) || [],
  run(wanted, evidence) {
    const { answer, output = answer.trim() } = evidence.transcript;
    if (typeof wanted === 'number') return numberCheck.run(wanted, evidence);
    if (typeof wanted !== 'object' || wanted === null) return compareText(String(wanted), answer, false);
    const shape = isMapping(wanted) && isMapping(wanted.$literal) ? wanted.$literal : wanted;
    const list = Array.isArray(shape);
    const found = isMatcher(wanted)
      ? output
      : readStructuredOutput(evidence, { list, keys: list ? [] : Object.keys(shape) });
    return findDifferences(wanted, found).slice(0, maxDifferences).join('; ') || undefined;
  },
});
