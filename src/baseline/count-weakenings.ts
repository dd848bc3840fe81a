// These compare the counts of two baselines.

import type { Baseline, BaselineCase, Weakening } from '../core/baseline.ts';
import { formatFraction, indexCases } from '../core/baseline.ts';
import type { Rules } from '../core/policy.ts';
import { getBar } from '../core/policy.ts';
import type { AttemptSpend } from '../core/spend.ts';
import { limitNames, readSpend } from '../core/spend.ts';
import { isPassing, isUnder, meanRate } from '../core/tally.ts';
import { thresholds } from '../gate/rule/thresholds.ts';
import { reprice } from '../models/prices.ts';
import type { CountPair } from '../stats/p-values.ts';
import { formatSpend } from '../text/figures.ts';
import type { SuiteFacts } from './differences.ts';
import { hasMoreErrors, isClearFall, isLower, poolHoldouts } from './noise.ts';
import { createWeakening, exactPercent } from './policy-weakenings.ts';

/** What a baseline is compared with. */
export interface CountBasis {
  before: Baseline | undefined;
  /** The suite beside the later baseline. */
  now: SuiteFacts;
  /** The cases that may have become easier since `before`. */
  edited: ReadonlySet<string>;
}

function* findLowerCounts(subject: string, pair: CountPair, fell = isLower): Generator<Weakening> {
  const [before, after] = [formatFraction(pair.before), formatFraction(pair.now)];
  if (fell(pair)) yield createWeakening('lower_rate', subject, before, after);
  if (pair.now.runs < pair.before.runs) yield createWeakening('fewer_attempts', subject, before, after);
}

/** A recording keeps every check of a case that is not edited, so there a missing one was deleted by hand. */
function* findLowerChecks(id: string, was: BaselineCase, line: BaselineCase, edited: boolean): Generator<Weakening> {
  for (const [key, before] of Object.entries(was.checks ?? {})) {
    const now = line.checks?.[key];
    if (now ? !(edited ? isClearFall : isLower)({ before, now }) : edited) continue;
    yield {
      ...createWeakening('lower_check_rate', id, formatFraction(before), now && formatFraction(now)),
      check: { key },
    };
  }
}

function* findCaseWeakenings(before: Baseline, after: Baseline, basis: CountBasis): Generator<Weakening> {
  const { now: suite } = basis;
  const [earlier, later] = [indexCases(before), indexCases(after)];
  for (const [id, was] of earlier) {
    const now = later.get(id);
    if (!now && suite.cases.has(id)) yield createWeakening('counts_removed', id, formatFraction(was), undefined);
    if (!now || before.scripted !== after.scripted) continue;
    // Noise never lowers a stored count, unless the case was edited, and that needs a note of its own.
    const edited = basis.edited.has(id);
    const fell = edited ? isClearFall : isLower;
    yield* findLowerCounts(id, { before: was, now }, fell);
    if (!fell({ before: was, now })) yield* findLowerChecks(id, was, now, edited);
    // The mean of all cases stands in for a line that has no spend.
    const spends = was.spend ? [was.spend, now.spend] : [before.per_attempt, after.per_attempt];
    yield* findHigherSpend(
      id,
      spends.map((each) => reprice(each, suite.prices ?? {})),
      suite.policy,
    );
    if (hasMoreErrors(was, now)) yield createWeakening('more_errors', id, was.errors, now.errors);
  }
  for (const [id, now] of later) {
    if (!earlier.has(id) && !isPassing(now))
      yield createWeakening('new_case_fails', id, undefined, formatFraction(now));
  }
}

/**
 * Finds the recorded failed attempts in 100% categories. Once they are approved, the case may fail an attempt in a
 * check.
 */
function* findWaivers({ before, edited }: Omit<CountBasis, 'now'>, after: Baseline): Generator<Weakening> {
  const earlier = indexCases(before);
  for (const [id, now] of indexCases(after)) {
    if (now.passes === now.runs || getBar(after.policy.bars, now.category) !== 1) continue;
    const was = earlier.get(id);
    const isKnown = was && !isLower({ before: was, now }) && !(edited.has(id) && was.fingerprint !== now.fingerprint);
    if (!isKnown) yield createWeakening('waiver', id, was && formatFraction(was), formatFraction(now));
  }
}

