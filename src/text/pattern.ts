import { createContext, Script } from 'node:vm';
import { AttemptError } from '../core/errors.ts';
import { showValue } from './wording.ts';

// JavaScript reads much of other dialects' syntax as plain letters, so such a pattern compiles and never matches.
// Each piece of that syntax is either translated here or refused.

/** An escape, a character class, a count with no lower bound, or a raw backspace. */
const tokens = /\\(?:[pPux]\{[^}]*\}|[\s\S])|\[\^?(?:\[:\^?[a-z]+:\]|\\[\s\S]|[^\]\\])*\]?|\{,\d+\}|[\b]/g;

const anchors: Record<string, string> = {
  '\\A': String.raw`(?<![\s\S])`,
  '\\Z': String.raw`(?=\n?(?![\s\S]))`,
  '\\z': String.raw`(?![\s\S])`,
};

/** An escaped letter that is none of JavaScript's, and other syntax that JavaScript takes literally. */
const foreign = /^(?:\\(?![bBcdDfknrsStuvwWx])[a-zA-Z]|\\x\{.*|\{,\d+\}|[\b])$/;

/** Letters of the alphabets beyond ASCII. JavaScript's `\w` and `\b` do not know them. */
const alphabets = String.raw`\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u1fff`;
const letter = String.raw`[\w${alphabets}\u3040-\ud7a3]`;
const boundary = String.raw`(?:\b|(?<=${letter})(?!${letter})|(?<!${letter})(?=${letter}))`;
const hasAlphabet = new RegExp(`[${alphabets}]`);

function refuse(token: string): never {
  if (token === '\b') throw new Error('the pattern contains a backspace, since `\\b` in double quotes is one');
  throw new Error(`\`${token}\` has no special meaning in a JavaScript pattern`);
}

function checkClass(token: string): string {
  const parts = token.match(/\[:\^?[a-z]{4,6}:\]|\\[pPux]\{[^}]*\}|\\[\s\S]/g) ?? [];
  const wrong = parts.find((part) => part.startsWith('[') || foreign.test(part));
  return wrong ? refuse(wrong) : token;
}

/** A pattern between slashes, as JavaScript, Perl and Ruby write one. A path has more slashes or other endings. */
export const slashedPattern = /^\/((?:\\.|\[(?:\\.|[^\]\\])*\]|[^/\\[])+)\/([gimsu]*)\n*$/;

/** Returns the source and flags for `RegExp`. Throws for syntax that JavaScript would misread. */
function translatePattern(written: string): { source: string; flags: string } {
  // A YAML block ends in a line break that its author did not mean.
  const trimmed = written.replace(/(?<=[^\n\\])\n+$/, '');
  const [, inner = '', trailing = ''] = slashedPattern.exec(trimmed) ?? [];
  const pattern = trailing ? inner : trimmed;
  const [opening = '', inline = ''] = /^\(\?([ims]+)\)/.exec(pattern) ?? [];
  const hasOtherLetters = /(?![a-z])\p{L}/iu.test(pattern);
  const usesAlphabet = hasAlphabet.test(pattern);
  const source = pattern.slice(opening.length).replace(tokens, (token) => {
    if (token.startsWith('[')) return checkClass(token);
    if (token === '\\b' && hasOtherLetters) return boundary;
    if (token === '\\w' && usesAlphabet) return `[\\w${alphabets}]`;
    return anchors[token] ?? (foreign.test(token) ? refuse(token) : token);
  });
  // Unicode mode refuses everyday escapes such as `\-`, so only a pattern that needs the mode gets it.
  const unicode = /\\[pPu]\{|[\u{10000}-\u{10ffff}]/u.test(pattern) ? 'u' : '';
  return { source, flags: [...new Set(inline + trailing.replace('g', '') + unicode)].join('') };
}

/** Returns a pattern that matches the text literally. */
export const escapeRegex = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** In the pattern, `*` stands for any text, and all else for itself. */
export const matchesWildcard = (pattern: string, text: string): boolean =>
  pattern.includes('*')
    ? new RegExp(`^${pattern.split('*').map(escapeRegex).join('.*')}$`, 's').test(text)
    : pattern === text;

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
