import Type from 'typebox';
import { listReadings } from '../../text/ambiguous.ts';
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
    listReadings(wanted).flatMap(
      (value) => (typeof value === 'number' && numberCheck.validateInCase?.(value, context)) || [],
    ),
  run(wanted, evidence) {
    const { answer, output = answer.trim() } = evidence.transcript;
    const [value, typed] = listReadings(wanted);
    if (typeof typed === 'string' && !compareText(typed, answer, false)) return undefined;
    if (typeof value === 'number') return numberCheck.run(value, evidence);
    if (typeof value !== 'object' || value === null) return compareText(String(value), answer, false);
    const shape = isMapping(wanted) && isMapping(wanted.$literal) ? wanted.$literal : value;
    const list = Array.isArray(shape);
    const found = isMatcher(wanted)
      ? output
      : readStructuredOutput(evidence, { list, keys: list ? [] : Object.keys(shape) });
    return findDifferences(wanted, found).slice(0, maxDifferences).join('; ') || undefined;
  },
});
