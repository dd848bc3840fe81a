import { matchPattern } from '../../text/pattern.ts';
import { listed } from '../../text/wording.ts';
import type { Checker } from './check.ts';

export const set: Checker<'set'> = ({ pattern, equals }, { transcript: { answer } }) => {
  const found = new Set(matchPattern(pattern, answer, 'g')?.filter(Boolean));
  const wanted = new Set(equals.map(String));
  const missing = [...wanted].filter((item) => !found.has(item));
  const extra = [...found].filter((item) => !wanted.has(item));
  const faults = [missing.length > 0 && `lacks ${listed(missing)}`, extra.length > 0 && `also holds ${listed(extra)}`];
  return faults.some(Boolean) ? `the answer ${faults.filter(Boolean).join(' and ')}` : undefined;
};
