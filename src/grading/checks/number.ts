import Type from 'typebox';
import { findNumbers } from '../../text/numbers.ts';
import { showList } from '../../text/wording.ts';
import type { Failure } from './check.ts';
import { defineCheck } from './check.ts';

export function findNumber(wanted: number, answer: string): Failure {
  const found = [...new Set(findNumbers(answer))];
  if (found.includes(wanted)) return undefined;
  return found.length === 0 ? 'the answer contains no number' : `the answer contains ${showList(found)}, not ${wanted}`;
}

export const numberCheck = defineCheck({
  schema: Type.Number({ description: 'The answer contains this number, however it is written.' }),
  reads: 'answer',
  run: (wanted, { transcript }) => findNumber(wanted, transcript.answer),
});
