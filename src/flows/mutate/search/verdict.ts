import type { Mutant } from '../../../core/mutation.ts';
import { countMutants } from '../../../core/mutation.ts';
import type { Finding, Reason } from '../../../core/reason.ts';
import { asFailure, asGap, asWarning } from '../../../core/reason.ts';
import { isUnder } from '../../../core/tally.ts';
import { count, percent, whole } from '../../../text/figures.ts';
import { joinFirst, shorten } from '../../../text/wording.ts';

/** Gives one reason for each way in which rules were left unmeasured. `noun` is what to call a rule. */
function explainUnmeasured(mutants: Mutant[], noun: string): Reason[] {
  const open = mutants.filter(({ status }) => status === 'not_measured');
  return [...new Set(open.map(({ note }) => note))].map((note) => {
    const own = open.filter((mutant) => mutant.note === note);
    const [{ file, line }] = own as [Mutant];
    const which = own.length === 1 ? `The ${noun} at ${file}:${line} was` : `${count(own.length, noun)} were`;
    return { code: 'rules_not_measured', subject: file, message: `${which} not measured. ${note}` };
  });
}

/** A rule that is not measured never helps to reach `min`. It makes the run inconclusive where it could change the verdict. */
export function assessMutants(mutants: Mutant[], min: number | undefined): Finding[] {
  const { caught, not_measured } = countMutants(mutants);
  const gaps = explainUnmeasured(mutants, 'rule');
  if (min === undefined ? not_measured === 0 : mutants.length === 0 || !isUnder(caught / mutants.length, min)) {
    return gaps.map(asWarning);
  }
  if (min === undefined || !isUnder((caught + not_measured) / mutants.length, min)) {
    return gaps.map(asGap);
  }
  const message = `${percent(caught / mutants.length)} of the rules are guarded, and the minimum is ${percent(min)}. \`passbar suggest\` drafts cases for the others.`;
  return [asFailure({ code: 'unguarded_rules', subject: 'harness', message }), ...gaps.map(asWarning)];
}

const mostNamed = 5;

/** The warnings of a check about the rules that its change adds or edits. */
export function warnOfNewRules(mutants: Mutant[]): Reason[] {
  const survived = mutants.filter(({ status }) => status === 'survived');
  const gaps = explainUnmeasured(mutants, 'new rule');
  if (survived.length === 0) return gaps;
  const opening =
    mutants.length === 1
      ? 'The new rule has'
      : `${whole(survived.length)} of the ${whole(mutants.length)} new rules ${survived.length === 1 ? 'has' : 'have'}`;
  const places = survived.map(({ file, line, text }) => `${file}:${line} ("${shorten(text, 60)}")`);
  const meaning = 'No case guards such a rule, or the model does not need it. `passbar suggest` drafts cases.';
  return [
    {
      code: 'unguarded_rules',
      subject: 'harness',
      message: `${opening} no case: ${joinFirst(places, mostNamed)}. ${meaning}`,
    },
    ...gaps,
  ];
}
