import type { Edit, Weakening, WeakeningKind } from '../core/baseline.ts';
import { clip } from './plain-text.ts';
import { joinFirst } from './wording.ts';

/** Returns the name by which a weakening is accepted. */
export function getAcceptName({ kind, subject }: Weakening): string {
  if (kind === 'lower_bar') return `bars.${subject}`;
  return kind === 'narrower_selection' ? subject.replace(/\.(covers|smoke)$/, '') : subject;
}

const fromTo = (what: string, { before, after }: Pick<Edit, 'before' | 'after'>) =>
  `${what} went from ${clip(before ?? 'none', 120)} to ${clip(after ?? 'none', 120)}`;

function describeEdit({ key, before, after }: Edit): string {
  if (before !== undefined && after !== undefined) return fromTo(`\`${key}\``, { before, after });
  const value = before ?? after;
  if (value === undefined) return `\`${key}\` changed`;
  return `\`${key}: ${clip(value, 120)}\` was ${before === undefined ? 'added' : 'removed'}`;
}

const describeEdits = (otherwise: string, { edits = [] }: Weakening) =>
  edits.length > 0 ? joinFirst(edits.map(describeEdit), 5) : otherwise;

const descriptions: Record<WeakeningKind, (weakening: Weakening) => string> = {
  lower_rate: (each) => fromTo('the passed attempts', each),
  lower_check_rate: (each) => {
    const criterion = each.check?.criterion;
    return fromTo(`the passes of ${criterion ? `the check "${clip(criterion, 90)}"` : 'one check'}`, each);
  },
  fewer_attempts: (each) => `${fromTo('the counts', each)}, with fewer attempts`,
  more_errors: (each) => fromTo('the attempts that end in an error', each),
  higher_spend: (each) => fromTo('what an attempt takes', each),
  improvement_lost: ({ before, after }) =>
    `it passes ${after}, and the base commit ${before === 'none' ? 'may pass more' : before}`,
  waiver: ({ after }) => `it passes only ${after} where 100% is required, so a failed attempt no longer blocks`,
  new_case_fails: ({ after }) => `it is new or changed, and passes only ${after}`,
  under_bar: (each) => `${fromTo('the pass rate', each)}, which is less than required`,
  counts_removed: ({ before }) => `its counts (${before}) were removed from the baseline`,
  case_removed: () => 'the case was removed',
  case_edited: (each) => describeEdits('the case was edited', each),
  case_moved: (each) => fromTo('the category', each),
  quarantined: (each) =>
    each.before === 'none' ? `it is quarantined until ${each.after}` : fromTo('the end of its quarantine', each),
  lower_bar: (each) => fromTo('the required pass rate', each),
  narrower_selection: (each) => `${fromTo(`\`${each.subject.split('.').at(-1)}\``, each)}, so fewer cases may run`,
  looser_policy: (each) => fromTo('the setting', each),
  judge_changed: (each) => describeEdits(describeGrader(each), each),
  user_changed: (each) => describeEdits(describeGrader(each), each),
  grader_changed: ({ after }) =>
    `a judge or a verifier ${after === 'none' ? 'no longer imports this file' : 'imports this file, and it changed'}`,
  agent_type_changed: (each) => fromTo("the agent's type", each),
  became_scripted: (each) => fromTo('the baseline', each),
  holdouts_removed: (each) => fromTo('the number of unchanged hold-outs', each),
  baseline_deleted: () => 'the file was deleted',
  suite_deleted: ({ before }) => `the suite was deleted (${before})`,
};

/** A grader's value is its name, and then its fingerprint in brackets. */
function describeGrader(weakening: Weakening): string {
  const [before, after] = [weakening.before, weakening.after].map((value) => value.replace(/ \(\w+\)$/, ''));
  return before === after ? 'its prompt, settings or code changed' : fromTo('it', { before, after });
}

/** Says in plain text what got weaker, to follow the weakening's name. A later release may have stored another kind. */
export const describeWeakening = (weakening: Weakening): string =>
  Object.hasOwn(descriptions, weakening.kind)
    ? descriptions[weakening.kind](weakening)
    : fromTo(weakening.kind.replaceAll('_', ' '), weakening);
