import type { Rules } from '../../core/policy.ts';
import type { Finding } from '../../core/reason.ts';
import { asFailure, asGap, asWarning, reasonWithFix } from '../../core/reason.ts';
import type { SpendChange } from '../../core/report.ts';
import type { LimitName } from '../../core/spend.ts';
import { limitNames, readSpend, spendKinds } from '../../core/spend.ts';
import { meanOfMeans } from '../../stats/estimates.ts';
import { decimal, formatSpend } from '../../text/figures.ts';
import type { Decision } from '../decision.ts';
import type { Batch, Steps } from '../steps.ts';
import { inPairs, runRound } from './rounds.ts';
import type { CaseState } from './state.ts';
import { thresholds } from './thresholds.ts';

/** Each case's values of one kind of spend, on one side. A baseline gives a case one value, its mean. */
type Samples = number[][];

/** A smaller rise is no rise, whatever the ratio, because timers have noise of their own. */
const leastRise = (name: LimitName) => (name === 'latency' ? 25 : 0);

interface Comparison {
  now: number;
  before: number;
  /** How far the head stands above `ratio` times the reference, in standard errors. */
  excess(ratio: number): number;
}

/** A case that the change adds has no earlier figures, and an attempt that ends in an error has no figures that count. */
const isComparable = ({ head, baseline, isChanged }: CaseState): boolean =>
  head.runs > head.errors && (baseline !== undefined || !isChanged);

/** Measures a rise toward a limit again, beside the base. Returns the cases that it ran there. */
export function* measureSpend(cases: CaseState[], rules: Rules): Steps<CaseState[]> {
  const { suspectShare, rounds, pairsPerRound } = thresholds.spend;
  const measured = cases.filter(isComparable);
  const isOver = (comparison: Comparison, name: LimitName, share = 1) =>
    comparison.now > comparison.before * (rules.limits[name] ?? 0) * share;

  let open = limitNames.filter((name) => {
    const comparison = compare(measured, name, 'baseline');
    return rules.limits[name] !== undefined && (!comparison || isOver(comparison, name, suspectShare));
  });
  const candidates = open.length > 0 ? measured.filter(({ hasBase, acceptedSpend }) => hasBase && !acceptedSpend) : [];
  let sample = pickEvenly(candidates, thresholds.spend.cases);
  for (let round = 0; round < rounds && open.length > 0 && sample.length > 0; round++) {
    const pairs = Math.max(2, Math.ceil(pairsPerRound / sample.length));
    const planned = sample.map((state) => inPairs(state, pairs));
    yield* runRound(planned, 'screen');
    sample = sample.filter(({ hasBase, head }) => hasBase && !head.short);
    open = open.filter((name) => {
      const comparison = compare(sample, name, 'base');
      return comparison && isOver(comparison, name) && !exceeds(comparison, name, rules);
    });
  }
  return sample;
}

/** Compares cost, tokens and time. `sample` has the cases that were measured beside the base. */
export function assessSpend(
  cases: CaseState[],
  sample: CaseState[],
  rules: Rules,
): Pick<Decision, 'findings' | 'spend'> {
  const [compared, reference] =
    sample.length > 0 ? [sample, 'base' as const] : [cases.filter(isComparable), 'baseline' as const];
  if (compared.length === 0) return { findings: [] };
  return {
    findings: limitNames.flatMap(
      (name) => assessLimit(compare(compared, name, reference), name, reference, rules) ?? [],
    ),
    spend: describeSpend(compared, reference),
  };
}

type Reference = SpendChange['against'];

const pickEvenly = <T>(items: T[], most: number): T[] =>
  items.filter(
    (_, index) => Math.floor(((index + 1) * most) / items.length) > Math.floor((index * most) / items.length),
  );

/** An attempt that ends in an error may have been cut off, so it says little about what an answer takes. */
const readValues = (attempts: Batch['attempts'], name: LimitName): number[] =>
  attempts.filter(({ outcome }) => outcome !== 'error').map((attempt) => readSpend(attempt, name));

/** Undefined when either side has no figure, as with an unknown price or an agent that reports no usage. */
function compare(cases: CaseState[], name: LimitName, reference: Reference): Comparison | undefined {
  const [head, earlier]: [Samples, Samples] = [[], []];
  for (const { attempts, baselineSpend } of cases) {
    const before = readValues(
      reference === 'base' ? attempts.base : baselineSpend ? [{ outcome: 'pass', ...baselineSpend }] : [],
      name,
    );
    if (before.length === 0) continue;
    head.push(readValues(attempts.head, name));
    earlier.push(before);
  }
  const [now, before] = [meanOfMeans(head), meanOfMeans(earlier)];
  if (Number.isNaN(now.mean + before.mean) || (name === 'tokens' && now.mean === 0)) return undefined;
  const excess = (ratio: number) =>
    (now.mean - ratio * before.mean) / Math.sqrt(now.variance + ratio ** 2 * before.variance);
  return { now: now.mean, before: before.mean, excess };
}

function exceeds(comparison: Comparison | undefined, name: LimitName, rules: Rules): boolean {
  const limit = rules.limits[name];
  if (!comparison || limit === undefined || comparison.now - comparison.before <= leastRise(name)) return false;
  return comparison.excess(limit) >= thresholds.spend.standardErrors;
}

function assessLimit(
  comparison: Comparison | undefined,
  name: LimitName,
  reference: Reference,
  rules: Rules,
): Finding | undefined {
  const limit = rules.limits[name];
  if (!comparison) {
    const problem = `\`limits.${name}\` could not be checked, because the ${spendKinds[name].noun} is not known for both this change and the ${reference}.`;
    const fix = 'Have the agent report its usage, give its model a price, and record the baseline again.';
    return limit === undefined ? undefined : asGap(reasonWithFix('limit_not_measured', name, problem, fix));
  }

  const { now, before } = comparison;
  const format = (amount: number) => formatSpend(name, amount);
  const against = reference === 'base' ? 'on the base commit' : 'in the baseline';
  const ratio = before > 0 ? `${decimal(now / before)} times as much` : 'up from nothing';
  const rise = `The ${spendKinds[name].noun} of an attempt rose to ${format(now)}, from ${format(before)} ${against}: ${ratio}.`;
  if (exceeds(comparison, name, rules)) {
    const fix = 'Bring it down, or accept it by recording the baseline with a note.';
    return asFailure(reasonWithFix('limit_exceeded', name, `${rise} The limit is ${limit} times.`, fix));
  }
  // The baseline's times are from another machine and another day.
  const least = name === 'latency' && reference === 'baseline' ? thresholds.spend.leastMs : leastRise(name);
  const warns =
    now - before > least && now >= before * Math.min(thresholds.spend.warnAt, limit ?? Number.POSITIVE_INFINITY);
  return warns ? asWarning({ code: 'cost_rise', subject: name, message: rise }) : undefined;
}

export function describeSpend(cases: CaseState[], against: Reference): SpendChange | undefined {
  const [cost, tokens, latency] = limitNames.map((name) => compare(cases, name, against));
  if (!latency) return undefined;
  const side = (when: 'before' | 'now') => ({
    usd: cost?.[when] ?? null,
    tokens: tokens?.[when] ?? 0,
    duration_ms: latency[when],
  });
  return { against, before: side('before'), now: side('now') };
}
