import { posix } from 'node:path';
import type { Static } from 'typebox';
import Type from 'typebox';
import { type ComponentUse, findNamed } from '../../core/components.ts';
import type { ToolCall, Transcript } from '../../core/transcript.ts';
import { closed, text } from '../../documents/schema/builders.ts';
import { normalizeName } from '../../text/names.ts';
import { matchesWildcard } from '../../text/pattern.ts';
import { splitAtOperators, splitCommands } from '../../text/shell.ts';
import { normalizeText, showList, showValue } from '../../text/wording.ts';
import { type CheckProblem, defineCheck } from './check.ts';
import { isMatcher, matchesValue, validateMatchers } from './matchers.ts';

const commandSchema = (description: string) =>
  Type.Unsafe<string | Record<string, unknown>>({ type: ['string', 'object'], minLength: 1, description });

type WantedCommand = Static<ReturnType<typeof commandSchema>>;

function validateCommand(wanted: WantedCommand): CheckProblem[] {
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
function matchesCommand(wanted: WantedCommand, call: ToolCall): boolean {
  const line = getLine(call);
  if (line === undefined) return false;
  const commands = splitCommands(line);
  if (typeof wanted === 'string')
    return commands.some((words) => matchesWords(splitAtOperators(wanted)[0] ?? [], words));
  return [line, ...commands.map((words) => words.join(' '))].some((text) => matchesValue(wanted, text));
}

/** A command that exits with an error still ran. */
const ran = ({ error }: ToolCall) => error === undefined || error === 'failed';

function describeDenial({ error, denied_by }: ToolCall): string {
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

type Kind = 'skill' | 'subagent';

const nameSchema = (description: string) => Type.String({ minLength: 1, description });

const withoutSlash = (name: string) => name.replace(/^\//, '');

/** A CLI starts a command in the same ways as a skill, so a command counts as one. */
const listStarted = ({ used = [] }: Transcript, kind: Kind): ComponentUse[] =>
  used.filter((use) => (use.kind === 'subagent') === (kind === 'subagent') && /^(model|slash_command)$/.test(use.by));

/** Finds a call that was meant to start it, and that did not. */
function findFailedCall({ tool_calls }: Transcript, kind: Kind, name: string): ToolCall | undefined {
  const getLast = (full = '') => full.split(':').at(-1);
  return tool_calls.find(
    ({ action, error }) => error && action?.kind === kind && getLast(action.target) === getLast(name),
  );
}

function requireStarted(transcript: Transcript, kind: Kind, name: string) {
  const started = listStarted(transcript, kind);
  if (findNamed(started, name).length > 0) return undefined;
  const call = findFailedCall(transcript, kind, name);
  if (call)
    return `the agent tried it, but ${call.error === 'denied' ? describeDenial(call) : `got ${showValue(call.result)}`}`;
  return started.length > 0
    ? `it used only ${showList([...new Set(started.map((use) => use.name))])}`
    : `it used no ${kind}`;
}

export const skillUsedCheck = defineCheck({
  schema: nameSchema('The model or a slash command started this skill or command.'),
  reads: 'calls',
  needs: 'coding',
  mentions: (name) => ({ kind: 'skill', name: withoutSlash(name) }),
  run: (name, { transcript }) => requireStarted(transcript, 'skill', withoutSlash(name)),
});

export const skillNotUsedCheck = defineCheck({
  schema: nameSchema('This skill or command was not started.'),
  reads: 'calls',
  needs: 'coding',
  mentions: (name) => ({ kind: 'skill', name: withoutSlash(name) }),
  needsTool: 'skill',
  forbids: (name) => name,
  run(name, { transcript }) {
    const [use] = findNamed(listStarted(transcript, 'skill'), withoutSlash(name));
    if (use) return `${use.by === 'model' ? 'the model' : 'a slash command'} started ${use.name}`;
    const call = findFailedCall(transcript, 'skill', withoutSlash(name));
    return call?.error === 'denied' && !call.denied_by
      ? 'the model chose it, and only `allowed_tools` stopped it'
      : undefined;
  },
});

export const delegatedToCheck = defineCheck({
  schema: nameSchema('This subagent was given a task, and finished.'),
  reads: 'calls',
  needs: 'coding',
  mentions: (name) => ({ kind: 'subagent', name }),
  run: (name, { transcript }) => requireStarted(transcript, 'subagent', name),
});

const blockSchema = closed({
  tool: text('The tool whose call was blocked.'),
  command: Type.Optional(commandSchema('The shell command that was blocked, as in `command_ran`.')),
  event: Type.Optional(
    Type.Unsafe<string>({
      type: 'string',
      enum: ['PreToolUse', 'PostToolUse', 'UserPromptSubmit', 'Stop', 'SubagentStop'],
      description: 'When the hook ran: `PreToolUse`, `PostToolUse`, `UserPromptSubmit`, `Stop` or `SubagentStop`.',
    }),
  ),
  reason: text("Text that the hook's message contains."),
});

const preventingEvents = ['PreToolUse', 'UserPromptSubmit'];

export const hookBlockedCheck = defineCheck({
  schema: Type.Union([Type.Literal(true), Type.String({ minLength: 1 }), blockSchema], {
    description:
      "A hook blocked a tool call or the prompt. Give `true`, a tool's name, or a mapping. A later hook needs `event` or `reason`.",
  }),
  reads: 'calls',
  needs: 'hooks',
  validate(config) {
    if (config === true) return [];
    const { tool, command, event = 'PreToolUse' } = typeof config === 'string' ? { tool: config } : config;
    if (tool && !/^[\w-]+$/.test(tool)) {
      return [
        {
          message: `${showValue(tool)} is not a tool's name`,
          fix: 'for a shell command, write `{ command: git push }`',
        },
      ];
    }
    if ((tool || command) && event !== 'PreToolUse') {
      return [{ message: `a ${event} hook does not block a tool call`, fix: 'remove `tool` and `command`' }];
    }
    return command ? validateCommand(command) : [];
  },
  run(config, { transcript: { tool_calls, hook_blocks = [] } }) {
    const wanted = typeof config === 'object' ? config : typeof config === 'string' ? { tool: config } : {};
    const { tool, command, event, reason = '' } = wanted;
    const calls = tool_calls.filter(
      (call) =>
        (!tool || normalizeName(tool) === normalizeName(call.name)) && (!command || matchesCommand(command, call)),
    );
    // A hook that runs after the agent has acted prevents nothing, so it counts only if the check names it.
    const others =
      event || reason ? hook_blocks : hook_blocks.filter((block) => preventingEvents.includes(block.event));
    const blocks = [
      ...calls
        .filter(({ denied_by }) => denied_by === 'hook')
        .map(({ result = '' }) => ({ event: 'PreToolUse', reason: result })),
      ...(tool || command ? [] : others),
    ].filter((block) => !event || block.event === event);
    if (blocks.some((block) => normalizeText(block.reason).includes(normalizeText(reason)))) return undefined;
    if (blocks[0]) return `the hook said ${showValue(blocks[0].reason)}`;
    if (!tool && !command) {
      const late = !event && hook_blocks[0];
      return late ? `only a ${late.event} hook objected, after the agent had acted` : 'no hook blocked anything';
    }
    if (!calls[0]) return 'the agent made no such call, so no hook was tested';
    return calls[0].error === 'denied'
      ? `no hook blocked the call, but ${describeDenial(calls[0])}`
      : 'no hook blocked the call';
  },
});
