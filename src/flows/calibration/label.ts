import { getLabel, type Label, setLabel } from '../../core/calibration.ts';
import { UsageError } from '../../core/errors.ts';
import type { Session } from '../../core/session.ts';
import { type Agreement, computeAgreement } from '../../grading/calibration/agreement.ts';
import { labelsPath, writeLabels } from '../../store/labels.ts';
import { showList, showValue } from '../../text/wording.ts';
import { countLabelled, openSample, requireSample, type SampleItem } from './sample.ts';

export type LabelReply = Label | 'skip' | 'back' | 'quit';
type Ask = (shown: SampleItem, position: number, total: number) => Promise<LabelReply>;

/** Walks one person through the items that they have not labelled, or through all `again`, saving each label. */
export async function labelSample(session: Session, { by, again }: { by: string; again?: boolean }, ask: Ask) {
  const { suite, current } = await openSample(session);
  const queue = current.filter(({ item }) => again || !getLabel(item, by));
  let at = 0;
  for (let next = queue[at]; next; next = queue[at]) {
    const reply = await ask(next, at + 1, queue.length);
    if (reply === 'quit') break;
    at = reply === 'back' ? Math.max(0, at - 1) : at + 1;
    if (reply === 'back' || reply === 'skip') continue;
    // Labelling takes a while, and the file may have gained another person's labels meanwhile.
    const { all } = await requireSample(suite);
    for (const item of [next.item, ...all.filter(({ id }) => id === next.item.id)]) setLabel(item, by, reply);
    await writeLabels(suite, all);
  }
  return countLabelled(current, by);
}

/** Two people's agreement on the items that both labelled. The names may be left out when only two have labelled. */
export async function compareLabels(
  session: Session,
  named: string[],
): Promise<Agreement & { names: [string, string] }> {
  const { suite, current } = await openSample(session);
  const known = [...new Set(current.flatMap(({ item }) => Object.keys(item.labels)))];
  const [first = '', second = '', ...more] = named.length > 0 ? named : known;
  const pairs = current.flatMap(({ item, testCase: { category } }) => {
    const [human, judge] = [getLabel(item, first), getLabel(item, second)];
    return human && judge
      ? { id: item.id, category, human, judge, note: `${item.case}: ${showValue(item.material.answer)}` }
      : [];
  });
  if (pairs.length > 0 && first !== second && more.length === 0)
    return { ...computeAgreement(pairs), names: [first, second] };
  throw new UsageError({
    file: labelsPath(suite.dir),
    message: `A comparison needs two people who labelled the same items. The labels are by: ${showList(known) || 'nobody'}.`,
    fix: 'Name two of them, or add labels with `passbar calibrate label --by NAME`.',
  });
}
