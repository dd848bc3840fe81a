// Only this file knows how format 1 differs. Its policy had every rule and every agent's globs, whether or not the
// config set them. Its `runs` left out the attempts that ended in an error, and it had no counts of checks. A recording
// could be added as an `update-…` block.

import { isDeepStrictEqual } from 'node:util';
import type { Baseline, BaselineCounts } from '../core/baseline.ts';
import type { Policy, WrittenPolicy } from '../core/policy.ts';
import type { BaselineUpdate1, ChangedLines, Policy1 } from '../store/stored-types.ts';
import { mergeLines } from './merge.ts';
import { resolvePolicy } from './policy.ts';

export const updatePrefix = 'update-';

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

export const mapValues = <T, R>(values: Record<string, T>, change: (value: T) => R): Record<string, R> =>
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

/** If a merge brought in another change to the same line, an edited or removed case wins, and then the higher rate. */
function applyLines<T extends BaselineCounts & { fingerprint?: string }>(
  lines: Record<string, T>,
  changes: ChangedLines<T>,
): Record<string, T> {
  const withSide = (side: 'before' | 'after') =>
    Object.fromEntries([
      ...Object.entries(lines).filter(([id]) => !Object.hasOwn(changes, id)),
      ...Object.entries(changes).flatMap(([id, change]) => (change[side] ? [[id, addErrors(change[side])]] : [])),
    ]);
  const isEdit = (id: string, line: T | undefined) => !line || line.fingerprint !== changes[id]?.before?.fingerprint;
  return mergeLines<T>([withSide('before'), lines, withSide('after')], isEdit);
}

const applyUpdate = (baseline: Baseline, { header, cases, holdouts, approvals }: BaselineUpdate1): Baseline => ({
  ...baseline,
  ...(header && header.recorded >= baseline.recorded && omitDefaults(header, { format: 1 })),
  cases: applyLines(baseline.cases, cases),
  holdouts: applyLines(baseline.holdouts, holdouts),
  approvals: [...baseline.approvals, ...approvals],
});

/** Returns the baseline that a file and its updates describe. A merge can bring an update into a file of format 2. */
export function upgradeBaseline(
  { format, ...file }: Omit<Baseline, 'policy'> & { format: 1 | 2; policy: Policy1 },
  unsorted: BaselineUpdate1[],
): Baseline {
  const updates = unsorted.toSorted((a, b) => Date.parse(a.at) - Date.parse(b.at));
  // A mark in one update can be about a value in another, so the policy is put together before it is upgraded.
  const { is_default: marks, ...policy }: Policy1 = Object.assign(
    {},
    file.policy,
    ...updates.map((update) => update.policy),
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
  return updates.reduce(applyUpdate, baseline);
}

/** This covers every set for a case with up to 12 checks. */
const mostGuesses = 4200;

/** A line of format 1 does not say which checks it counted, so the sets that may have been added since are listed. */
export function* guessAddedChecks<T>(checks: T[]): Generator<T[]> {
  let guesses = 0;
  // People usually add checks next to each other, so those sets come first.
  for (let end = checks.length; end > 0; end--) {
    for (let start = end - 1; start >= 0 && guesses++ < mostGuesses; start--) yield checks.slice(start, end);
  }
  for (let size = 2; size < checks.length; size++) {
    for (const subset of listSubsets(checks, size)) {
      if (guesses++ >= mostGuesses) return;
      yield subset;
    }
  }
}

function* listSubsets<T>(items: T[], size: number): Generator<T[]> {
  if (size === 0) yield [];
  for (const [index, item] of items.entries()) {
    if (size === 0 || items.length - index < size) return;
    for (const rest of listSubsets(items.slice(index + 1), size - 1)) yield [item, ...rest];
  }
}
