import type { Rules } from '../../core/policy.ts';
import type { Finding } from '../../core/reason.ts';
import { asFailure, asGap, asWarning, reasonWithFix } from '../../core/reason.ts';
import type { SpendChange } from '../../core/report.ts';
import type { LimitName } from '../../core/spend.ts';
import { limitNames, readSpend, spendKinds } from '../../core/spend.ts';
import { sum } from '../../stats/distribution.ts';
import { meanOfMeans } from '../../stats/estimates.ts';
import { decimal, formatSpend } from '../../text/figures.ts';
import type { Decision, GateInput } from '../decision.ts';
import type { Batch, Steps } from '../steps.ts';
import { inPairs, onHead, runRound } from './rounds.ts';
import type { CaseState } from './state.ts';
import { countRoom } from './state.ts';
import { thresholds } from './thresholds.ts';

/** What a comparison needs to know of a case. */
export type Spender = Pick<CaseState, 'baseline' | 'baselineSpend' | 'acceptedSpend' | 'attempts'>;

type Reference = SpendChange['against'];

interface Comparison {
  against: Reference;
  now: number;
  before: number;
  /** The head's mean without its most costly attempt, since one runaway attempt is no rise. */
  usual: number;
  /** The most that the reference may really take. A baseline's luck would last, so it is allowed for. */
  most: number;
  /** How far the head stands above `ratio` times the reference, in standard errors. */
  excess(ratio: number): number;
}

/** The name under which a nightly run reports a rise in cost or tokens. */
export const costSubject = 'limits';

/** A smaller rise is no rise, whatever the ratio, because timers have noise of their own. */
const leastRise = (name: LimitName) => (name === 'latency' ? 25 : 0);

/** A case that the change adds has no earlier figures, and an attempt that ends in an error has no figures that count. */
const isComparable = ({ head, baseline, isChanged, isUnchanged }: CaseState): boolean =>
  !isUnchanged && head.runs > head.errors && (baseline !== undefined || !isChanged);

/** Measures a rise toward a limit again, beside the base where there is one. Returns whether the base ran. */
export function* measureSpend(cases: CaseState[], rules: Rules): Steps<boolean> {
  const { suspectShare, rounds, pairsPerRound, leastAttempts } = thresholds.spend;
  const compared = cases.filter(isComparable);
  // Every case gets as many attempts as the others. More for those that were costly would hide a rare loop.
  const listOpen = () => compared.filter(({ head }) => !head.short);
  const missing = rules.confirm > 0 ? leastAttempts - sum(compared.map(({ head }) => head.runs)) : 0;
  const each = Math.ceil(missing / compared.length);
  yield* runRound(
    listOpen().map((state) => onHead(state, Math.min(each, countRoom(state, rules)))),
    'screen',
  );

  const canPair = ({ hasBase, acceptedSpend }: CaseState) => hasBase && !acceptedSpend;
  const limits = limitNames.flatMap((name) => (rules.limits[name] ? { name, limit: rules.limits[name] } : []));
  let open = limits.filter(({ name, limit }) => {
    const comparison = compareSpend(compared, name, 'baseline');
    const isKnown = comparison && compared.every(({ baselineSpend }) => baselineSpend);
    return (
      (!isKnown && compared.some(canPair)) || (comparison && comparison.now > comparison.before * limit * suspectShare)
    );
  });
  let paired = false;
  for (let round = 0; round < rounds && open.length > 0; round++) {
    const pairs = Math.ceil(pairsPerRound / compared.length);
    yield* runRound(
      listOpen().map((state) => (canPair(state) ? inPairs : onHead)(state, pairs)),
      'screen',
    );
    paired = compared.some(canPair);
    open = open.filter(({ name, limit }) => {
      const comparisons = listComparisons(compared, name, paired);
      return (
        comparisons.some(({ now, most }) => now > most * limit) && !comparisons.some((one) => exceeds(one, name, limit))
      );
    });
  }
  return paired;
}

