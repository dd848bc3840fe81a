import { renderComment } from '../report/comment.ts';
import { headline } from '../report/headline.ts';
import * as md from '../report/markdown.ts';
import type { Report } from '../report/report.ts';
import { renderTerminal } from '../report/terminal.ts';
import type { Outcome } from './job.ts';
import type { Run } from './run.ts';

/** GitHub drops a job summary over 1 MiB, and warnings are added to this one. */
const summaryLimit = 900_000;

export const logOf = (report: Report): string => renderTerminal(report, { color: false, width: Infinity });

/** The outcome of a run that has nothing to say but its report. */
export function outcomeOf(report: Report, run: Run): Outcome {
  const { verdict, why } = headline(report);
  return {
    verdict: report.verdict,
    headline: `${verdict}: ${why}${report.scripted ? ' (scripted)' : ''}`,
    summary: renderComment(report, { limit: summaryLimit, runUrl: run.url }),
    report,
  };
}

export const withRemark = (outcome: Outcome, remark: string): Outcome => ({
  ...outcome,
  headline: `${outcome.headline}\n${remark}`,
  summary: `${outcome.summary}\n${md.renderMarkdown([md.paragraph(md.strong(remark))])}`,
});
