import { posix } from 'node:path';
import * as core from '@actions/core';
import type { Problem } from '../core/errors.ts';
import { errorMessage } from '../core/errors.ts';
import { receiptTitle } from '../github/receipt.ts';
import type { Annotation } from '../report/annotations.ts';
import { buildAnnotations } from '../report/annotations.ts';
import * as md from '../report/markdown/markdown.ts';
import { clip, plainText } from '../text/plain-text.ts';
import type { StepOutcome } from './job.ts';

/** GitHub shows ten annotations of each level for a step. */
const mostAnnotations = 10;

export const printOutcome = ({ log, headline }: StepOutcome): void => core.info(plainText(log ?? headline));

const onProblem = ({ file, line, message, fix }: Problem): Annotation => ({
  level: 'error',
  title: 'passbar',
  message: `${message}\nFix: ${fix}`,
  file,
  line,
});

function annotate({ verdict, headline, report, problems = [] }: StepOutcome, warnings: string[], prefix: string): void {
  const annotations: Annotation[] = [
    ...(verdict === 'pass' ? [] : [{ level: 'error', title: 'passbar', message: headline } as const]),
    ...warnings.map((message) => ({ level: 'warning', title: 'passbar', message }) as const),
    ...problems.filter(({ file }) => file).map(onProblem),
    ...(report ? buildAnnotations(report) : []),
  ];
  for (const level of ['error', 'warning'] as const) {
    const write = level === 'error' ? core.error : core.warning;
    const shown = annotations.filter((annotation) => annotation.level === level).slice(0, mostAnnotations);
    for (const { title, message, file, line } of shown) {
      const path = file && plainText(posix.join(prefix, file));
      write(plainText(clip(message, 4000)), { title, file: path, startLine: line });
    }
  }
}

/** Writes the annotations, job summary and outputs. */
export async function publishOutcome(
  outcome: StepOutcome,
  { warnings, notices }: { warnings: string[]; notices: string[] },
  prefix: string,
): Promise<void> {
  const { verdict, summary, report, outputs, receipts = [] } = outcome;
  for (const receipt of receipts) core.notice(receipt, { title: receiptTitle });
  for (const notice of notices) core.notice(plainText(clip(notice, 4000)), { title: 'passbar' });
  annotate(outcome, warnings, prefix);

  const notes = md.renderMarkdown(warnings.map((warning) => md.quote(md.paragraph(`⚠️ ${clip(warning, 2000)}`))));
  await core.summary
    .addRaw(`${summary}\n${notes}`)
    .write()
    .catch((error) => core.warning(`The job summary could not be written: ${errorMessage(error)}`));

  const counts = report && {
    flips: report.rows.filter(({ change }) => change === 'flip').length,
    passed: report.passed,
    total: report.total,
  };
  for (const [name, value] of Object.entries({ ...counts, ...outputs, verdict })) core.setOutput(name, value);
}
