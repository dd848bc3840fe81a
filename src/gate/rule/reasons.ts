import { type Reason, type ReasonCode, reasonWithFix } from '../../core/reason.ts';
import type { Cause, Group } from '../../core/report.ts';
import type { Tally } from '../../core/tally.ts';
import { isPassing } from '../../core/tally.ts';
import { count, outOf, percent } from '../../text/figures.ts';
import { joinFirst, shorten } from '../../text/wording.ts';
import type { CaseState, Guard } from './state.ts';
import { isAboutErrors } from './state.ts';

type Sides = { head: Tally; base: Tally } | undefined;

const withErrors = (tally: Tally) =>
  `${outOf(tally)}${tally.errors > 0 ? `, with ${count(tally.errors, 'error')}` : ''}`;

function describePasses(guard: Guard): string {
  const { head, base } = guard;
  const baseline = isAboutErrors(guard) ? undefined : guard.baseline;
  const others = [base.runs > 0 && `base commit ${outOf(base)}`, baseline && `baseline ${outOf(baseline)}`].filter(
    Boolean,
  );
  return `passed ${withErrors(head)}${others.length > 0 ? ` (${others.join('; ')})` : ''}`;
}

function nameSome(cases: { id: string }[]): string {
  const named = cases.map(({ id }) => id);
  return joinFirst(named, 3);
}

const aboutCase =
  <T extends Guard>(code: ReasonCode, describe: (guard: T) => string) =>
  (guard: T): Reason => {
    const { of, check } = guard;
    const name = check ? `${of.id}, in its check "${shorten(check.criterion, 200)}",` : of.id;
    return { code, subject: of.id, message: `${name} ${describe(guard)}` };
  };

export const flip = aboutCase(
  'flip',
  (guard) => `${isPassing(guard.head) ? 'fails more often' : 'now fails'}: it ${describePasses(guard)}.`,
);

export function sharedFall(guard: Guard, issue: string | undefined): Reason {
  const known = guard.of.isReported() ? `, and a nightly run has reported that${issue ? ` (${issue})` : ''}` : '';
  const rest = `It fails on the base commit too${known}, so this change is not blocked.`;
  return aboutCase('drift', () => `${describePasses(guard)}. ${rest}`)(guard);
}

export const flakyCase = aboutCase<CaseState>(
  'flaky_case',
  (state) =>
    `is flaky, and the bar for ${state.category} is 100%: it ${describePasses(state)}. No difference between the two is confirmed. Make it steady, or move it to another category.`,
);

export const reproducedFailure = aboutCase<CaseState>(
  'reproduced_miss',
  (state) => `failed more than once, and the bar for ${state.category} is 100%: it ${describePasses(state)}.`,
);

export const oneOffFailure = aboutCase<CaseState>(
  'one_off_miss',
  (state) => `failed once, and did not fail again: it ${describePasses(state)}. The bar for ${state.category} is 100%.`,
);

export const neverPassed = aboutCase(
  'unrecorded_cases',
  (guard) =>
    `${describePasses(guard)}. Neither the baseline nor a base commit shows that it ever passed, so it is not guarded. Read its attempts, and record the case again.`,
);

export const unresolved = aboutCase(
  'unresolved',
  (state) =>
    `is unresolved: it ${describePasses(state)}, which may be noise. Read its failed attempts, or raise \`confirm\`.`,
);

/** Says why a base that could run did not name the cause of a flip. */
export function explainIgnoredBase({
  of: { accepted, isChanged, hasBadCopy },
  hasBase,
  base,
}: Guard): string | undefined {
  if (hasBadCopy)
    return 'The base commit also fails cases that pass here, so its copy may be incomplete. Set `base_setup` to build it.';
  if (accepted) return 'It is worse than the drop that was accepted.';
  return isChanged && !hasBase && base.runs > base.errors
    ? 'This change adds or edits the case, so the base commit need not pass it.'
    : undefined;
}

export const caseError = (id: string, { errors, runs, short }: Tally): Reason => ({
  code: 'case_error',
  subject: id,
  message: `${id} could not be measured: ${short ? 'the API or the judge failed too often' : `${errors} of ${runs} attempts ended in an error`}. Fix the error, or run again.`,
});

export const outage = (subject: string, head: Tally, base: Tally): Reason =>
  reasonWithFix(
    'outage',
    subject,
    `${subject} ended in an error in ${head.errors} of ${head.runs} attempts, and in ${base.errors} of ${base.runs} on the base commit.`,
    'Errors on both sides point to an outage. Run the check again once the service is back.',
  );

export const collapse = (down: CaseState[], total: number): Reason =>
  reasonWithFix(
    'outage',
    'overall',
    `${down.length} of ${total} cases are down with or without this change, so it could not be measured: ${nameSome(down)}.`,
    'Look for an outage or a change of model, and then run the check again.',
  );

export const notRun = (cases: { id: string }[], total: number): Reason => ({
  code: 'not_run',
  subject: 'overall',
  message:
    total === 0
      ? 'No case was run, so nothing was measured.'
      : `${cases.length} of ${total} cases did not get their attempts: ${nameSome(cases)}.`,
});

export const agentErrors = (cases: CaseState[]): Reason => ({
  code: 'agent_errors',
  subject: 'overall',
  message: `Most failed attempts of ${nameSome(cases)} were errors: crashes, time-outs, or answers that could not be graded.`,
});

function describeShortfall({ name, rate, bar, baseline }: Group): string {
  const start = `${name} is at ${percent(rate)}, under`;
  if (bar === null) return `${start} its baseline of ${percent(baseline)}`;
  return `${start} its bar of ${percent(bar)}${baseline === null ? '' : ` (baseline ${percent(baseline)})`}`;
}

const describeSides = (sides: Sides) =>
  sides
    ? ` Counting only the attempts that were made in pairs, it passed ${withErrors(sides.head)} here and ${withErrors(sides.base)} on the base commit.`
    : '';

export const brokenBar = (group: Group, cause?: Cause, sides?: Sides): Reason => ({
  code: 'broken_bar',
  subject: group.name,
  message: `${describeShortfall(group)}.${describeSides(sides)}${cause === 'drift' ? ' The base commit has fallen too.' : ''}`,
});

export const groupDrift = (group: Group, sides: Sides): Reason => ({
  code: 'drift',
  subject: group.name,
  message: `${describeShortfall(group)}.${describeSides(sides)} The base commit has fallen too, so this change is not blocked.`,
});

export function underBar(group: Group, isCleared: boolean): Reason {
  const isLower = (group.rate ?? 0) < (group.baseline ?? 1);
  const why = !isLower
    ? 'no worse than before'
    : isCleared
      ? 'no fall is confirmed'
      : 'its trial ended before it could tell why';
  return { code: 'under_bar', subject: group.name, message: `${describeShortfall(group)}, but ${why}.` };
}