/** A check looks for a rise only where the baseline suggests one, so recording a rise past a limit needs an approval. */
function* findHigherSpend(id: string, [was, now]: (AttemptSpend | undefined)[], rules: Rules): Generator<Weakening> {
  for (const name of limitNames) {
    const [limit, before, after] = [rules.limits[name], readSpend(was, name), readSpend(now, name)];
    if (limit === undefined || !(after > before * limit)) continue;
    if (name !== 'latency' || after - before > thresholds.spend.leastMs)
      yield createWeakening('higher_spend', id, formatSpend(name, before), formatSpend(name, after));
  }
}

/** Both baselines are compared with the later bars, so that raising a bar is no weakening. */
function* findNewlyUnderBar(before: Baseline | undefined, after: Baseline): Generator<Weakening> {
  const { bars } = after.policy;
  const rateOf = (baseline: Baseline | undefined, category?: string) =>
    meanRate(
      Object.values(baseline?.cases ?? {}).filter((entry) => category === undefined || entry.category === category),
    );

  for (const category of [...new Set(Object.values(after.cases).map((entry) => entry.category)), undefined]) {
    const bar = category === undefined ? bars.overall : getBar(bars, category);
    if (bar === undefined) continue;
    const [was, now] = [rateOf(before, category), rateOf(after, category)];
    if (now !== null && isUnder(now, bar) && (was === null || !isUnder(was, bar))) {
      yield createWeakening('under_bar', category ?? 'overall', exactPercent(was ?? undefined), exactPercent(now));
    }
  }
}

/** A hold-out that is gone is a weakening of the files. */
function* findHoldoutWeakenings(before: Baseline, after: Baseline, now: SuiteFacts): Generator<Weakening> {
  const lost = now.holdouts.filter((name) => before.holdouts[name] && !after.holdouts[name]);
  if (lost.length > 0) yield createWeakening('counts_removed', 'hold-outs', `of ${lost.length}`, undefined);
  if (before.scripted === after.scripted) yield* findLowerCounts('hold-outs', poolHoldouts(before, after));
}

/** Returns the lines of the suite's cases, with the categories and the policy that its files have. */
function placeInSuite(baseline: Baseline, now: SuiteFacts): Baseline {
  const cases = [...indexCases(baseline)].flatMap(([id, line]) => {
    const facts = now.cases.get(id);
    return facts ? [[id, { ...line, category: facts.category }]] : [];
  });
  return { ...baseline, policy: now.policy, cases: Object.fromEntries(cases) };
}

/** Lists every way in which the counts of `recorded` demand less than those before them. */
export function findCountWeakenings(basis: CountBasis, recorded: Baseline | undefined): Weakening[] {
  const { before, now } = basis;
  if (!recorded) return before ? [createWeakening('baseline_deleted', 'baseline', before.overall, undefined)] : [];
  const after = placeInSuite(recorded, now);
  const unmet = [...findNewlyUnderBar(before && placeInSuite(before, now), after), ...findWaivers(basis, after)];
  if (!before) return unmet;
  return [
    ...(after.scripted && !before.scripted ? [createWeakening('became_scripted', 'agents', 'live', 'scripted')] : []),
    ...findCaseWeakenings(before, after, basis),
    ...findHoldoutWeakenings(before, after, now),
    ...unmet,
  ];
}

/** A case that failed an attempt before its bar rose to 100% shows no new weakening, but must be able to get a waiver. */
export function findLateWaivers(after: Baseline, ids: string[], accepted: Weakening[]): Weakening[] {
  const given = [...after.approvals.flatMap((approval) => approval.accepted), ...accepted];
  const waived = new Set(given.filter(({ kind }) => kind === 'waiver').map(({ subject }) => subject));
  const all = [...findWaivers({ before: undefined, edited: new Set() }, after)];
  return all.filter(({ subject }) => ids.includes(subject) && !waived.has(subject));
}
