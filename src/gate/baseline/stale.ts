import { isDeepStrictEqual } from 'node:util';
import { type Baseline, type BaselineCase, casesOf } from '../../core/baseline.ts';
import type { Policy } from '../../core/policy.ts';
import type { Reason } from '../../core/reason.ts';
import { reasonWithFix } from '../../core/reason.ts';

/** What a baseline notes of a case, beside its counts. */
export type CaseFacts = Omit<BaselineCase, 'passes' | 'runs' | 'errors'>;

/** A suite as its files stand. */
export interface SuiteFacts {
  policy: Policy;
  cases: ReadonlyMap<string, CaseFacts>;
  /** Opaque names. */
  holdouts: string[];
}

const isNew = 'is new';

function caseDifference(recorded: BaselineCase | undefined, now: CaseFacts): string | undefined {
  if (!recorded) return isNew;
  if (recorded.fingerprint !== now.fingerprint) return 'was edited';
  if (recorded.category !== now.category) return 'moved to another category';
  const selected = ({ smoke, covers }: CaseFacts) => [smoke ?? false, covers ?? []];
  return isDeepStrictEqual(selected(recorded), selected(now)) ? undefined : 'changed its `smoke` or `covers`';
}

/** Where a baseline no longer describes the suite. A hold-out may be added freely: few can measure it. */
export function staleness(baseline: Baseline, now: SuiteFacts, command: string): Reason[] {
  const recorded = casesOf(baseline);
  const differences: [subject: string, what: string][] = [];
  for (const [id, facts] of now.cases) {
    const difference = caseDifference(recorded.get(id), facts);
    if (difference) differences.push([id, `case ${id} ${difference}`]);
  }
  for (const id of recorded.keys()) {
    if (!now.cases.has(id)) differences.push([id, `case ${id} was removed`]);
  }
  for (const key of Object.keys(now.policy) as (keyof Policy)[]) {
    const asStored = JSON.parse(JSON.stringify(now.policy[key]));
    if (!isDeepStrictEqual(baseline.policy[key], asStored)) differences.push([key, `\`${key}\` changed in the config`]);
  }
  const gone = Object.keys(baseline.holdouts).filter((name) => !now.holdouts.includes(name));
  if (gone.length > 0)
    differences.push([
      'hold-outs',
      `${gone.length} of its hold-outs ${gone.length > 1 ? 'were' : 'was'} removed or edited`,
    ]);

  // Anything but a new case may be a weakening, which is refused with no note.
  const onlyAdded = differences.every(([id, what]) => what === `case ${id} ${isNew}`);
  const fix = `Run \`${command}${onlyAdded ? '' : ' --note "why"'}\` and commit the result.`;
  return differences.map(([subject, what]) =>
    reasonWithFix('stale_baseline', subject, `The baseline is out of date: ${what}.`, fix),
  );
}
