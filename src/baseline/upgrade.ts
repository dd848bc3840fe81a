// Only this file knows how format 1 differs. Its policy had every rule and every agent's globs, whether or not the
// config set them, and its `runs` left out the attempts that ended in an error.

import { isDeepStrictEqual } from 'node:util';
import type { Baseline, BaselineCounts, BaselineFile, BaselineUpdate, ChangedLines } from '../core/baseline.ts';
import type { Policy, WrittenPolicy } from '../core/policy.ts';
import type { BaselineFile1, BaselineUpdate1, Policy1 } from '../store/stored-types.ts';
import { resolvePolicy } from './policy.ts';
import { applyUpdates, sortByTime } from './updates.ts';

/** What format 1 stored for a setting that the config did not have. Never edit these. */
const defaults = {
  rules: {
    runs: 3,
    baseline_runs: 12,
    confirm: 17,
    bars: { categories: {} },
    pr: 'affected',
    on_unresolved: 'warn',
    on_drift: 'fail',
    approvers: [],
  },
  calibration: { required: false, agreement: 0.9, false_passes: 0 },
  harness: new Map([
    ['claude-code', ['**/CLAUDE.md', '**/AGENTS.md', 'CLAUDE.local.md', '.claude/**', '.mcp.json']],
    ['opencode', ['**/AGENTS.md', 'CLAUDE.md', 'opencode.json', 'opencode.jsonc', '.opencode/**', '.claude/skills/**']],
  ]),
};

function omitDefaults<T extends object>(values: T, usual: Partial<Record<keyof T, unknown>>): T {
  const kept = { ...values };
  for (const key of Object.keys(usual) as (keyof T)[]) if (isDeepStrictEqual(values[key], usual[key])) delete kept[key];
  return kept;
}

const mapValues = <T, R>(values: Record<string, T>, change: (value: T) => R): Record<string, R> =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [key, change(value)]));

/**
 * A value that equals the default of its time may also have been written. So it counts as a default and keeps its
 * value, and then the baseline fits the config either way.
 */
function upgradePolicy(policy: WrittenPolicy, marks: Policy1['is_default']): Policy {
  const stored = { ...policy };
  // A marked value is not trusted, or a mark that was added by hand could hide a weaker value in the config.
  for (const name of ['runs', 'confirm'] as const) if (marks?.[name]) delete stored[name];
  const calibration = omitDefaults(stored.calibration ?? {}, defaults.calibration);
  const written: WrittenPolicy = {
    ...omitDefaults(stored, defaults.rules),
    ...(marks?.runs === false && { runs: stored.runs }),
    ...(marks?.confirm === false && { confirm: stored.confirm }),
    calibration: Object.keys(calibration).length > 0 ? calibration : undefined,
    agents: mapValues(stored.agents, (agent) =>
      omitDefaults(agent, { harness: defaults.harness.get(agent.type) ?? ['**'] }),
    ),
  };
  return { ...resolvePolicy(stored), written };
}

const addErrors = <T extends BaselineCounts>(line: T): T => ({ ...line, runs: line.runs + line.errors });

const upgradeChanges = <T extends BaselineCounts>(lines: ChangedLines<T>): ChangedLines<T> =>
  mapValues(lines, ({ before, after }) => ({ before: before && addErrors(before), after: after && addErrors(after) }));

/** Leaves out the policy, which is upgraded with that of the file. */
function upgradeUpdate({ header, cases, holdouts, ...update }: BaselineUpdate1): BaselineUpdate {
  return {
    ...update,
    format: 2,
    header: header && omitDefaults(header, { format: 1 }),
    policy: {},
    cases: upgradeChanges(cases),
    holdouts: upgradeChanges(holdouts),
  };
}

/** Returns the baseline that a file and its updates describe, whatever the format of each. */
export function upgradeBaseline(
  { format, ...file }: BaselineFile | BaselineFile1,
  updates: (BaselineUpdate | BaselineUpdate1)[],
): Baseline {
  // A mark in one update can be about a value in another, so the policy is put together before it is upgraded.
  const early = sortByTime(updates.filter((update) => !('format' in update)));
  const { is_default: marks, ...policy }: Policy1 = Object.assign(
    {},
    file.policy,
    ...early.map((update) => update.policy),
  );
  const baseline =
    format === 1
      ? {
          ...file,
          policy: upgradePolicy(policy, marks),
          cases: mapValues(file.cases, addErrors),
          holdouts: mapValues(file.holdouts, addErrors),
        }
      : { ...file, policy: resolvePolicy(policy) };
  return applyUpdates(baseline, [...early.map(upgradeUpdate), ...updates.filter((update) => 'format' in update)]);
}
