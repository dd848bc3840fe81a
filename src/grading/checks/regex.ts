import { compilePattern, withinRegexLimit } from '../pattern.ts';
import { shown } from '../text.ts';
import type { Checker } from './check.ts';

export const regex: Checker<'regex'> = (pattern, { transcript: { answer } }) =>
  withinRegexLimit(`regex ${shown(pattern)}`, () => compilePattern(pattern).test(answer))
    ? undefined
    : `no match in ${shown(answer)}`;
