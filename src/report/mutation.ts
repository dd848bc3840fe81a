import { countMutants, type Mutant, type RulePlace } from '../core/mutation.ts';
import { count, outOf, percent, whole } from '../text/figures.ts';
import type { ResultLabel } from './results.ts';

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
