import { errorMessage } from '../../core/errors.ts';
import { noHistory } from '../../core/history.ts';
import type { Session } from '../../core/session.ts';
import type { Suite } from '../../core/suite.ts';
import { isPassing } from '../../core/tally.ts';
import type { GateCase } from '../../gate/decision.ts';
import type { Base } from '../../project/revision.ts';
import { withCheckout } from '../../project/revision.ts';
import { getPolicy } from '../../suite/fingerprints.ts';
import { loadSuite } from '../../suite/load.ts';
import { stampCase } from '../drift/observe.ts';
import { addCounts, listFirstRounds } from '../drift/rule/upkeep.ts';
import { digestHarness } from '../drift/setup.ts';
import type { NightlyRecord } from './reported.ts';
import { readLocalRecord } from './reported.ts';

/** A model can change, so only the last few nightly runs say how the base commit does now. */
const mostNights = 3;
const oldestMs = 7 * 86_400_000;

export interface NightlySource {
  base?: Base;
  /** By default this reads the history under `.passbar`. */
  readNightly?(): Promise<NightlyRecord>;
}

/** Returns a function that reads what the nightly runs stored. It reads once, and never fails. */
export function openNightlyRecord(session: Session, suite: Suite, { readNightly }: NightlySource) {
  let record: Promise<NightlyRecord> | undefined;
  return () =>
    (record ??= (readNightly?.() ?? readLocalRecord(suite)).catch((error) => {
      noteUnused(session, error);
      return { history: noHistory };
    }));
}

const noteUnused = ({ log }: Session, error: unknown) =>
  log.note(`The nightly runs were not used. ${errorMessage(error).split('\n')[0]}`);

/**
 * Adds what recent nightly runs measured to each case that the baseline has as failing or does not know. They count only
 * if they ran the same harness as the base commit, and the same case, judge and simulated user.
 */
export async function attachNightlyCounts(
  session: Session,
  suite: Suite,
  cases: GateCase[],
  { base, read }: { base?: Base; read(): Promise<NightlyRecord> },
): Promise<GateCase[]> {
  const fingerprints = new Map(suite.cases.map(({ id, fingerprint }) => [id, fingerprint]));
  const unknown = cases.filter(({ baseline }) => !baseline || !isPassing(baseline));
  if (!base || unknown.length === 0) return cases;
  try {
    const stamps = new Map(unknown.map((each) => [each, stampCase(each, fingerprints.get(each.id))]));
    const { judge, user } = getPolicy(suite);
    const recent = (await read()).history.nights
      .filter(({ counts }) => [...stamps.values()].some(({ stamp }) => counts?.[stamp]))
      .filter((night) => night.judge === judge?.fingerprint && night.user === user?.fingerprint)
      .filter(({ at, scripted }) => scripted === session.scripted && session.clock.now() - Date.parse(at) < oldestMs);
    if (recent.length === 0) return cases;

    const harness = await withCheckout(base.checkout(), async (root) =>
      digestHarness(await loadSuite(root, suite.dir)),
    );
    const nights = recent.filter((night) => night.harness === harness).slice(-mostNights);
    return cases.map((each) => {
      const keys = stamps.get(each);
      const rounds = keys ? listFirstRounds(keys, nights) : [];
      return rounds.length > 0 ? { ...each, nightly: addCounts(rounds) } : each;
    });
  } catch (error) {
    // Without these counts the gate tries the base commit itself, which only costs more attempts.
    noteUnused(session, error);
    return cases;
  }
}
