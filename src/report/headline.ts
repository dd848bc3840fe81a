import { formatFraction } from '../core/baseline.ts';
import type { Reason, ReasonCode } from '../core/reason.ts';
import type { Group, Report, Row } from '../core/report.ts';
import { count, whole } from '../text/figures.ts';
import { clip } from '../text/plain-text.ts';
import { getAcceptName } from '../text/weakenings.ts';
import { listAcceptedDrops } from './approvals.ts';
import { describeUnchanged } from './replay.ts';
import { describeGuarded, isBetter } from './results.ts';

export const scriptedNotice = 'Scripted results: a script played the model, so they prove the wiring, not the agent.';

/** "a", "a and b", "a, b and c". */
const joinWithAnd = (items: string[]) => [items.slice(0, -1).join(', '), items.at(-1)].filter(Boolean).join(' and ');

/** Names one or two, and counts more. */
const nameOrCount = (names: string[], noun: string, plural?: string) =>
  names.length > 2 ? count(names.length, noun, plural) : joinWithAnd(names.map((name) => clip(name, 60)));

/** Names up to three, and counts the rest. */
export function listNames(names: string[], length = 60): string {
  const rest = names.length > 3 ? [`${whole(names.length - 3)} more`] : [];
  return joinWithAnd([...names.slice(0, 3).map((name) => clip(name, length)), ...rest]);
}

const nameCasesWith = (report: Report, status: string) => {
  const ids = report.rows.filter((row) => row.status === status && row.change !== 'removed').map(({ id }) => id);
  return nameOrCount(ids, 'case') || 'some cases';
};

export const describePassing = ({ passed, total }: Report) => `${whole(passed)} of ${count(total, 'case')} passing`;

export const needsApproval = ({ code }: Reason): boolean => code === 'weakening';

const phrases: Partial<Record<ReasonCode, (subjects: string[], report: Report) => string>> = {
  flip(ids, { rows }) {
    const flipped = rows.filter(({ id }) => ids.includes(id));
    const shared = flipped.filter(({ cause, attribution }) => cause === 'drift' || attribution?.base_fails);
    const own = flipped.filter(({ cause }) => cause === 'pr');
    const open = flipped.filter((row) => !shared.includes(row) && !own.includes(row));
    const name = (some: Row[]) =>
      nameOrCount(
        some.map(({ id }) => id),
        'case',
      );
    const parts = [
      own.length > 0 && `this change breaks ${name(own)}`,
      open.length > 0 && `${name(open)} got worse`,
      shared.length > 0 && `the base fails too (${name(shared)})`,
    ];
    return parts.filter(Boolean).join('; ');
  },
  reproduced_miss: (ids) => `${nameOrCount(ids, 'case')} must always pass, and did not`,
  broken_bar(names, { categories, overall }) {
    const causes = [...categories, overall].filter(({ name }) => names.includes(name)).map(({ cause }) => cause);
    const named = names.filter((name) => name !== 'overall');
    const rate =
      named.length > 0 ? `the pass rate of ${nameOrCount(named, 'category', 'categories')}` : 'the pass rate';
    if (causes.includes('pr')) return `this change lowers ${rate}`;
    return `${rate} is too low${causes.includes('drift') ? ', and the base fails too' : ''}`;
  },
  case_failed: (_, report) => describePassing(report),
  agent_errors: () => 'the agent ends in errors',
  outage: () => 'the base is down too',
  limit_exceeded: (names) => `the ${joinWithAnd(names)} limit is exceeded`,
  limit_not_measured: (names) => `the ${joinWithAnd(names)} limit could not be checked`,
  weakening(subjects, { unapproved, reasons }) {
    const named = unapproved.length > 0 ? [...new Set(unapproved.map(getAcceptName))] : subjects;
    const change = `the change to ${nameOrCount(named, 'case or setting', 'cases and settings')}`;
    return `${change} ${reasons.every(needsApproval) ? 'may let more failures through' : 'needs approval'}`;
  },
  calibration: () => 'the judge is not tested against your labels',
  case_error: (_, report) => `${nameCasesWith(report, 'error')} ended in errors`,
  not_run: (_, report) => `${nameCasesWith(report, 'not_run')} did not run`,
  overall_drop: () => 'the pass rate dropped',
  overfitting: () => 'the gap to the hold-outs widened',
  holdouts_fell: () => 'hold-outs fail',
  holdouts_unopened: () => 'the hold-outs could not be opened',
  cost_rise: () => 'the cost rose',
  judge_drift: () => 'the judge drifted',
  judge_not_checked: () => 'the judge could not be checked',
  not_recovered: () => 'the suite is not yet back at baseline',
  no_baseline: () => 'there is no baseline',
  budget: () => 'the budget stopped the run',
  cancelled: () => 'the run was cancelled',
  missing_shard: () => 'a shard is missing',
  missing_key: () => 'there is no model key',
  unauthorized: () => 'the model key was refused',
  spend_limit: () => 'the spend limit is reached',
  unknown_model: () => 'the API does not know the model',
  missing_cli: () => 'a program that it needs is not installed',
  no_sandbox: () => 'there is no sandbox',
};

