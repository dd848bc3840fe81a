import Type from 'typebox';
import { findDifferences } from '../../text/values.ts';
import { defineCheck } from './check.ts';
import { compareText } from './equals.ts';
import { findNumber } from './number.ts';
import { readStructuredOutput } from './structured-output.ts';

const maxDifferences = 3;

/** A case's `expected`. It is a key of the case itself, so it is not in the list of check types. */
export const expectedCheck = defineCheck({
  schema: Type.Unknown(),
  reads: 'answer',
  run(wanted, evidence) {
    const { answer } = evidence.transcript;
    if (typeof wanted === 'number') return findNumber(wanted, answer);
    if (typeof wanted !== 'object' || wanted === null) return compareText(String(wanted), answer, false);
    const list = Array.isArray(wanted);
    const output = readStructuredOutput(evidence, { list, keys: list ? [] : Object.keys(wanted) });
    return findDifferences(wanted, output).slice(0, maxDifferences).join('; ') || undefined;
  },
});
