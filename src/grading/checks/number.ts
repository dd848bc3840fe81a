import { numbersIn } from '../../text/numbers.ts';
import { listed } from '../../text/wording.ts';
import type { Checker } from './check.ts';

export const number: Checker<'number'> = (wanted, { transcript }) => {
  const found = [...new Set(numbersIn(transcript.answer))];
  if (found.includes(wanted)) return undefined;
  return found.length === 0 ? 'the answer holds no number' : `the answer holds ${listed(found)}, not ${wanted}`;
};
