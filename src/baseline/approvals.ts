import { countChecks } from '../core/attempt.ts';
import type { Approval, Baseline, Weakening, WeakeningKind } from '../core/baseline.ts';
import { formatFraction, indexCases } from '../core/baseline.ts';
import { UsageError } from '../core/errors.ts';
import type { Row } from '../core/report.ts';
import { suggest } from '../text/names.ts';
import { getAcceptName } from '../text/weakenings.ts';
import { createWeakening } from './policy-weakenings.ts';

/** The date is left out, so that a copy of an approval with a new date is still the same approval. */
export const identifyApproval = ({ by, note, run_url, accepted }: Approval): string =>
  JSON.stringify([
    by,
    note,
    run_url,
    accepted.map(({ kind, subject, before, after, check }) => [
      kind,
      subject,
      before,
      after,
      ...(check ? [check.key] : []),
    ]),
  ]);

export const byTime = (a: Approval, b: Approval): number => Date.parse(a.at) - Date.parse(b.at);

/** Says what is weaker, without the values. */
export const getTopic = ({ kind, subject, check }: Weakening): string => JSON.stringify([kind, subject, check?.key]);

/** Lists the approvals that the head adds. A copy of an old approval is not new. */
export function findNewApprovals(base: Baseline | undefined, head: Baseline | undefined): Approval[] {
  const old = new Set(base?.approvals.map(identifyApproval));
  return head?.approvals.filter((approval) => !old.has(identifyApproval(approval))) ?? [];
}

/** Lists the weakenings that no approval names exactly, alone or in steps (12/12 to 11/12, then 11/12 to 9/12). */
export function findUnapproved(weakenings: Weakening[], approvals: Approval[]): Weakening[] {
  const steps = new Map<string, Weakening[]>();
  for (const step of approvals.flatMap(({ accepted }) => accepted)) {
    const topic = getTopic(step);
    steps.set(topic, [...(steps.get(topic) ?? []), step]);
  }
  return weakenings.filter((weakening) => {
    const { before, after } = weakening;
    const given = steps.get(getTopic(weakening)) ?? [];
    // An approval that was made without the base commit starts from the baseline, which may be older.
    if (['case_edited', 'case_removed'].includes(weakening.kind)) return !given.some((step) => step.after === after);
    const reached = new Set([before]);
    for (const step of given) {
      if (!reached.has(step.before)) continue;
      if (step.after === after) return false;
      reached.add(step.after);
    }
    return true;
  });
}

const dropKinds: WeakeningKind[] = [
  'lower_rate',
  'lower_check_rate',
  'more_errors',
  'higher_spend',
  'improvement_lost',
  'new_case_fails',
  'waiver',
  'under_bar',
];

/**
 * A drop is a weakening that only the measurement shows. The others are edits to the suite, which the person who records
 * has made or can read.
 */
export const isDrop = ({ kind }: Weakening): boolean => dropKinds.includes(kind);

/** This is `all`, or the subjects whose drops are accepted. */
export type Acceptance = 'all' | string[];

/** An id may contain a comma or a space, so a text is split only if it is not a known name. */
export function splitNames(values: string[], names: Set<string>): string[] {
  const split = (separator: RegExp) => (text: string) => (names.has(text.trim()) ? text.trim() : text.split(separator));
  return values.flatMap(split(/\n/)).flatMap(split(/,/)).flatMap(split(/\s+/)).filter(Boolean);
}

/** Reads the values of `--accept`. Each is `all`, `none`, or names that commas or spaces separate. */
export function parseAcceptance(values: string[], known: string[]): Acceptance {
  const names = new Set(known);
  const given = splitNames(values, names);
  const keyword = given.length === 1 ? given[0]?.toLowerCase() : undefined;
  if (keyword === 'all') return 'all';
  if (keyword === 'none') return [];
  const unknown = given.filter((name) => !names.has(name));
  if (unknown.length === 0) return given;
  throw new UsageError(
    unknown.map((name) => ({
      message: `There is no case, category or weakened setting "${name}" to accept.`,
      fix: `${suggest(name, known)} To accept every drop or no drop, give only \`all\` or \`none\`.`,
    })),
  );
}

/**
 * Lists what is not accepted. With no name, that is only the drops. A name also accepts that the groups around it are
 * under their bars.
 */
export function findUnaccepted(
  weakenings: Weakening[],
  acceptance: Acceptance,
  after: Baseline | undefined,
): Weakening[] {
  if (acceptance === 'all') return [];
  const cases = indexCases(after);
  const named = [...cases].filter(([id, { category }]) => acceptance.includes(id) || acceptance.includes(category));
  const groups = new Set(named.flatMap(([, { category }]) => [category, 'overall']));
  return weakenings
    .filter((each) => (acceptance.length > 0 ? !acceptance.includes(getAcceptName(each)) : isDrop(each)))
    .filter(({ kind, subject }) => !(kind === 'under_bar' && groups.has(subject)));
}

/** Lists the fewest names that accept these weakenings. */
export function nameWeakenings(weakenings: Weakening[], after: Baseline | undefined): string[] {
  const names = weakenings.filter(({ kind }) => kind !== 'under_bar').map(getAcceptName);
  return [...new Set([...names, ...findUnaccepted(weakenings, names, after).map(getAcceptName)])];
}

/**
 * A check also guards what the base passes and the baseline has as failing. Recording such a case lowers no count, so
 * its drop is named here, or nobody could accept it: when the report shows the flip, or when the case is accepted by name.
 */
export function findUnrecordedDrops(rows: Row[], acceptance: Acceptance, found: Weakening[]): Weakening[] {
  const known = new Set(found.filter(isDrop).map(({ subject }) => subject));
  return rows
    .filter(
      ({ id, change }) => !known.has(id) && (change === 'flip' || (acceptance !== 'all' && acceptance.includes(id))),
    )
    .flatMap((row) => {
      const { base, check } = row.attribution ?? {};
      const counts = [check?.head ?? row, ...Object.values(countChecks(row.attempts))];
      const failing = counts.find(({ passes, runs }) => passes < runs);
      return failing
        ? createWeakening('improvement_lost', row.id, base && formatFraction(base), formatFraction(failing))
        : [];
    });
}

/** A baseline has only the key of a check. The attempts that failed it say what it requires. */
export function addCriterion(weakening: Weakening, rows: Row[]): Weakening {
  const key = weakening.check?.key;
  if (!key) return weakening;
  const attempts = rows.find(({ id }) => id === weakening.subject)?.attempts;
  const failure = attempts?.map(({ failed_checks }) => failed_checks?.[key]).find(Boolean);
  return { ...weakening, check: { key, criterion: failure?.criterion } };
}
