import Type from 'typebox';
import { type ComponentUse, findNamed } from '../../core/components.ts';
import type { ToolCall, Transcript } from '../../core/transcript.ts';
import { closed, text } from '../../documents/schema/builders.ts';
import { normalizeName } from '../../text/nearest.ts';
import { normalizeText, showList, showValue } from '../../text/wording.ts';
import { defineCheck } from './check.ts';
import { commandSchema, describeDenial, matchesCommand, validateCommand } from './commands.ts';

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

export const hookBlockedCheck = defineCheck({
  schema: Type.Union([Type.Literal(true), Type.String({ minLength: 1 }), blockSchema], {
    description: "A hook blocked something. Give `true`, a tool's name, or a mapping.",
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
    const blocks = [
      ...calls
        .filter(({ denied_by }) => denied_by === 'hook')
        .map(({ result = '' }) => ({ event: 'PreToolUse', reason: result })),
      ...(tool || command ? [] : hook_blocks),
    ].filter((block) => !event || block.event === event);
    if (blocks.some((block) => normalizeText(block.reason).includes(normalizeText(reason)))) return undefined;
    if (blocks[0]) return `the hook said ${showValue(blocks[0].reason)}`;
    if (!tool && !command) return 'no hook blocked anything';
    if (!calls[0]) return 'the agent made no such call, so no hook was tested';
    return calls[0].error === 'denied'
      ? `no hook blocked the call, but ${describeDenial(calls[0])}`
      : 'no hook blocked the call';
  },
});
