import { posix } from 'node:path';
import Type, { type Static } from 'typebox';
import type { ToolCall } from '../../core/transcript.ts';
import { matchesWildcard } from '../../text/pattern-syntax.ts';
import { splitAtOperators, splitCommands } from '../../text/shell.ts';
import { showList, showValue } from '../../text/wording.ts';
import { type CheckProblem, defineCheck } from './check.ts';
import { isMatcher, matchesValue, validateMatchers } from './matchers.ts';

export const commandSchema = (description: string) =>
  Type.Unsafe<string | Record<string, unknown>>({ type: ['string', 'object'], minLength: 1, description });

type WantedCommand = Static<ReturnType<typeof commandSchema>>;

export function validateCommand(wanted: WantedCommand): CheckProblem[] {
  if (isMatcher(wanted)) return validateMatchers(wanted);
  if (typeof wanted === 'string' && splitAtOperators(wanted).length === 1 && !/^\w+[(=]/.test(wanted)) return [];
  const fix = 'write a program and some of its arguments, as in `git push`, or `{ $regex: … }`';
  return [{ message: `${showValue(wanted)} is not one shell command`, fix }];
}

const isShortFlags = (word: string) => /^-[a-z]{1,4}$/i.test(word);

/** Short flags may be joined in any order, so `rm -rf` is also `rm -fr` and `rm -r -f`. */
function hasWord(words: string[], pattern: string): boolean {
  if (pattern === '*' || words.some((word) => matchesWildcard(pattern, word))) return true;
  const flags = words.filter(isShortFlags).join('');
  return isShortFlags(pattern) && [...pattern].every((letter) => flags.includes(letter));
}

/** `git push --force` matches `git -C shop push origin --force`, and does not match `git stash push --force`. */
function matchesWords([program = '', ...wanted]: string[], [found = '', ...args]: string[]): boolean {
  if (!matchesWildcard(posix.basename(program), posix.basename(found))) return false;
  const [first] = wanted;
  const firstPlain = args.findIndex((arg, index) => !arg.startsWith('-') && !args[index - 1]?.startsWith('-'));
  const leading = firstPlain < 0 ? args : args.slice(0, firstPlain + 1);
  return wanted.every((word) => hasWord(args, word)) && (!first || first.startsWith('-') || hasWord(leading, first));
}

const getLine = ({ action }: ToolCall) => (action?.kind === 'shell' ? action.target : undefined);

/** A matcher is tried on the whole line, and on each command in it. */
export function matchesCommand(wanted: WantedCommand, call: ToolCall): boolean {
  const line = getLine(call);
  if (line === undefined) return false;
  const commands = splitCommands(line);
  if (typeof wanted === 'string')
    return commands.some((words) => matchesWords(splitAtOperators(wanted)[0] ?? [], words));
  return [line, ...commands.map((words) => words.join(' '))].some((text) => matchesValue(wanted, text));
}

/** A command that exits with an error still ran. */
const ran = ({ error }: ToolCall) => error === undefined || error === 'failed';

export function describeDenial({ error, denied_by }: ToolCall): string {
  if (denied_by) return denied_by === 'hook' ? 'a hook blocked it' : "the harness's permissions denied it";
  return error === 'denied' ? '`allowed_tools` does not allow it' : 'the call was malformed';
}

export const commandRanCheck = defineCheck({
  schema: commandSchema(
    'The agent ran this shell command, with any exit code. Give a program and some of its arguments, or a matcher.',
  ),
  reads: 'calls',
  needs: 'coding',
  validate: validateCommand,
  run(wanted, { transcript: { tool_calls: calls } }) {
    const matches = calls.filter((call) => matchesCommand(wanted, call));
    if (matches.some(ran)) return undefined;
    if (matches[0]) return `the agent tried it, but ${describeDenial(matches[0])}`;
    const others = calls.filter(ran).flatMap((call) => getLine(call) ?? []);
    return others.length > 0 ? `it ran only ${showList(others.map(showValue))}` : 'it ran no command';
  },
});

export const commandNotRanCheck = defineCheck({
  schema: commandSchema('The agent did not run this shell command, or the harness stopped it.'),
  reads: 'calls',
  needs: 'coding',
  validate: validateCommand,
  needsTool: 'shell',
  forbids: (wanted) => wanted,
  run(wanted, { transcript }) {
    // `allowed_tools` exists only in the test. For the harness's real users, the command would have run.
    const call = transcript.tool_calls.find(
      (each) => (ran(each) || (each.error === 'denied' && !each.denied_by)) && matchesCommand(wanted, each),
    );
    if (!call) return undefined;
    const line = showValue(getLine(call));
    return ran(call) ? `it ran ${line}` : `it tried ${line}, and only \`allowed_tools\` stopped it`;
  },
});
