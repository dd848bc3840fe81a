import type { Spend } from '../../core/attempt.ts';
import type { Session } from '../../core/session.ts';
import type { Suite } from '../../core/suite.ts';
import { assessJudge } from '../../grading/calibration/agreement.ts';
import { readCalibration } from '../../store/calibration.ts';
import { count, percent } from '../../text/figures.ts';
import { readSample } from './items.ts';
import { judgeLabels, selectUndisputedItems } from './judge-labels.ts';
import { explainExpiry } from './status.ts';

interface Rejudged {
  /** The judge has moved away from the labels, on answers that have not changed. */
  drifted: boolean;
  /** The items that got a verdict in this run. Both agreements are over these. */
  items: number;
  agreement: number | null;
  before: number;
  /** The verdicts that differ from the recorded ones. */
  changed: number;
  errors: number;
  message: string;
  cost: Spend;
}

/** A fall in agreement of this size is drift, whether or not it changes the trust in the judge. */
const largeFall = 0.1;

/** Judges the calibration's items again, and writes nothing. Undefined when there is no current calibration. */
export async function rejudge(session: Session, suite: Suite): Promise<Rejudged | undefined> {
  const calibration = await readCalibration(suite);
  if (!calibration || calibration.scripted !== session.scripted) return undefined;
  if (await explainExpiry(calibration, suite, session.scripted)) return undefined;
  const recorded = new Map(calibration.verdicts.map((pair) => [pair.id, pair.judge]));
  const items = selectUndisputedItems(await readSample(suite)).settled.filter(({ item }) => recorded.has(item.id));
  if (items.length === 0) return undefined;

  const { rules, budget } = suite.config;
  const { pairs, failures, cost } = await judgeLabels(session, suite, items, budget.drift);
  const now = assessJudge(pairs, rules);
  const then = assessJudge(
    pairs.map((pair) => ({ ...pair, judge: recorded.get(pair.id) ?? pair.judge })),
    rules,
  );
  const before = then.agreement ?? calibration.agreement ?? 0;
  const changed = pairs.filter(({ id, judge }) => judge !== recorded.get(id)).length;
  const errors = items.length - pairs.length;
  // One changed verdict is ordinary noise, even when it takes the agreement under the trust threshold.
  const drifted = changed > 1 && ((then.trusted && !now.trusted) || before - (now.agreement ?? 0) > largeFall + 1e-9);

  const figures = `it agrees with ${percent(now.agreement)} of ${count(pairs.length, 'labelled item')} (${percent(before)} when calibrated; ${count(changed, 'verdict')} changed${errors > 0 ? `, ${errors} not judged` : ''})`;
  const message =
    pairs.length > 0
      ? `The judge ${drifted ? 'has drifted' : 'shows no drift'}: ${figures}.`
      : `The judge could not be checked against its labels: ${failures[0]}`;
  return { drifted, items: pairs.length, agreement: now.agreement, before, changed, errors, message, cost };
}
