import type { ToolUse } from '../core/attempt.ts';
import type { Row } from '../core/report.ts';
import { duration, whole } from '../text/figures.ts';
import { listNames } from './headline.ts';

/** From this many calls to one tool in an attempt, the agent is probably piecing an answer together. */
const manyCalls = 4;

interface Tool extends Pick<ToolUse, 'calls' | 'errors' | 'duration_ms'> {
  name: string;
  /** Case ids, by what was seen in them. */
  seen: Record<'many' | 'invalid' | 'denied' | 'blocked' | 'failed', Set<string>>;
}

function toolsOf(rows: Row[]): Tool[] {
  const tools = new Map<string, Tool>();
  for (const { id, attempts, expects_tool_errors } of rows) {
    for (const [name, use] of attempts.flatMap((attempt) => Object.entries(attempt.tools ?? {}))) {
      const tool = tools.get(name) ?? {
        name,
        calls: 0,
        errors: 0,
        duration_ms: 0,
        seen: { many: new Set(), invalid: new Set(), denied: new Set(), blocked: new Set(), failed: new Set() },
      };
      tools.set(name, tool);
      tool.calls += use.calls;
      tool.errors += use.errors;
      tool.duration_ms += use.duration_ms;
      if (use.calls >= manyCalls) tool.seen.many.add(id);
      if (expects_tool_errors) continue;
      if (use.invalid_arguments > 0) tool.seen.invalid.add(id);
      if (use.denied > (use.blocked ?? 0)) tool.seen.denied.add(id);
      if (use.blocked) tool.seen.blocked.add(id);
      if (use.errors > use.invalid_arguments + use.denied) tool.seen.failed.add(id);
    }
  }
  return [...tools.values()].sort((a, b) => b.calls - a.calls);
}

function hintsFor({ name, seen }: Tool): string[] {
  const hints: [Set<string>, string, string][] = [
    [
      seen.many,
      `was called ${manyCalls} or more times in one attempt`,
      'it, or the tool before it, may return too little',
    ],
    [seen.invalid, 'got invalid arguments', 'its description or schema may be unclear'],
    [seen.denied, 'was denied', 'add it to `allowed_tools` if the agent needs it'],
    [seen.blocked, "was blocked by a hook or the harness's permissions", '`allowed_tools` does not change that'],
    [seen.failed, 'failed where no error is expected', 'the prompt or its description may not say when to call it'],
  ];
  return hints
    .filter(([ids]) => ids.size > 0)
    .map(([ids, what, why]) => `${name} ${what} (${listNames([...ids])}): ${why}.`);
}

export const toolColumns = ['Tool', 'Calls', 'Errors', 'Time per call', 'Total time'];

/** A row of `toolColumns` for each tool, the busiest first, and what those figures suggest. */
export function summarizeToolUse(rows: Row[]): { table: string[][]; hints: string[] } {
  const tools = toolsOf(rows);
  return {
    table: tools.map(({ name, calls, errors, duration_ms }) => [
      name,
      whole(calls),
      whole(errors),
      duration(duration_ms / calls),
      duration(duration_ms),
    ]),
    hints: tools.flatMap(hintsFor),
  };
}
