import { getRecordedFacts, listDifferences } from '../../baseline/differences.ts';
import { findPolicyWeakenings } from '../../baseline/policy-weakenings.ts';
import type { Baseline } from '../../core/baseline.ts';
import { type Reason, reasonWithFix } from '../../core/reason.ts';
import type { Session } from '../../core/session.ts';
import type { Suite } from '../../core/suite.ts';
import { findRenames, renameFacts, renameLines } from '../../suite/renames.ts';
import { describeWeakening, getAcceptName } from '../../text/weakenings.ts';
import { joinFirst } from '../../text/wording.ts';
import { baselineCommand, getSuiteFacts } from './recorded.ts';

/**
 * Says what a baseline has not recorded yet. That is only a warning, apart from `weaker` settings: an approval records
 * those, so they were merged without one. `aligned` is the baseline with the ids that its cases have now.
 */
export async function reviewBaseline(session: Session, suite: Suite, baseline: Baseline | undefined) {
  if (!baseline) return { aligned: undefined, weaker: [], unrecorded: [] };
  const [recorded, now] = [getRecordedFacts(baseline), await getSuiteFacts(suite)];
  const renames = findRenames(recorded, now, suite.cases);
  const command = baselineCommand(session, '--new');
  const weaker = [...findPolicyWeakenings(renameFacts(recorded, renames).policy, now.policy)].map((weakening) => {
    const name = getAcceptName(weakening);
    const problem = `The baseline has no approval for ${name}: ${describeWeakening(weakening)}.`;
    return reasonWithFix(
      'weakening',
      name,
      problem,
      `Undo that, or run \`${command} --note "why"\` and commit the result.`,
    );
  });
  const differences = listDifferences(baseline, now);
  const message = `The baseline has not recorded that ${joinFirst(differences, 5)}. Run \`${command}\` to record that.`;
  const unrecorded: Reason[] =
    differences.length > 0 ? [{ code: 'unrecorded_cases', subject: 'baseline', message }] : [];
  return { aligned: renameLines(baseline, renames), weaker, unrecorded: weaker.length > 0 ? [] : unrecorded };
}
