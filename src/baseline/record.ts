import type { Attempt } from '../core/attempt.ts';
import { countChecks, getAttemptCost, isCounted, listUsed } from '../core/attempt.ts';
import type { Baseline, BaselineCase, BaselineHeader } from '../core/baseline.ts';
import { indexCases, pickMeasured } from '../core/baseline.ts';
import type { Report } from '../core/report.ts';
import type { RecordedSpend } from '../core/spend.ts';
import { sumCost, sumCosts } from '../core/spend.ts';
import { addAttempts, isPassing, noAttempts } from '../core/tally.ts';
import type { Usage, UsageByModel } from '../core/transcript.ts';
import { noUsage } from '../core/transcript.ts';
import { thresholds } from '../gate/rule/thresholds.ts';
import { meanSpend } from '../stats/estimates.ts';
import type { Acceptance } from './approvals.ts';
import { type CountBasis, findCountWeakenings } from './count-weakenings.ts';
import type { SuiteFacts } from './differences.ts';
import { placeCases } from './layout.ts';
import type { Settled } from './noise.ts';
import { settleNoise } from './noise.ts';

const formatPassing = (cases: BaselineCase[]) => `${cases.filter(isPassing).length}/${cases.length}`;

function buildHeader(report: Report, cases: BaselineCase[]): BaselineHeader {
  const attempts = report.rows.flatMap((row) => row.attempts);
  const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / Math.max(attempts.length, 1);
  const spends = attempts.map(getAttemptCost).map(sumCost);
  const prices = spends.map(({ usd }) => usd);
  const categories = [...new Set(cases.map(({ category }) => category))].sort();
  return {
    recorded: report.started,
    scripted: report.scripted,
    models: report.models,
    cli_versions: report.cli_versions,
    rubric_versions: report.rubric_versions,
    overall: formatPassing(cases),
    by_category: Object.fromEntries(
      categories.map((name) => [name, formatPassing(cases.filter(({ category }) => category === name))]),
    ),
    per_attempt: {
      tokens: Math.round(mean(spends.map(({ tokens }) => tokens))),
      usd: prices.every((usd) => usd !== null) ? Number(mean(prices).toPrecision(3)) : null,
      duration_ms: Math.round(mean(attempts.map(({ duration_ms }) => duration_ms))),
    },
  };
}

interface Recording {
  full: boolean;
  named: Acceptance;
}

/**
 * Returns the baseline after a complete measurement of some or all cases. The other cases keep their counts, and the
 * fingerprint with which they were measured. Only a `full` recording renews the header.
 */
export function updateBaseline(
  before: Baseline | undefined,
  { now, edited, before: atBase }: CountBasis,
  report: Report,
  { full, named }: Recording,
): Settled {
  const earlier = indexCases(before);
  const measured = new Map(
    report.rows.map(({ id, attempts, routing }): [string, ReturnType<typeof pickMeasured>] => {
      const { passes, runs, errors } = addAttempts(noAttempts, { attempts: attempts.filter(isCounted) });
      const used = listUsed(attempts);
      const spend = recordSpend(attempts, earlier.get(id)?.spend);
      return [
        id,
        {
          passes,
          runs,
          errors,
          checks: countChecks(attempts),
          ...(used && { used, routing }),
          ...(spend && { spend }),
        },
      ];
    }),
  );
  const cases = [...now.cases].flatMap(([id, facts]): [string, BaselineCase][] => {
    const kept = earlier.get(id);
    const counts = measured.get(id);
    const entry = counts
      ? { ...counts, ...facts }
      : kept && { ...pickMeasured(kept), ...facts, fingerprint: kept.fingerprint };
    return entry ? [[id, entry]] : [];
  });
  const holdouts = now.holdouts.flatMap((name) => {
    const counts = report.holdouts?.counts[name] ?? before?.holdouts[name];
    return counts ? [[name, counts] as const] : [];
  });
  const header =
    before && !full
      ? before
      : buildHeader(
          report,
          cases.map(([, entry]) => entry),
        );
  const after = {
    ...header,
    policy: now.policy,
    cases: placeCases(before, cases),
    holdouts: Object.fromEntries(holdouts),
    approvals: (before ?? atBase)?.approvals ?? [],
  };
  const last = [before, atBase].find((each) => each?.scripted === after.scripted);
  const recordedAtBase = indexCases(atBase);
  const isEdited = (id: string) => edited.has(id) || !recordedAtBase.has(id);
  // Nothing can have dropped in a first recording, so a note accepts whatever is under a bar.
  return last ? settleNoise(last, after, isEdited, named) : { after, kept: [], acceptance: 'all' };
}

