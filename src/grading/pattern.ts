import { createContext, Script } from 'node:vm';
import { AttemptError } from '../agents/agent.ts';

const REGEX_SECONDS = 2;

/** A user's regular expression. It may open with flags, as in `(?i)`. */
export function compilePattern(pattern: string, flags = ''): RegExp {
  const [opening = '', inline = ''] = /^\(\?([ims]+)\)/.exec(pattern) ?? [];
  // Unicode mode refuses everyday escapes such as `\-`, so only a pattern that needs the mode gets it.
  const unicode = /\\[pPu]\{|[\u{10000}-\u{10ffff}]/u.test(pattern) ? 'u' : '';
  return new RegExp(pattern.slice(opening.length), flags + inline + unicode);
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
