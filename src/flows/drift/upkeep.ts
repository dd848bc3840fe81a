import { isDeepStrictEqual } from 'node:util';
import { listDifferences } from '../../baseline/differences.ts';
import { addWithoutWeakening, recordSpend } from '../../baseline/record.ts';
import { type Baseline, type BaselineCase, indexCases, pickCounts } from '../../core/baseline.ts';
import type { History } from '../../core/history.ts';
import type { Reason } from '../../core/reason.ts';
import type { Session } from '../../core/session.ts';
import type { Suite } from '../../core/suite.ts';
import { isPassing } from '../../core/tally.ts';
import { listNightsUnder, selectPoolableNights, type WatchedCase } from '../../gate/drift/pool.ts';
import type { BaselineProposal } from '../../report/drift/night.ts';
import { listNames } from '../../report/headline.ts';
import type { Runner } from '../../runner/runner.ts';
import { getCaseFacts } from '../../suite/fingerprints.ts';
import { quoteForShell } from '../../text/shell.ts';
import { baselineCommand, getSuiteFacts } from '../baseline/recorded.ts';
import { countFirstAttempts } from './observe.ts';
import { addCounts, findImprovement, takeEarlierAttempts } from './rule/upkeep.ts';

interface Upkeep {
  suite: Suite;
  /** The baseline as the file has it, and with the ids that its cases have now. */
  stored: Baseline | undefined;
  baseline: Baseline | undefined;
  history: History;
  watched: WatchedCase[];
  /** Without this, no attempt is spent on new cases, and there is only advice. */
  updateBaseline?: boolean;
}

/** Finds the baseline with all that is not recorded yet, and the lasting improvements. There is none if the run cannot tell. */
export async function proposeBaseline(
  session: Session,
  runner: Runner,
  { suite, stored, baseline, history, watched, updateBaseline }: Upkeep,
): Promise<{ proposal?: BaselineProposal; warnings: Reason[] }> {
  if (!stored || !baseline || runner.stopped) return { warnings: [] };
  const now = await getSuiteFacts(suite);

  const recorded = indexCases(baseline);
  const earlier = selectPoolableNights(history.nights, baseline.recorded);
  const nights = listNightsUnder(history.nights, baseline.recorded);
  const byId = new Map(watched.map((each) => [each.id, each]));
  const cases = suite.cases.flatMap((testCase) => {
    const [seen, line] = [byId.get(testCase.id), recorded.get(testCase.id)];
    const runs = Math.max(suite.config.rules.baseline_runs, line?.runs ?? 0);
    return seen ? { testCase, seen, line, runs, taken: takeEarlierAttempts(seen, earlier, runs) } : [];
  });

  const lines = new Map<string, BaselineCase>();
  for (const { testCase, seen, line, runs } of cases) {
    const counts = line?.fingerprint === testCase.fingerprint && findImprovement(seen, nights, runs);
    if (line && counts) lines.set(testCase.id, { ...line, ...counts });
  }
  const warnings = adviseOnImprovements(session, [...lines.keys()]);
  if (!updateBaseline) return { warnings };

  const unrecorded = cases.filter(({ testCase, seen, line, runs, taken }) => {
    if (!line) return isPassing(addCounts([seen.first, taken]));
    // An edit may have been accepted with only the few attempts of a check.
    return line.fingerprint !== testCase.fingerprint || (line.runs < runs && line.passes === line.runs);
  });
  const countTonight = ({ seen, runs, taken }: (typeof cases)[number]) =>
    countFirstAttempts(runner.head, seen.id, runs - taken.runs);
  await runner.head.measure(
    unrecorded.flatMap((each) => {
      const missing = each.runs - each.taken.runs - countTonight(each).runs;
      return missing > 0 ? [[each.testCase, missing]] : [];
    }),
  );
  for (const each of unrecorded) {
    const tonight = countTonight(each);
    const counts = { ...addCounts([tonight, each.taken]), errors: tonight.errors };
    const spend = recordSpend(runner.head.attempts(each.seen.id), each.line?.spend);
    if (counts.runs === each.runs) lines.set(each.seen.id, { ...counts, ...getCaseFacts(each.testCase), spend });
  }
  const after = addWithoutWeakening(baseline, lines, now);
  const isSame =
    listDifferences(stored, now).join() === listDifferences(after, now).join() &&
    [...lines.keys()].every((id) => isDeepStrictEqual(countsOf(after, id), countsOf(baseline, id)));
  return { proposal: { before: stored, after: isSame ? undefined : after }, warnings };
}

const countsOf = ({ cases }: Baseline, id: string) => cases[id] && pickCounts(cases[id]);

function adviseOnImprovements(session: Session, ids: string[]): Reason[] {
  const command = baselineCommand(session, ...(ids.length > 10 ? [] : ids.map((id) => `--case ${quoteForShell(id)}`)));
  const message = `The results of ${listNames(ids)} have been better than the baseline for several nightly runs. Run \`${command}\` to record that.`;
  return ids.length > 0 ? [{ code: 'improved', subject: 'baseline', message }] : [];
}
