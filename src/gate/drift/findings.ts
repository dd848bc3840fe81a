import type { DriftFinding } from '../../core/history.ts';
import type { Reason } from '../../core/reason.ts';
import { conclude } from '../../core/reason.ts';
import { count } from '../../text/figures.ts';
import type { Decision } from '../decision.ts';
import { type CaseSample, fellBelow, type WatchedCase } from './pool.ts';

export const isAboutOneCase = ({ code }: Reason): boolean => ['flip', 'reproduced_miss', 'unresolved'].includes(code);

/** Findings with the same key are the same problem, even if their numbers differ. */
export const findingKey = (reason: Reason): string =>
  `${isAboutOneCase(reason) ? 'case' : reason.code} ${reason.subject}`;

export const includesFinding = (findings: Reason[], finding: Reason): boolean =>
  findings.some((each) => findingKey(each) === findingKey(finding));

export const isMeasured = (findings: DriftFinding[]): boolean => !findings.some(({ unmeasured }) => unmeasured);

const notMeasured = new Set(['case_error', 'not_run', 'outage']);

export const isUnmeasuredReason = ({ code }: Reason): boolean => notMeasured.has(code);

/** All reasons with one code become one finding, so that each change in a long list does not cause a new comment. */
export function summarizeReasons(reasons: Reason[], since: string): DriftFinding[] {
  return [...new Set(reasons.map(({ code }) => code))].map((code) => {
    const [first, ...rest] = reasons.filter((reason) => reason.code === code);
    const more = rest.length > 0 ? ` (And ${rest.length} more like it.)` : '';
    return { code, subject: 'run', message: `${first?.message}${more}`, since, cases: [] };
  });
}

/** Turns the gate's failures into findings, each with its cases. Hold-outs are counted, and never listed. */
export function toDriftFindings(
  { findings: found, attributions }: Decision,
  cases: WatchedCase[],
  totals: CaseSample[],
  since: string,
): DriftFinding[] {
  const holdouts = new Set(cases.filter(({ holdout }) => holdout).map(({ id }) => id));
  const fallen = new Set(totals.filter(fellBelow).map(({ id }) => id));
  const fallenIn = (group: string) =>
    cases.filter(({ id, category }) => fallen.has(id) && [category, 'overall'].includes(group)).map(({ id }) => id);

  const findings: DriftFinding[] = [];
  const hidden: string[] = [];
  for (const reason of conclude(found).reasons.filter((reason) => !isUnmeasuredReason(reason))) {
    const { code, subject } = reason;
    if (!isAboutOneCase(reason))
      findings.push({ ...reason, since, cases: code === 'broken_bar' ? fallenIn(subject) : [] });
    else if (holdouts.has(subject)) hidden.push(subject);
    else {
      const { stamp } = cases.find(({ id }) => id === subject) ?? {};
      const check = attributions.get(subject)?.check;
      findings.push({ ...reason, since, cases: [subject], stamp, ...(check && { checks: [check.key] }) });
    }
  }
  if (hidden.length === 0) return findings;
  const message = `${hidden.length} of ${count(holdouts.size, 'hold-out')} now ${hidden.length === 1 ? 'fails' : 'fail'}.`;
  return [...findings, { code: 'holdouts_fell', subject: 'hold-outs', message, since, cases: hidden }];
}
