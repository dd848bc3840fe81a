import { matchPattern } from '../../text/pattern.ts';
import { shown } from '../../text/wording.ts';
import type { Checker } from './check.ts';

export const regex: Checker<'regex'> = (pattern, { transcript: { answer } }) =>
  matchPattern(pattern, answer) ? undefined : `no match in ${shown(answer)}`;
