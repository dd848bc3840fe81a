// Only this file knows how the reports and journals of earlier releases differ. They have the same format number.
// Histories, calibrations, labels and sealed hold-outs have only gained optional keys, so they need no upgrade.

import type { Attempt, JournalEntry } from '../core/attempt.ts';
import { isCounted } from '../core/attempt.ts';
import type { Report, Row } from '../core/report.ts';
import type { ActionTool, ToolCall, Transcript } from '../core/transcript.ts';
import { findAction } from '../core/transcript.ts';
import { toMapping } from '../text/values.ts';

/** An error in grading had no `stage`, and its reason began with these words. */
function upgradeAttempt(attempt: Attempt): Attempt {
  const { outcome, stage, reason } = attempt;
  const wasInGrading = outcome === 'error' && !stage && /^(the judge|no typed output)/.test(reason);
  return wasInGrading ? { ...attempt, stage: 'judge' } : attempt;
}

/** The calls of Claude Code and OpenCode had no `action`. These are the tools whose actions the checks read. */
const cliTools: ActionTool[] = [
  { name: 'bash', kind: 'shell', argument: 'command' },
  { name: 'skill', kind: 'skill', argument: 'skill' },
  { name: 'agent', kind: 'subagent', argument: 'subagent_type' },
  { name: 'task', kind: 'subagent', argument: 'subagent_type' },
];

function upgradeCall(call: ToolCall): ToolCall {
  // OpenCode gives a skill as `name`.
  const given = toMapping(call.arguments);
  const action = call.action ?? findAction(cliTools, { ...call, arguments: { skill: given.name, ...given } });
  return action ? { ...call, action } : call;
}

const upgradeTranscript = (transcript: Transcript): Transcript => ({
  ...transcript,
  tool_calls: transcript.tool_calls.map(upgradeCall),
});

export const upgradeJournalEntry = (entry: JournalEntry): JournalEntry => ({
  ...entry,
  ...(entry.transcript?.cli_version && { transcript: upgradeTranscript(entry.transcript) }),
  attempt: upgradeAttempt(entry.attempt),
});

/** No error counted as an attempt in the reports that had no total of `attempts`. */
export function upgradeReport({ skipped, ...report }: Report & { skipped?: unknown }): Report {
  // Only the cases that `pr: impacted` left out were counted.
  const { cases, components } = toMapping(skipped);
  if (typeof cases === 'number' && Array.isArray(components))
    report.left_out = [{ why: 'impacted', cases, names: components.map(String) }];
  const rows = report.rows.map((row) => ({ ...row, attempts: row.attempts.map(upgradeAttempt) }));
  const lacksErrors = ({ runs, attempts }: Row) => runs < attempts.filter(isCounted).length;
  return {
    ...report,
    ...(report.attempts === undefined && rows.some(lacksErrors) && { errors_not_counted: true }),
    rows,
  };
}
