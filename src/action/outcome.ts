import { describeProblem, errorMessage, type Problem, UsageError } from '../core/errors.ts';
import type { Report } from '../core/report.ts';
import { buildHeadline, foundNothingToRun } from '../report/headline.ts';
import { type CommentOptions, renderComment } from '../report/markdown/comment.ts';
import * as md from '../report/markdown/markdown.ts';
import { listCaveats } from '../report/run-facts.ts';
import { renderTerminal } from '../report/terminal/terminal.ts';
import { count } from '../text/figures.ts';
import { clip } from '../text/plain-text.ts';
import type { Job, StepOutcome, WorkflowRun } from './job.ts';

/** GitHub drops a job summary over 1 MiB, and warnings are added to this one. */
const summaryLimit = 900_000;

export const renderLog = (report: Report): string => renderTerminal(report, { color: false, width: Infinity });

/** Returns the outcome of a run that has only its report to show. */
export function toStepOutcome(report: Report, run: WorkflowRun, options?: Partial<CommentOptions>): StepOutcome {
  const { verdict, why } = buildHeadline(report);
  const line = [`${verdict}: ${why}${report.scripted ? ' (scripted)' : ''}`, ...listCaveats(report)].join('\n');
  return {
    verdict: report.verdict,
    headline: line,
    // The tables end with the same headline.
    log: foundNothingToRun(report) ? line : renderLog(report),
    summary: renderComment(report, { limit: summaryLimit, runUrl: run.url, ...options }),
    report,
  };
}

export const withRemark = (outcome: StepOutcome, remark: string): StepOutcome => ({
  ...outcome,
  headline: `${outcome.headline}\n${remark}`,
  log: `${outcome.log ?? outcome.headline}\n${remark}`,
  summary: `${outcome.summary}\n${md.renderMarkdown([md.paragraph(md.strong(remark))])}`,
});

/** This keeps the comment within GitHub's limit. */
const mostProblems = 20;

const problemItem = ({ file, line, message, fix }: Problem): md.Inline[] => [
  ...(file ? [md.code(clip(line ? `${file}:${line}` : file, 200)), ': '] : []),
  `${clip(message, 500)} `,
  md.strong('Fix:'),
  ` ${clip(fix, 500)}`,
];

/** Returns the outcome of a run that stopped before it had a report. */
export function toErrorOutcome(error: unknown, redact: Job['redact']): StepOutcome {
  const notEvaluated = (why: string, details: string, blocks: md.Block[]): StepOutcome => ({
    verdict: 'inconclusive',
    headline: `Not evaluated: ${why}\n${details}`,
    summary: md.renderMarkdown([md.heading(2, `❌ Evals not measured: ${why}`), ...blocks]),
  });
  if (!(error instanceof UsageError)) {
    const message = redact(errorMessage(error));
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