/**
 * Returns the spend to store on a case's line. A figure that has hardly moved keeps its old value, so that a recording
 * changes only the lines that matter, and two branches seldom change the same one.
 */
export function recordSpend(attempts: Attempt[], old: RecordedSpend | undefined): RecordedSpend | undefined {
  const answered = attempts.filter(({ outcome }) => outcome !== 'error');
  const now = meanSpend([answered]);
  if (!now) return old;
  const settle = (value: number, before: number | null | undefined, share: number, least = 0) =>
    before != null && Math.abs(value - before) <= Math.max(least, before * share)
      ? before
      : Number(value.toPrecision(3));
  const tokens = Math.round(settle(now.tokens, old?.tokens, 0.1));
  const usd = now.usd === null ? null : settle(now.usd, old?.usd, 0.1);
  const fresh = findMeanUsage(answered);
  const listModels = (usage = {}) => Object.keys(usage).sort().join();
  const isSame = tokens === old?.tokens && usd === old.usd && listModels(fresh) === listModels(old.by_model);
  const by_model = isSame ? old.by_model : fresh;
  const duration_ms = Math.round(settle(now.duration_ms, old?.duration_ms, 0.25, thresholds.spend.leastMs));
  return { tokens, usd, duration_ms, ...(by_model && { by_model }) };
}

function findMeanUsage(attempts: Attempt[]): UsageByModel | undefined {
  const { by_model } = sumCosts(attempts.map(({ usd, by_model }) => ({ usage: noUsage, usd, by_model })));
  const divide = (usage: Usage) =>
    Object.entries(usage).flatMap(([kind, total]) =>
      total === undefined ? [] : [[kind, Number((total / attempts.length).toPrecision(3))]],
    );
  return (
    by_model &&
    Object.fromEntries(Object.entries(by_model).map(([model, usage]) => [model, Object.fromEntries(divide(usage))]))
  );
}

/** Brings a baseline in line with the suite's files, and adds each of these lines that needs no approval. */
export function addWithoutWeakening(before: Baseline, lines: Map<string, BaselineCase>, now: SuiteFacts): Baseline {
  const earlier = indexCases(before);
  const cases = [...now.cases].flatMap(([id, facts]): [string, BaselineCase][] => {
    const old = earlier.get(id);
    const line = lines.get(id) ?? old;
    // A line that has no counts of a check keeps those that were recorded.
    const checks = old?.checks && { checks: { ...old.checks, ...line?.checks } };
    return line ? [[id, { ...pickMeasured(line), ...checks, ...facts, fingerprint: line.fingerprint }]] : [];
  });
  const holdouts = Object.fromEntries(Object.entries(before.holdouts).filter(([name]) => now.holdouts.includes(name)));
  const after = { ...before, policy: now.policy, cases: placeCases(before, cases), holdouts };
  const weakenings = findCountWeakenings({ before, now, edited: new Set() }, after);
  if (weakenings.length === 0) return after;
  const ofCases = new Set(weakenings.filter(({ kind }) => kind !== 'under_bar').map(({ subject }) => subject));
  const groups = new Set(weakenings.map(({ subject }) => subject));
  // A category may meet its bar again once the weakened cases are left out, so those go first.
  const isToBlame = ([id, { category, passes, runs }]: [string, BaselineCase]) =>
    ofCases.size > 0 ? ofCases.has(id) : passes < runs && (groups.has(category) || groups.has('overall'));
  const kept = [...lines].filter((line) => !isToBlame(line));
  return kept.length < lines.size ? addWithoutWeakening(before, new Map(kept), now) : before;
}