/** Compares cost, tokens and time. `paired` says that they were measured beside the base. */
export function assessSpend(
  cases: CaseState[],
  paired: boolean,
  input: GateInput,
): Pick<Decision, 'findings' | 'spend'> {
  const compared = cases.filter(isComparable);
  if (compared.length === 0) return { findings: [] };
  const assessed = limitNames.flatMap(
    (name) => assessLimit(listComparisons(compared, name, paired), name, input) ?? [],
  );
  const against =
    assessed.find(({ finding }) => finding.level !== 'warning')?.against ?? (paired ? 'base' : 'baseline');
  const broken = assessed.flatMap(({ finding, against }) => (against ? (finding.subject as LimitName) : []));
  const isOverLimit = (state: CaseState) =>
    broken.some((name) =>
      listComparisons([state], name, paired).some(({ now, before }) => now > before * (input.rules.limits[name] ?? 1)),
    );
  const over = compared.filter(isOverLimit).map(({ id }) => id);
  const spend = describeSpend(compared, against);
  return {
    findings: assessed.map(({ finding }) => finding),
    spend: spend && over.length > 0 ? { ...spend, over_limit: over } : spend,
  };
}

/** The base shows what this change adds, and the baseline what several changes add up to. Its times are another machine's. */
function listComparisons(cases: CaseState[], name: LimitName, paired: boolean): Comparison[] {
  const besideBase = paired
    ? compareSpend(
        cases.filter(({ hasBase }) => hasBase),
        name,
        'base',
      )
    : undefined;
  const withBaseline = besideBase && name === 'latency' ? undefined : compareSpend(cases, name, 'baseline');
  return [besideBase, withBaseline].filter((comparison) => comparison !== undefined);
}

/** An attempt that ends in an error may have been cut off, so it says little about what an answer takes. */
const readValues = (attempts: Batch['attempts'], name: LimitName): number[] =>
  attempts.filter(({ outcome }) => outcome !== 'error').map((attempt) => readSpend(attempt, name));

const average = (values: number[]) => sum(values) / values.length;

function readRecorded({ baselineSpend: spend, attempts: { base } }: Spender, name: LimitName): number[] {
  if (!spend) return [];
  // A line with only totals may be at other prices than today's. The base's attempts say what a token costs.
  if (name !== 'cost' || spend.by_model || !base.some(({ by_model }) => by_model)) return [readSpend(spend, name)];
  return [(spend.tokens * sum(readValues(base, 'cost'))) / sum(readValues(base, 'tokens'))];
}

/**
 * Compares each case with itself, and gives all cases the same weight. Returns undefined when either side has no figure,
 * as with an unknown price or an agent that reports no usage.
 */
export function compareSpend(cases: Spender[], name: LimitName, against: Reference): Comparison | undefined {
  const samples = cases.flatMap((each) => {
    const head = readValues(each.attempts.head, name);
    const onBase = each.acceptedSpend ? [] : readValues(each.attempts.base, name);
    const earlier = against === 'base' ? onBase : readRecorded(each, name);
    return head.length > 0 && earlier.length > 0 ? { head, earlier, runs: each.baseline?.runs ?? 1 } : [];
  });
  const [now, before] = [
    meanOfMeans(samples.map(({ head }) => head)),
    meanOfMeans(samples.map(({ earlier }) => earlier)),
  ];
  if (Number.isNaN(now.mean + before.mean) || (name === 'tokens' && now.mean === 0)) return undefined;

  // A baseline keeps only a mean. Its attempts are taken to have varied as much, for their size, as those of today.
  const scaled = samples.map(({ head, earlier, runs }) => {
    const scale = (average(earlier) / average(head) || 0) * Math.sqrt(head.length / runs);
    return head.map((value) => (value === 0 ? 0 : value * scale));
  });
  const variance = against === 'base' ? before.variance : meanOfMeans(scaled).variance;
  const runaway = samples.reduce(
    (most, { head }) => Math.max(most, (Math.max(...head) - average(head)) / (head.length - 1) || 0),
    0,
  );
  return {
    against,
    now: now.mean,
    before: before.mean,
    usual: now.mean - runaway / samples.length,
    most: before.mean + (against === 'base' ? 0 : thresholds.spend.baselineErrors * Math.sqrt(variance)),
    excess: (ratio) => (now.mean - ratio * before.mean) / Math.sqrt(now.variance + ratio ** 2 * variance),
  };
}

