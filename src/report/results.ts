import type { Mutant, RulePlace } from '../core/mutation.ts';
import { countMutants } from '../core/mutation.ts';
import type { Group, Report, Row } from '../core/report.ts';
import { count, outOf, percent, whole } from '../text/figures.ts';

export const isBetter = ({ rate, baseline, margin }: Group): boolean =>
  rate !== null && baseline !== null && margin !== undefined && rate - baseline > margin;

/** The cases of a comparison that really differ or may differ, the worse ones first. */
export const listDifferingCases = ({ rows }: Report): Row[] =>
  (['flip', 'fixed', 'unresolved'] as const).flatMap((change) => rows.filter((row) => row.change === change));

/** Says which differences of a comparison mean nothing, and what the comparison was too small to show. */
export function describeNoise({ rows, overall }: Report): string {
  const noisy = rows.filter(
    ({ change, baseline, passes, runs }) =>
      change === 'held' && baseline && baseline.passes * runs !== passes * baseline.runs,
  );
  const sentences = [
    noisy.length > 0 && `In ${count(noisy.length, 'case')} the counts differ by no more than noise explains.`,
    overall.margin !== undefined &&
      `A change of up to ${whole(overall.margin * 100)} points overall could be noise; more \`--runs\` narrow that.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

/** How good or bad a result is. The terminal, the comment and the page each have their own colours for these. */
export type Tone = 'good' | 'bad' | 'warn' | 'quiet';

export interface ResultLabel {
  text: string;
  tone: Tone;
}

export const verdictTones = { pass: 'good', fail: 'bad', inconclusive: 'warn' } as const;

const groupResults: Record<Group['result'], ResultLabel> = {
  pass: { text: 'pass', tone: 'good' },
  warn: { text: 'low, within noise', tone: 'warn' },
  fail: { text: 'fail', tone: 'bad' },
  not_measured: { text: 'not measured', tone: 'quiet' },
};

const sharedFall: ResultLabel = { text: 'low, on the base too', tone: 'warn' };

/** The nightly run raises these about a group, even if the group meets its bar. */
const groupAlerts = new Map([
  ['holdouts_fell', 'fail'],
  ['overfitting', 'gap widened'],
  ['overall_drop', 'dropped'],
]);

/** A category can meet its bar and still contain a flip. It is then shown as a warning. */
export function labelGroup(group: Group, { rows, overall, sides, reasons }: Report): ResultLabel {
  const within = (row: Row) => group === overall || row.category === group.name;
  if (sides && group.result !== 'not_measured') return labelSides(group, rows.filter(within));
  const alert = reasons.find(({ code, subject }) => groupAlerts.has(code) && subject === group.name);
  if (alert && group.result !== 'fail') return { text: groupAlerts.get(alert.code) ?? 'fail', tone: 'bad' };
  if (group.rate !== null && group.bar === null && group.baseline === null) return { text: 'no bar', tone: 'quiet' };
  const subjects = new Set([group.name, ...rows.filter(within).map(({ id }) => id)]);
  if (group.result === 'warn' && reasons.some(({ code, subject }) => code === 'outage' && subjects.has(subject)))
    return groupResults.not_measured;
  const isShared = group.cause || rows.some((row) => within(row) && row.cause === 'drift');
  const { text, tone } = group.result === 'warn' && isShared ? sharedFall : groupResults[group.result];
  const flips = rows.filter((row) => row.change === 'flip' && within(row)).length;
  if (flips === 0) return { text, tone };
  if (tone === 'good') return { text: `pass, but ${count(flips, 'case')} worse`, tone: 'warn' };
  return { text: `${text}, ${count(flips, 'case')} worse`, tone };
}

function labelSides(group: Group, rows: Row[]): ResultLabel {
  const change = group.result === 'fail' ? 'flip' : isBetter(group) ? 'fixed' : 'held';
  const { text, tone } = sideLabels[change];
  const exceptions = (['flip', 'fixed'] as const).flatMap((other) => {
    const cases = other === change ? 0 : rows.filter((row) => row.change === other).length;
    return cases > 0 ? `${sideLabels[other].text} in ${count(cases, 'case')}` : [];
  });
  if (group.result === 'warn') exceptions.push('under the bar');
  if (exceptions.length === 0) return { text, tone };
  return change === 'held'
    ? { text: exceptions.join(', '), tone: 'warn' }
    : { text: `${text}, but ${exceptions.join(', ')}`, tone };
}

/** In a comparison, a result says what the second side is. */
const sideLabels = {
  flip: { text: 'worse', tone: 'bad' },
  fixed: { text: 'better', tone: 'good' },
  unresolved: { text: 'unresolved', tone: 'warn' },
  held: { text: 'within noise', tone: 'quiet' },
} as const;

const statusTones = { pass: 'good', flaky: 'warn', fail: 'bad', error: 'warn', not_run: 'quiet' } as const;

/** A case's result in one word: how it changed if that matters, otherwise its status. */
export function labelCase({ status, change }: Row, { sides }: Pick<Report, 'sides'> = {}): ResultLabel {
  if (sides && (change === 'flip' || change === 'fixed')) return sideLabels[change];
  if (change === 'flip') return { text: 'worse', tone: 'bad' };
  if (change === 'fixed') return { text: change, tone: 'good' };
  if (change === 'unresolved') return { text: change, tone: 'warn' };
  if (change === 'removed') return { text: change, tone: 'quiet' };
  return { text: status.replace('_', ' '), tone: statusTones[status] };
}

export const survivedNotice =
  'A rule survives if no case guards it, or if the model does not need it. Only you can tell which.';

export const mutantLabels: Record<Mutant['status'], ResultLabel> = {
  caught: { text: 'caught', tone: 'good' },
  survived: { text: 'survived', tone: 'bad' },
  not_measured: { text: 'not measured', tone: 'warn' },
};

/** "7 of 12 rules guarded (58%), 1 not measured" */
export function describeGuarded(mutants: Mutant[], noun = 'rule'): string {
  if (mutants.length === 0) return `no ${noun} to try`;
  const { caught, not_measured } = countMutants(mutants);
  const open = not_measured > 0 ? `, ${whole(not_measured)} not measured` : '';
  return `${whole(caught)} of ${count(mutants.length, noun)} guarded (${percent(caught / mutants.length)})${open}`;
}

/** Puts each file's rules in the order of their lines. */
export const groupByFile = <Rule extends RulePlace>(rules: Rule[]): [file: string, rules: Rule[]][] =>
  [...new Set(rules.map(({ file }) => file))].map((file) => [
    file,
    rules.filter((rule) => rule.file === file).sort((a, b) => a.line - b.line),
  ]);

export const nameRule = ({ kind, text }: RulePlace): string => (kind === 'text' ? text : `[${kind}] ${text}`);

export const describeTrial = ({ with_rule, without_rule }: Mutant): string =>
  with_rule && without_rule ? `${outOf(with_rule)} with the rule, ${outOf(without_rule)} without` : '';
