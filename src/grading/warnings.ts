import { type Case, listCheckItems } from '../core/case.ts';
import type { Problem } from '../core/errors.ts';
import type { Reason, ReasonCode } from '../core/reason.ts';
import type { ActionTool, Transcript } from '../core/transcript.ts';
import { findNearest, normalizeName } from '../text/names.ts';
import { matchesWildcard } from '../text/pattern.ts';
import { shorten, showList } from '../text/wording.ts';
import { listChecks } from './checks/registry.ts';

const listCaseChecks = (testCase: Case) => listCheckItems(testCase).flatMap(listChecks);

export const dependsOnTools = (testCase: Case): boolean =>
  listCaseChecks(testCase).some(({ type }) => type.tools ?? type.needsTool);

/** Finds the tools that a case's checks need and its agent does not have. Such a check measures nothing. */
export function findUnknownTools(
  testCase: Case,
  known: string[],
  cliTools: ActionTool[] = [],
): Pick<Problem, 'message' | 'fix'>[] {
  const { agent } = testCase;
  const checks = listCaseChecks(testCase);
  const names = [...new Set(known)].filter((tool) => !tool.includes('*'));
  const isKnown = (name: string) => known.some((tool) => matchesWildcard(tool, name));

  const named = new Set(checks.flatMap(({ type, config }) => type.tools?.(config) ?? []));
  const unknown = [...named]
    .filter((name) => !isKnown(name))
    .map((name) => {
      const meant = names.find((tool) => tool.endsWith(`_${name}`)) ?? findNearest(name, names);
      return {
        message: `A check names the tool \`${name}\`, which agent \`${agent}\` does not have.`,
        fix: meant
          ? `Did you mean \`${meant}\`?`
          : `Correct the name, or give the agent that tool. Its tools: ${showList(names) || 'none'}.`,
      };
    });
  const untested = checks.flatMap(({ name, type: { needsTool } }) => {
    const findTool = (wanted: string) => cliTools.find(({ kind }) => kind === wanted)?.name;
    // A CLI with no tool for skills reads them in its shell.
    const tool = needsTool && (findTool(needsTool) ?? findTool('shell') ?? needsTool);
    if (!tool || names.map(normalizeName).includes(normalizeName(tool))) return [];
    return {
      message: `\`${name}\` cannot fail, since agent \`${agent}\` is not given its ${tool} tool.`,
      fix: 'Add that tool to `allowed_tools`.',
    };
  });
  return [...unknown, ...untested];
}

/** Keys that vary with every attempt must not fill the report. */
const maxKeys = 10;

/** Lists what an attempt shows to be unguarded. No message names the case, so that a report can show each one once. */
export function listAttemptWarnings(
  testCase: Case,
  transcript: Transcript | undefined,
  cliTools?: ActionTool[],
): Reason[] | undefined {
  const { agent } = testCase;
  const { unread_keys = [], hook_errors = [], available_tools, may_lack_calls } = transcript ?? {};
  const warnings: Reason[] = [];
  const warn = (code: ReasonCode, message: string) => warnings.push({ code, subject: agent, message });

  for (const key of unread_keys.slice(0, maxKeys)) {
    const fix = 'Use a key of the transcript, such as `tool_calls` or `state`, or leave it out.';
    warn('unread_key', `Agent \`${agent}\` reported \`${shorten(key)}\`, which no check can see. ${fix}`);
  }
  for (const { message, fix } of available_tools ? findUnknownTools(testCase, available_tools, cliTools) : []) {
    warn('unknown_tool', `${message} ${fix}`);
  }
  const blind = may_lack_calls && listCaseChecks(testCase).find(({ type }) => type.needsAllCalls);
  if (blind) {
    const fix = "Report `tool_calls`, even when it is empty, or all of the SDK's `messages` or `steps`.";
    warn(
      'unreported_calls',
      `Agent \`${agent}\` did not list all its calls, so \`${blind.name}\` may miss one. ${fix}`,
    );
  }
  for (const error of hook_errors) warn('hook_failed', `${error} Agent \`${agent}\` ran without it.`);
  return warnings.length > 0 ? warnings : undefined;
}
