import type { Problem } from '../core/errors.ts';
import { whole } from '../text/figures.ts';

/** Up to this many problems of one kind are each shown. */
const maxRepeats = 3;

/** Two problems are of one kind when only their values differ. */
const getKind = ({ message, fix }: Problem) => `${message} ${fix}`.replace(/"(?:[^"\\]|\\.)*"?|'.'|[\d,[\]]+/g, '');

const showPlace = ({ file, line }: Problem, first: Problem) =>
  file === first.file && line ? `line ${line}` : [file, line].filter(Boolean).join(':');

/** A mistake that every row of a large file repeats becomes one problem, with a count. */
export function groupProblems(problems: Problem[]): Problem[] {
  const kinds = new Map<string, Problem[]>();
  const groups = problems.map((problem) => {
    // A problem with no file names its place in its text, so it is never folded into another.
    if (problem.file === undefined) return [problem];
    const group = kinds.get(getKind(problem)) ?? [];
    kinds.set(getKind(problem), group);
    group.push(problem);
    return group;
  });
  return problems.flatMap((problem, index) => {
    const group = groups[index] ?? [];
    if (group.length <= maxRepeats) return problem;
    if (group[0] !== problem) return [];
    const next = group.slice(1, maxRepeats).map((other) => showPlace(other, problem));
    const count = `This occurs ${whole(group.length)} times, next at ${next.join(' and ')}.`;
    return { ...problem, message: `${problem.message.replace(/\.?$/, '.')} ${count}` };
  });
}
