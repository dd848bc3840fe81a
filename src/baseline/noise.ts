// Two recordings of an unchanged agent differ. A result that is a little lower is no drop, but neither is it stored:
// the earlier counts stay, so that many small steps cannot add up to a fall that nobody accepted.

import { type Baseline, type BaselineCase, type BaselineCounts, indexCases, pickCounts } from '../core/baseline.ts';
import { memoize } from '../core/memoize.ts';
import type { Counts } from '../core/tally.ts';
import { sum } from '../stats/distribution.ts';
import { type CountPair, groupPValue } from '../stats/p-values.ts';
import type { Acceptance } from './approvals.ts';

/** With 12 of 12 before, 7 of 12 is a drop and 8 of 12 is noise. */
const noiseLimit = 0.02;

export const isLower = ({ before, now }: CountPair): boolean => now.passes * before.runs < before.passes * now.runs;

/** A fall from always to never is clear, however few the attempts. */
export const isClearFall = (...pairs: CountPair[]): boolean =>
  pairs.some(isLower) &&
  (pairs.every(({ before, now }) => before.passes === before.runs && now.passes === 0) ||
    groupPValue(pairs) < noiseLimit);

const withoutErrors = ({ runs, errors }: BaselineCounts): Counts => ({ passes: runs - errors, runs });

const compareErrors = (was: BaselineCounts, now: BaselineCounts): CountPair => ({
  before: withoutErrors(was),
  now: withoutErrors(now),
});

/** A case that passes more often may have a few more errors among its failures. */
export const hasMoreErrors = (was: BaselineCounts, now: BaselineCounts): boolean =>
  (isLower({ before: now, now: was }) ? isClearFall : isLower)(compareErrors(was, now));

/** Says whether the counts are worse, and by no more than chance explains. */
const isNoise = (before: BaselineCounts, now: BaselineCounts): boolean =>
  (isLower({ before, now }) || hasMoreErrors(before, now)) &&
  !isClearFall({ before, now }) &&
  !isClearFall(compareErrors(before, now));

/** A check that no attempt reached keeps its counts too. */
function settleChecks(was: BaselineCase, now: BaselineCase, isAccepted: boolean): BaselineCase['checks'] {
  const taken = Object.entries(now.checks ?? {}).filter(([key, counts]) => {
    const pair = { before: was.checks?.[key] ?? counts, now: counts };
    return isAccepted || !isLower(pair) || isClearFall(pair);
  });
  return (was.checks ?? now.checks) && { ...was.checks, ...Object.fromEntries(taken) };
}

export interface Settled {
  after: Baseline;
  /** The cases that keep their earlier counts. */
  kept: string[];
  /** The acceptance, with the cases that fell a little in a category that it names. */
  acceptance: Acceptance;
}

/** Takes the noise out of a recording. What is accepted by name is stored as it was measured. */
export function settleNoise(
  before: Baseline,
  after: Baseline,
  isEdited: (id: string) => boolean,
  acceptance: Acceptance,
): Settled {
  const isNamed = (...names: string[]) => acceptance === 'all' || names.some((name) => acceptance.includes(name));
  const earlier = indexCases(before);
  const pairs = [...indexCases(after)].flatMap(([id, now]) => {
    const was = earlier.get(id);
    return was && (was.fingerprint === now.fingerprint || !isEdited(id)) ? { id, before: was, now } : [];
  });
  const slight = pairs.filter((pair) => isNoise(pair.before, pair.now));
  const inNamedGroup = slight.filter(({ now }) => isNamed(now.category, 'overall')).map(({ id }) => id);
  const isAccepted = (id: string) => isNamed(id) || inNamedGroup.includes(id);

  // Many cases that each fall a little are no noise.
  const open = pairs.filter((pair) => !isAccepted(pair.id) && !isClearFall(pair));
  const fellTogether = memoize((category: string | undefined) =>
    isClearFall(...open.filter(({ now }) => category === undefined || now.category === category)),
  );
  const kept = slight
    .filter(({ id, now }) => !isAccepted(id) && !fellTogether(now.category) && !fellTogether(undefined))
    .map(({ id }) => id);
  const lines = pairs.map(({ id, before: was, now }) => {
    const checks = settleChecks(was, now, isAccepted(id));
    return [id, { ...now, ...(kept.includes(id) && pickCounts(was)), ...(checks && { checks }) }];
  });

  const hidden = poolHoldouts(before, after);
  const keepsHoldouts = isLower(hidden) && !isClearFall(hidden) && !isNamed('hold-outs');
  const holdouts = Object.entries(after.holdouts).map(([name, now]) => [
    name,
    (keepsHoldouts && before.holdouts[name]) || now,
  ]);
  return {
    after: {
      ...after,
      cases: { ...after.cases, ...Object.fromEntries(lines) },
      holdouts: Object.fromEntries(holdouts),
    },
    kept: keepsHoldouts ? [...kept, 'hold-outs'] : kept,
    acceptance: acceptance === 'all' ? acceptance : [...acceptance, ...inNamedGroup],
  };
}

/** Adds up the counts of the hold-outs that both baselines have. */
export function poolHoldouts(before: Baseline, after: Baseline): CountPair {
  const shared = Object.keys(before.holdouts).filter((name) => Object.hasOwn(after.holdouts, name));
  const pool = ({ holdouts }: Baseline): Counts => ({
    passes: sum(shared.map((name) => holdouts[name]?.passes ?? 0)),
    runs: sum(shared.map((name) => holdouts[name]?.runs ?? 0)),
  });
  return { before: pool(before), now: pool(after) };
}
