import { type Case, listCheckItems } from '../core/case.ts';
import type { Problem } from '../core/errors.ts';
import type { Reason } from '../core/reason.ts';
import type { Transcript } from '../core/transcript.ts';
import { findNearest } from '../text/nearest.ts';
import { shorten, showList } from '../text/wording.ts';
import { listChecks } from './checks/registry.ts';

export const listCheckedTools = (testCase: Case): string[] => [
  ...new Set(
    listCheckItems(testCase)
      .flatMap(listChecks)
      .flatMap(({ type, config }) => type.tools?.(config) ?? []),
  ),
];

/** Finds the tools that a case's checks name and its agent does not have. Such a check measures nothing. */
export function findUnknownTools(testCase: Case, known: string[]): Pick<Problem, 'message' | 'fix'>[] {
  return listCheckedTools(testCase)
    .filter((name) => !known.includes(name))
    .map((name) => {
      const meant = known.find((tool) => tool.endsWith(`_${name}`)) ?? findNearest(name, known);
      return {
        message: `A check names the tool \`${name}\`, which agent \`${testCase.agent}\` does not have.`,
        fix: meant
          ? `Did you mean \`${meant}\`?`
          : `Correct the name, or remove the check. Its tools: ${showList(known) || 'none'}.`,
      };
    });
}

/** Keys that vary with every attempt must not fill the report. */
const maxKeys = 10;

/**
 * Lists what an attempt shows to be unguarded. No message names the case, so that a report can show each one once.
 * A coding CLI has its `builtInTools` even when `allowed_tools` hides them.
 */
export function listAttemptWarnings(testCase: Case, transcript: Transcript | undefined, builtInTools: string[] = []) {
  const { agent: subject } = testCase;
  const { unread_keys = [], available_tools } = transcript ?? {};
  const unknown = available_tools
    ? findUnknownTools(testCase, [...new Set([...available_tools, ...builtInTools])])
    : [];
  const warnings: Reason[] = [
    ...unread_keys.slice(0, maxKeys).map((key) => ({
      code: 'unread_key' as const,
      subject,
      message: `Agent \`${subject}\` reported \`${shorten(key)}\`, which no check can see. Use a key of the transcript, such as \`tool_calls\` or \`state\`, or leave it out.`,
    })),
    ...unknown.map(({ message, fix }) => ({ code: 'unknown_tool' as const, subject, message: `${message} ${fix}` })),
  ];
  return warnings.length > 0 ? warnings : undefined;
}
