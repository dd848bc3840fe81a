import { isDeepStrictEqual } from 'node:util';
import { type Baseline, type BaselineCase, casesOf } from './baseline.ts';
import type { Reason } from './decision.ts';
import type { Policy } from './policy.ts';

/** What a baseline notes of a case, beside its counts. */
export type CaseFacts = Omit<BaselineCase, 'passes' | 'runs' | 'errors'>;

/** A suite as its files stand. */
export interface SuiteFacts {
  policy: Policy;
  cases: ReadonlyMap<string, CaseFacts>;
  /** Opaque names. */
  holdouts: string[];
}

function caseDifference(recorded: BaselineCase | undefined, now: CaseFacts): string | undefined {
  if (!recorded) return 'is new';
  if (recorded.fingerprint !== now.fingerprint) return 'was edited';
  if (recorded.category !== now.category) return 'moved to another category';
  const selected = ({ smoke, covers }: CaseFacts) => [smoke ?? false, covers ?? []];
  return isDeepStrictEqual(selected(recorded), selected(now)) ? undefined : 'changed its `smoke` or `covers`';
}

/** Where a baseline no longer describes the suite. A hold-out may be added freely: few can measure it. */
export function staleness(baseline: Baseline, now: SuiteFacts, command: string): Reason[] {
  const recorded = casesOf(baseline);
  const stale = (subject: string, what: string): Reason => ({
    code: 'stale_baseline',
    subject,
    message: `The baseline is out of date: ${what}. Run \`${command}\` and commit the result.`,
  });

  const reasons: Reason[] = [];
  for (const [id, facts] of now.cases) {
    const difference = caseDifference(recorded.get(id), facts);
    if (difference) reasons.push(stale(id, `case ${id} ${difference}`));
  }
  for (const id of recorded.keys()) {
    if (!now.cases.has(id)) reasons.push(stale(id, `case ${id} was removed`));
  }
  for (const key of Object.keys(now.policy) as (keyof Policy)[]) {
    const asStored = JSON.parse(JSON.stringify(now.policy[key]));
    if (!isDeepStrictEqual(baseline.policy[key], asStored))
      reasons.push(stale(key, `\`${key}\` changed in the config`));
  }
  const gone = Object.keys(baseline.holdouts).filter((name) => !now.holdouts.includes(name));
  if (gone.length > 0) reasons.push(stale('hold-outs', `${gone.length} of its hold-outs were removed or edited`));
  return reasons;
}