/** One phrase for each kind of reason, in the order that the gate gave them. */
function summarizeReasons(report: Report, reasons: Reason[]): string[] {
  const codes = [...new Set(reasons.map(({ code }) => code))];
  return codes.map((code) => {
    const subjects = reasons.filter((reason) => reason.code === code).map(({ subject }) => subject);
    const phrase = Object.hasOwn(phrases, code) ? phrases[code] : undefined;
    return phrase?.([...new Set(subjects)], report) ?? clip(code.replaceAll('_', ' '), 60);
  });
}

const preventsEvaluation = ({ code }: Reason) => code === 'missing_key';

export const isNotEvaluated = (report: Report): boolean =>
  report.verdict === 'inconclusive' && report.reasons.some(preventsEvaluation);

export const foundNothingToRun = ({ mode, verdict, total }: Report): boolean =>
  mode === 'check' && verdict === 'pass' && total === 0;

function summarizePass(report: Report): string {
  if (report.not_started) return `${describePassing(report)}, on a service that may not have this change`;
  if (!foundNothingToRun(report)) return describePassing(report);
  const caseChanged = report.rows.length > 0 || report.approvals.length > 0;
  return caseChanged ? 'no case to run' : 'no file of an agent and no case changed';
}

function describeAcceptedDrops(report: Report): string {
  const drops = listAcceptedDrops(report).map(
    ({ id, before, after }) => `${clip(id, 40)} (${formatFraction(before)} to ${formatFraction(after)})`,
  );
  return drops.length > 0 ? `${count(drops.length, 'drop')} accepted: ${listNames(drops)}` : '';
}

/** Says where the second side of a comparison is really worse, and where it is really better. */
function compareSides({ rows, categories, overall, sides }: Report): { verdict: string; why: string } {
  const listPlaces = (change: Row['change'], differs: (group: Group) => boolean) => {
    const names = categories.filter(differs).map(({ name }) => name);
    const ids = rows.filter((row) => row.change === change).map(({ id }) => id);
    const groups = differs(overall)
      ? 'overall'
      : names.length > 0 && `in ${nameOrCount(names, 'category', 'categories')}`;
    return joinWithAnd([groups, ids.length > 0 && `in ${nameOrCount(ids, 'case')}`].filter((place) => place !== false));
  };
  const [worse, better] = [listPlaces('flip', ({ result }) => result === 'fail'), listPlaces('fixed', isBetter)];
  const differences = [worse && `worse ${worse}`, better && `better ${better}`].filter(Boolean).join(', and ');
  return {
    verdict: worse ? (better ? 'Mixed' : 'Worse') : better ? 'Better' : 'No clear difference',
    why: `B (${sides?.after}) ${differences ? `is ${differences}` : 'differs from A by no more than noise explains'}`,
  };
}

const verdictNames = { pass: 'Passed', fail: 'Failed', inconclusive: 'Not measured' };

/** The verdict, and why in a few words. */
export function buildHeadline(report: Report): { verdict: string; why: string } {
  const { verdict, reasons, rows, approvals } = report;
  if (isNotEvaluated(report)) {
    return { verdict: 'Not evaluated', why: joinWithAnd(summarizeReasons(report, reasons.filter(preventsEvaluation))) };
  }
  if (report.sides && verdict !== 'inconclusive') return compareSides(report);
  if (report.mode === 'mutate') {
    // With no minimum, even a suite that guards nothing has the verdict `pass`.
    return {
      verdict: verdict === 'pass' ? 'Measured' : verdictNames[verdict],
      why: describeGuarded(report.mutants ?? []),
    };
  }
  const unresolved = rows.filter(({ change }) => change === 'unresolved').map(({ id }) => id);
  const drifted = report.warnings.filter(({ code }) => code === 'drift').map(({ subject }) => subject);
  const flaky = report.warnings.filter(({ code }) => code === 'flaky_case').map(({ subject }) => subject);
  const accepted = approvals.flatMap((approval) => approval.accepted).length;
  const flipped = new Set(rows.filter(({ change }) => change === 'flip').map(({ id }) => id));
  const hasFlip = reasons.some(({ code }) => code === 'flip' || code === 'reproduced_miss');
  const settled = reasons
    // Beside a flip, a broken bar is its consequence.
    .filter(({ code }) => code !== 'unresolved' && !(code === 'broken_bar' && hasFlip))
    .map(
      (each): Reason =>
        each.code === 'reproduced_miss' && flipped.has(each.subject) ? { ...each, code: 'flip' } : each,
    );
  const parts = [
    ...(verdict === 'pass' ? [summarizePass(report)] : summarizeReasons(report, settled)),
    verdict === 'pass' && describeUnchanged(report),
    unresolved.length > 0 && `${listNames(unresolved)} may have got worse`,
    verdict === 'pass' && drifted.length > 0 && `the base fails too (${nameOrCount(drifted, 'case')})`,
    flaky.length > 0 && `${listNames(flaky)} flaky on both sides`,
    report.shard && `this is shard ${report.shard.index} of ${report.shard.of}, and only the merge decides`,
    verdict === 'pass' && accepted > 0 && `${count(accepted, 'change')} approved`,
    describeAcceptedDrops(report),
  ];
  return {
    verdict: verdict === 'fail' && reasons.every(needsApproval) ? 'Needs approval' : verdictNames[verdict],
    why: parts.filter(Boolean).join('; '),
  };
}
