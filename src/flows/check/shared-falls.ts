import type { Case } from '../../core/case.ts';
import type { Finding } from '../../core/reason.ts';
import { asFailure } from '../../core/reason.ts';
import type { Group } from '../../core/report.ts';
import type { Decision, GateInput } from '../../gate/decision.ts';
import type { Doubt } from './base-evidence.ts';
import type { BaseSide } from './base-side.ts';

/**
 * The rule calls every fall that both sides share drift. This keeps that word only where there is evidence for it, and
 * takes back the excuse of `on_drift: warn` where the base is known to share a part of the change.
 */
export async function questionDrift(
  decision: Decision,
  cases: Case[],
  { reported }: GateInput,
  side: BaseSide,
): Promise<Decision> {
  /** By case or group. */
  const doubts = new Map<string, Doubt>();
  async function findDoubt(subject: string, members: Case[]): Promise<Doubt | undefined> {
    if (reported?.has(subject)) return undefined;
    const found = await Promise.all([...new Set(members.map(({ agent }) => agent))].map(side.findDoubt));
    const doubt = found.find((each) => each?.isKnown) ?? found.find(Boolean);
    if (doubt) doubts.set(subject, doubt);
    return doubt;
  }

  const attributions = new Map(decision.attributions);
  for (const testCase of cases) {
    const attribution = attributions.get(testCase.id);
    const doubt = attribution?.cause === 'drift' && (await findDoubt(testCase.id, [testCase]));
    if (doubt) attributions.set(testCase.id, { ...attribution, cause: 'unknown', base_fails: true, note: doubt.note });
  }

  async function questionGroup(group: Group, members: Case[]): Promise<Group> {
    const doubt = group.cause === 'drift' && (await findDoubt(group.name, members));
    return doubt ? { ...group, cause: 'unknown', result: doubt.isKnown ? 'fail' : group.result } : group;
  }
  const overall = await questionGroup(decision.overall, cases);
  const categories = await Promise.all(
    decision.categories.map((group) =>
      questionGroup(
        group,
        cases.filter(({ category }) => category === group.name),
      ),
    ),
  );

  const findings = decision.findings.map((finding): Finding => {
    const { code, subject } = finding;
    const doubt = code === 'drift' ? doubts.get(subject) : undefined;
    if (!doubt?.isKnown) return finding;
    const message = `${subject} has fallen, here and on the base commit. ${doubt.note} So \`on_drift: warn\` does not excuse it.`;
    return asFailure({ code: attributions.has(subject) ? 'flip' : 'broken_bar', subject, message });
  });
  return { ...decision, attributions, overall, categories, findings };
}
