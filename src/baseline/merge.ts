import { isDeepStrictEqual } from 'node:util';
import type { Baseline, BaselineCounts } from '../core/baseline.ts';
import { byTime, identifyApproval } from './approvals.ts';
import type { SuiteFacts } from './differences.ts';

export interface Conflict {
  ancestor: Baseline | undefined;
  ours: Baseline;
  theirs: Baseline;
}

const byHigherRate = (a: BaselineCounts, b: BaselineCounts) => b.passes / b.runs - a.passes / a.runs || b.runs - a.runs;

/** The side that changed a line wins. If both did, the line that `fits` the suite wins, and then the higher rate. */
export function mergeLines<T extends BaselineCounts>(
  sides: (Record<string, T> | undefined)[],
  fits: (id: string, line: T | undefined) => boolean,
): Record<string, T> {
  const [ancestor, ...both] = sides.map((lines) => new Map(Object.entries(lines ?? {})));
  const ids = new Set(both.flatMap((lines) => [...lines.keys()]));
  return Object.fromEntries(
    [...ids].flatMap((id) => {
      const lines = both.map((side) => side.get(id));
      const changed = lines.filter((line) => !isDeepStrictEqual(line, ancestor?.get(id)));
      const fitting = changed.filter((line) => fits(id, line));
      const candidates = [fitting, changed, lines].find((some) => some.length > 0) ?? [];
      const [winner] = candidates.filter((line) => line !== undefined).sort(byHigherRate);
      return winner ? [[id, winner]] : [];
    }),
  );
}

/**
 * Merges two baselines by case id. The header comes from the later recording, and the policy from the merged config.
 */
export function resolveConflict({ ancestor, ours, theirs }: Conflict, now: SuiteFacts): Baseline {
  const sides = [ancestor, ours, theirs];
  const approvals = new Map([...ours.approvals, ...theirs.approvals].map((one) => [identifyApproval(one), one]));
  return {
    ...(theirs.recorded > ours.recorded ? theirs : ours),
    policy: now.policy,
    cases: mergeLines(
      sides.map((side) => side?.cases),
      (id, line) => line?.fingerprint === now.cases.get(id)?.fingerprint,
    ),
    holdouts: mergeLines(
      sides.map((side) => side?.holdouts),
      (name, line) => now.holdouts.includes(name) === (line !== undefined),
    ),
    approvals: [...approvals.values()].sort(byTime),
  };
}
