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
import { getTopic } from './approvals.ts';
import type { CaseFacts, SuiteFacts } from './differences.ts';
import { findDifferences, isEdited } from './differences.ts';
import { hasMoreErrors, isClearFall, isLower, poolHoldouts } from './noise.ts';
import { createWeakening, exactPercent, findPolicyWeakenings, narrows } from './policy-weakenings.ts';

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

function* findCaseChanges(id: string, was: CaseFacts, now: CaseFacts, suite: SuiteFacts): Generator<Weakening> {
  const smokeOnly = suite.policy.pr === 'smoke';
  if (now.category !== was.category) yield createWeakening('case_moved', id, was.category, now.category);
  if (now.covers && (!was.covers || narrows(was.covers, now.covers))) {
    yield createWeakening('narrower_selection', `${id}.covers`, was.covers, now.covers);
  }
  if (smokeOnly && was.smoke && !now.smoke) yield createWeakening('narrower_selection', `${id}.smoke`, true, false);
  if (isEdited(id, was, now, suite)) {
    yield createWeakening('case_edited', id, was.fingerprint, now.fingerprint);
  }
}

function* findCaseWeakenings(before: Baseline, after: Baseline, suite: SuiteFacts): Generator<Weakening> {
  const [earlier, later] = [indexCases(before), indexCases(after)];
  for (const [id, was] of earlier) {
    const now = later.get(id);
    if (!now) {
      yield createWeakening('case_removed', id, formatFraction(was), undefined);
      continue;
    }
    yield* findCaseChanges(id, was, now, suite);
    if (before.scripted !== after.scripted) continue;
    // Noise never lowers a stored count, unless the case was edited, and that needs a note of its own.
    const edited = isEdited(id, was, now, suite);
    const fell = edited ? isClearFall : isLower;
    yield* findLowerCounts(id, { before: was, now }, fell);
    if (!fell({ before: was, now })) yield* findLowerChecks(id, was, now, edited);
    // The mean of all cases stands in for a line that has no spend.
    const spends = was.spend ? [was.spend, now.spend] : [before.per_attempt, after.per_attempt];
    yield* findHigherSpend(
      id,
      spends.map((each) => reprice(each, suite.prices ?? {})),
      after.policy,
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
export function* findWaivers(before: Baseline | undefined, after: Baseline): Generator<Weakening> {
  const earlier = indexCases(before);
  for (const [id, now] of indexCases(after)) {
    if (now.passes === now.runs || getBar(after.policy.bars, now.category) !== 1) continue;
    const was = earlier.get(id);
    const isKnown = was?.fingerprint === now.fingerprint && !isLower({ before: was, now });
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

function* findHoldoutWeakenings(before: Baseline, after: Baseline): Generator<Weakening> {
  const names = Object.keys(before.holdouts);
  const kept = names.filter((name) => Object.hasOwn(after.holdouts, name));
  if (kept.length < names.length) yield createWeakening('holdouts_removed', 'hold-outs', names.length, kept.length);
  if (before.scripted === after.scripted) yield* findLowerCounts('hold-outs', poolHoldouts(before, after));
}

export const suiteDeleted = (before: Baseline | undefined): Weakening =>
  createWeakening(
    'suite_deleted',
    'suite',
    before ? `${Object.keys(before.cases).length} cases` : 'a suite',
    undefined,
  );

/** Lists every way in which the baseline `after` demands less than `before`. `now` is the suite beside `after`. */
export function findWeakenings(
  before: Baseline | undefined,
  after: Baseline | undefined,
  now: SuiteFacts,
): Weakening[] {
  if (!after) return before ? [createWeakening('baseline_deleted', 'baseline', before.overall, undefined)] : [];
  const unmet = [...findNewlyUnderBar(before, after), ...findWaivers(before, after)];
  if (!before) return unmet;
  return [
    ...(after.scripted && !before.scripted ? [createWeakening('became_scripted', 'agents', 'live', 'scripted')] : []),
    ...findPolicyWeakenings(before.policy, after.policy),
    ...findCaseWeakenings(before, after, now),
    ...findHoldoutWeakenings(before, after),
    ...unmet,
  ];
}

/** Compares the suites' files wherever the base's baseline does not describe the base's files. */
function* findUnrecordedWeakenings(baseline: Baseline, was: SuiteFacts, now: SuiteFacts): Generator<Weakening> {
  const differences = findDifferences(baseline, was);
  if (differences.some(({ kind }) => kind === 'setting')) yield* findPolicyWeakenings(was.policy, now.policy);
  for (const { subject: id } of differences.filter(({ kind }) => kind !== 'setting')) {
    const [before, after] = [was.cases.get(id), now.cases.get(id)];
    if (before && after) yield* findCaseChanges(id, before, after, now);
    else if (before) yield createWeakening('case_removed', id, 'not recorded', undefined);
  }
  const gone = was.holdouts.filter((name) => !now.holdouts.includes(name));
  if (gone.some((name) => !Object.hasOwn(baseline.holdouts, name))) {
    yield createWeakening('holdouts_removed', 'hold-outs', was.holdouts.length, was.holdouts.length - gone.length);
  }
}

/** A file that is no longer imported counts too, because an alias may now lead to another one. */
function* findGraderWeakenings(was: SuiteFacts, now: SuiteFacts): Generator<Weakening> {
  for (const [file, before] of was.graderImports) {
    const after = now.graderImports.get(file);
    if (after !== before) yield createWeakening('grader_changed', file, before, after);
  }
}

/** Lists the weakenings of a change: those between the two baselines, and those that only the files show. */
export function findChangeWeakenings(
  base: { baseline: Baseline; facts: SuiteFacts; takenFiles?: Map<string, string> },
  after: Baseline | undefined,
  now: SuiteFacts,
): Weakening[] {
  // A policy reads an unset `harness` as `**`. It may really be the whole monorepo, or only the files that are named.
  const firstSet = Object.entries(base.facts.harnesses ?? {}).flatMap(([name, was]) => {
    const set = !base.facts.policy.written.agents[name]?.harness && now.policy.written.agents[name]?.harness;
    return set && !set.some((glob) => glob.startsWith('!')) ? { subject: `${name}.harness`, was, set } : [];
  });
  const isWidening = ({ subject }: Weakening) =>
    firstSet.some((each) => each.subject === subject && !narrows(each.was, each.set));
  const recorded = findWeakenings(base.baseline, after, now).filter((weakening) => !isWidening(weakening));
  const known = new Set(recorded.map(getTopic));
  const unrecorded = [
    ...findUnrecordedWeakenings(base.baseline, base.facts, now),
    ...findGraderWeakenings(base.facts, now),
    ...firstSet.map(({ subject, was, set }) => createWeakening('narrower_selection', subject, was, set)),
    ...[...(base.takenFiles ?? [])].map(([id, file]) =>
      createWeakening('narrower_selection', `${id}.covers`, `${file} runs every case`, now.cases.get(id)?.covers),
    ),
  ];
  return [...recorded, ...unrecorded.filter((weakening) => !known.has(getTopic(weakening)) && !isWidening(weakening))];
}
