import { isUnder } from '../../gate/tally.ts';
import type { Case } from '../../suite/suite.ts';
import { questionsOf } from '../judge/questions.ts';

/** The judge's questions and anchors, for a person, with the rule that turns the answers into a pass. */
export function labellingGuide(testCase: Case): string {
  const { rubric } = testCase;
  const questions = questionsOf(testCase);
  const anchors = (rubric?.examples ?? []).map(({ answer, answers, why }) => {
    const misses = answers.flatMap((yes, index) => (yes ? [] : index + 1));
    const earned = misses.length > 0 ? `no to ${misses.join(', ')}` : 'yes to all';
    return `Example (${earned}): ${answer.trim()}${why ? `\n  ${why}` : ''}`;
  });
  const total = rubric?.questions.length ?? 0;
  const needed = rubric?.questions.filter((_, yeses) => isUnder(yeses / total, rubric.bar)).length ?? 0;
  const rest = questions.length > total ? ', and to every other' : '';
  const rule = needed < total ? `at least ${needed} of questions 1 to ${total}${rest}` : 'every question';
  const numbered = questions.map(({ text }, index) => `${index + 1}. ${text}`);
  return [...anchors, ...numbered, `A pass needs yes to ${rule}.`].join('\n');
}
