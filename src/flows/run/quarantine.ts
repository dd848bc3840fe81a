import type { Case } from '../../core/case.ts';
import type { QuarantinedCase } from '../../core/report.ts';
import { type Session, timestamp } from '../../core/session.ts';
import type { Suite } from '../../core/suite.ts';
import type { Measurement } from '../../runner/measurement.ts';

/** Returns the ids of the cases whose quarantine has not ended. No rule may see them. */
export function findQuarantined({ clock }: Session, cases: Case[]): Set<string> {
  const today = timestamp(clock).slice(0, 10);
  return new Set(cases.flatMap(({ id, quarantine }) => (quarantine && today < quarantine.until ? id : [])));
}

/**
 * Measures the quarantined ones of `cases`, and lists all that the suite has. A flaky case often passes a few attempts
 * in a row, so one that has not failed goes on until it has as many as a baseline.
 */
export async function measureQuarantined(session: Session, suite: Suite, cases: Case[], head: Measurement) {
  const { runs, baseline_runs } = suite.config.rules;
  const active = findQuarantined(session, suite.cases);
  const countClean = (id: string) => {
    const tally = head.tallies.get(id);
    return tally && !tally.short && tally.passes === tally.runs ? tally.runs : 0;
  };
  let open = cases.filter(({ id }) => active.has(id));
  for (let made = 0; open.length > 0 && made < baseline_runs; made += runs) {
    await head.measure(open.map((testCase) => [testCase, made === 0 ? runs : Math.min(runs, baseline_runs - made)]));
    open = open.filter(({ id }) => countClean(id) > made);
  }
  const listed = suite.cases.flatMap(({ id, quarantine }): QuarantinedCase | [] => {
    if (!quarantine) return [];
    const tally = head.tallies.get(id);
    const state = !active.has(id) ? 'expired' : countClean(id) >= baseline_runs ? 'recovered' : 'active';
    return { id, ...quarantine, state, counts: tally?.runs ? { passes: tally.passes, runs: tally.runs } : undefined };
  });
  return listed.length > 0 ? listed : undefined;
}
