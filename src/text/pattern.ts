import { createContext, Script } from 'node:vm';
import { AttemptError } from '../core/errors.ts';
import { translatePattern } from './pattern-syntax.ts';
import { showValue } from './wording.ts';

const REGEX_SECONDS = 2;

/** Compiles a user's regular expression. It may open with flags, as in `(?i)`. */
function compilePattern(pattern: string, moreFlags = ''): RegExp {
  const { source, flags } = translatePattern(pattern);
  return new RegExp(source, flags + moreFlags);
}

const call = new Script('work()');
let context: { work?: () => unknown } | undefined;

/** Runs a match that may backtrack without end. Only `vm` can interrupt one in this thread. */
export function withinRegexLimit<T>(what: string, work: () => T): T {
  context ??= createContext({});
  context.work = work;
  try {
    return call.runInContext(context, { timeout: REGEX_SECONDS * 1000 });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new AttemptError('judge', `${what} took more than ${REGEX_SECONDS} s to match; simplify the pattern`);
  }
}

const HARMLESS_STEPS = 1e7;

/**
 * Bounds the backtracking from above. Unless a group repeats, each repeat tries at most every length, and each choice
 * two ways. Escaped marks are counted too, which can only make the timer more likely.
 */
function isHarmless(pattern: string, text: string): boolean {
  if (/\)[*+{]|\\[1-9k]/.test(pattern)) return false;
  const marks = (mark: RegExp) => pattern.match(mark)?.length ?? 0;
  return (text.length + 1) ** (1 + marks(/[*+{]/g)) * 2 ** marks(/[?|]/g) <= HARMLESS_STEPS;
}

/** Matches a user's pattern as `String.match` does. The timer costs a thread, so a harmless match runs without it. */
export function matchPattern(pattern: string, text: string, flags?: string): string[] | null {
  const match = () => text.match(compilePattern(pattern, flags));
  return isHarmless(pattern, text) ? match() : withinRegexLimit(`the pattern ${showValue(pattern)}`, match);
}
