import { getAttemptCost, isCounted, listUsed, sumCost } from '../../core/attempt.ts';
import {
  type Baseline,
  type BaselineCase,
  type BaselineCounts,
  indexCases,
  pickMeasured,
} from '../../core/baseline.ts';
import { keepStoredDefaults } from '../../core/policy.ts';
import type { Report } from '../../core/report.ts';
import { addAttempts, isPassing, noAttempts } from '../../core/tally.ts';
import { recordSpend } from './spend.ts';
import type { SuiteFacts } from './stale.ts';

type Header = Omit<Baseline, 'policy' | 'cases' | 'holdouts' | 'approvals'>;

const formatPassing = (cases: BaselineCase[]) => `${cases.filter(isPassing).length}/${cases.length}`;

function buildHeader(report: Report, cases: BaselineCase[]): Header {
  const attempts = report.rows.flatMap((row) => row.attempts);
  const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / Math.max(attempts.length, 1);
  const spends = attempts.map(getAttemptCost).map(sumCost);
  const prices = spends.map(({ usd }) => usd);
  const categories = [...new Set(cases.map(({ category }) => category))].sort();
  return {
    format: 1,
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

/**
 * Returns the baseline after a complete measurement of some or all cases. The other cases keep their counts. An edited
 * case that was not measured keeps its old line, and so stays stale. Only a `full` recording renews the header.
 */
export function updateBaseline(before: Baseline | undefined, now: SuiteFacts, report: Report, full: boolean): Baseline {
  const earlier = indexCases(before);
  const measured = new Map(
    report.rows.map(({ id, attempts }): [string, BaselineCounts & Pick<BaselineCase, 'used' | 'spend'>] => {
      const { passes, runs, errors } = addAttempts(noAttempts, { attempts: attempts.filter(isCounted) });
      const used = listUsed(attempts);
      const spend = recordSpend(attempts, earlier.get(id)?.spend);
      return [id, { passes, runs, errors, ...(used && { used }), ...(spend && { spend }) }];
    }),
  );
  const cases = [...now.cases].flatMap(([id, facts]): [string, BaselineCase][] => {
    const kept = earlier.get(id);
    const counts = measured.get(id) ?? (kept?.fingerprint === facts.fingerprint ? pickMeasured(kept) : undefined);
    const entry = counts ? { ...counts, ...facts } : kept;
    return entry ? [[id, entry]] : [];
  });
  const holdouts = now.holdouts.flatMap((name) => {
    const counts = report.holdouts?.counts[name] ?? before?.holdouts[name];
    return counts ? [[name, counts] as const] : [];
  });
  return {
    ...(before && !full
      ? before
      : buildHeader(
          report,
          cases.map(([, entry]) => entry),
        )),
    policy: keepStoredDefaults(before?.policy, now.policy),
    cases: Object.fromEntries(cases),
    holdouts: Object.fromEntries(holdouts),
    approvals: before?.approvals ?? [],
  };
}