export const isOver = ({ usual, most }: Comparison, name: LimitName, limit: number): boolean =>
  usual > most * limit && usual - most > leastRise(name);

const exceeds = (comparison: Comparison, name: LimitName, limit: number): boolean =>
  isOver(comparison, name, limit) && comparison.excess(limit) >= thresholds.spend.standardErrors;

export function describeRise({ now, before, against }: Comparison, name: LimitName): string {
  const where = against === 'base' ? 'on the base commit' : 'in the baseline';
  const ratio = before > 0 ? `${decimal(now / before)} times as much` : 'up from nothing';
  return `The ${spendKinds[name].noun} of an attempt rose to ${formatSpend(name, now)}, from ${formatSpend(name, before)} ${where}: ${ratio}.`;
}

function assessLimit(
  comparisons: Comparison[],
  name: LimitName,
  { rules, reported }: GateInput,
): { finding: Finding; against?: Reference } | undefined {
  const limit = rules.limits[name];
  const [first] = comparisons;
  if (!first) {
    const problem = `\`limits.${name}\` could not be checked, because the ${spendKinds[name].noun} is not known both before and after this change.`;
    const fix = 'Have the agent report its usage, give its model a price, and record the baseline again.';
    return limit === undefined
      ? undefined
      : { finding: asGap(reasonWithFix('limit_not_measured', name, problem, fix)) };
  }
  const warn = (message: string) => ({ finding: asWarning({ code: 'cost_rise', subject: name, message }) });

  const confirmed = limit && comparisons.find((each) => exceeds(each, name, limit));
  const over = limit && (confirmed || comparisons.find((each) => isOver(each, name, limit)));
  if (!over) {
    // The baseline's times are from another machine and another day.
    const least = name === 'latency' && first.against === 'baseline' ? thresholds.spend.leastMs : leastRise(name);
    const warnAt = Math.min(thresholds.spend.warnAt, limit ?? Number.POSITIVE_INFINITY);
    return first.now - first.before > least && first.now >= first.before * warnAt
      ? warn(describeRise(first, name))
      : undefined;
  }

  const isShared = over !== first && !(first.excess(thresholds.spend.sameUpTo) >= thresholds.spend.baselineErrors);
  const base = over === first ? '' : ` On the base commit it is ${formatSpend(name, first.before)}.`;
  const problem = `${describeRise(over, name)}${base} The limit is ${limit} times.`;
  if (isShared && (rules.on_drift === 'warn' || reported?.has(costSubject)))
    return warn(`${problem} This change adds nothing to that, so it is not blocked.`);
  const finding = confirmed
    ? asFailure({ code: 'limit_exceeded', subject: name, message: problem })
    : asGap({
        code: 'limit_not_measured',
        subject: name,
        message: `${problem} The attempts vary too much to be sure.`,
      });
  return { finding, against: over.against };
}

export function describeSpend(cases: Spender[], against: Reference): SpendChange | undefined {
  const [cost, tokens, latency] = limitNames.map((name) => compareSpend(cases, name, against));
  if (!latency) return undefined;
  const side = (when: 'before' | 'now') => ({
    usd: cost?.[when] ?? null,
    tokens: tokens?.[when] ?? 0,
    duration_ms: latency[when],
  });
  return { against, before: side('before'), now: side('now') };
}
