import { count } from '../report/figures.ts';
import * as md from '../report/markdown.ts';
import { clip } from '../report/plain-text.ts';
import { describeProblem, messageOf, type Problem, UsageError } from '../suite/problems.ts';
import type { Job, Outcome } from './job.ts';

/** Keeps the comment within GitHub's limit. */
const mostProblems = 20;

const problemItem = ({ file, line, message, fix }: Problem): md.Inline[] => [
  ...(file ? [md.code(clip(line ? `${file}:${line}` : file, 200)), ': '] : []),
  `${clip(message, 500)} `,
  md.strong('Fix:'),
  ` ${clip(fix, 500)}`,
];

/** The outcome of a run that stopped before it had a report. */
export function failure(error: unknown, redact: Job['redact']): Outcome {
  const notEvaluated = (why: string, details: string, blocks: md.Block[]): Outcome => ({
    verdict: 'inconclusive',
    headline: `Not evaluated: ${why}\n${details}`,
    summary: md.renderMarkdown([md.heading(2, `❌ Not evaluated: ${why}`), ...blocks]),
  });
  if (!(error instanceof UsageError)) {
    const message = redact(messageOf(error));
    return notEvaluated('the run stopped on an error', message, [md.paragraph(clip(message, 2000))]);
  }
  const problems = redact(error.problems);
  const rest = problems.length - mostProblems;
  const blocks = [
    md.list(problems.slice(0, mostProblems).map(problemItem)),
    ...(rest > 0 ? [md.paragraph(`… and ${count(rest, 'more problem')}. \`passbar validate\` lists them all.`)] : []),
  ];
  const why = `${count(problems.length, 'problem')} to fix`;
  return { ...notEvaluated(why, problems.map(describeProblem).join('\n'), blocks), problems };
}
