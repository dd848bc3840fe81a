import { type Baseline, type BaselineCounts, formatFraction, indexCases, type Weakening } from '../../core/baseline.ts';
import { getBar } from '../../core/policy.ts';
import { isPassing } from '../../core/tally.ts';
import { findHigherSpend } from '../baseline/spend.ts';
import type { CaseFacts, SuiteFacts } from '../baseline/stale.ts';
import { narrows } from './globs.ts';
import { createWeakening } from './policy.ts';

export function* findLowerCounts(subject: string, was: BaselineCounts, now: BaselineCounts): Generator<Weakening> {
  if (now.passes * was.runs < was.passes * now.runs)
    yield createWeakening('lower_rate', subject, formatFraction(was), formatFraction(now));
  if (now.runs < was.runs) yield createWeakening('fewer_attempts', subject, formatFraction(was), formatFraction(now));
}

export function* findCaseChanges(id: string, was: CaseFacts, now: CaseFacts, suite: SuiteFacts): Generator<Weakening> {
  const smokeOnly = suite.policy.pr === 'smoke';
  if (now.category !== was.category) yield createWeakening('case_moved', id, was.category, now.category);
  if (now.covers && (!was.covers || narrows(was.covers, now.covers))) {
    yield createWeakening('narrower_selection', `${id}.covers`, was.covers, now.covers);
  }
  if (smokeOnly && was.smoke && !now.smoke) yield createWeakening('narrower_selection', `${id}.smoke`, true, false);
  if (now.fingerprint !== was.fingerprint && !suite.hasGainedChecks(id, was.fingerprint)) {
    yield createWeakening('case_edited', id, was.fingerprint, now.fingerprint);
  }
}

export function* findCaseWeakenings(before: Baseline, after: Baseline, suite: SuiteFacts): Generator<Weakening> {
  const [earlier, later] = [indexCases(before), indexCases(after)];
  for (const [id, was] of earlier) {
    const now = later.get(id);
    if (!now) {
      yield createWeakening('case_removed', id, formatFraction(was), undefined);
      continue;
    }
    yield* findCaseChanges(id, was, now, suite);
    if (before.scripted !== after.scripted) continue;
    yield* findLowerCounts(id, was, now);
    // The first release stored only the mean of all cases.
    const spends = was.spend ? [was.spend, now.spend] : [before.per_attempt, after.per_attempt];
    yield* findHigherSpend(id, spends, after.policy);
    if (now.errors * was.runs > was.errors * now.runs) yield createWeakening('more_errors', id, was.errors, now.errors);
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
export function* findWaivers(before: Baseline | undefined, after: Baseline): Generator<Weakening> {
  const earlier = indexCases(before);
  for (const [id, now] of indexCases(after)) {
    if (now.passes === now.runs || getBar(after.policy.bars, now.category) !== 1) continue;
    const was = earlier.get(id);
    const same = was && formatFraction(was) === formatFraction(now) && was.fingerprint === now.fingerprint;
    if (!same) yield createWeakening('waiver', id, was && formatFraction(was), formatFraction(now));
  }
}
