import type { Reason } from '../core/reason.ts';
import type { Report } from '../core/report.ts';
import { clip, oneLine, plainText } from '../text/plain-text.ts';
import { type CaseFinding, collectFindings, describeCause, listEvidence } from './evidence.ts';
import { listNames } from './headline.ts';

export interface Annotation {
  level: 'error' | 'warning';
  title: string;
  message: string;
  /** Relative to the project root. */
  file?: string;
  line?: number;
}

const levelOf = (blocks: boolean) => (blocks ? 'error' : 'warning');

/** One annotation on each harness file that broke a case. */
function annotateBrokenFiles(findings: CaseFinding[]): Annotation[] {
  const files = new Set(findings.flatMap(({ row }) => row.attribution?.file?.path ?? []));
  return [...files].map((file) => {
    const broken = findings.filter(({ row }) => row.attribution?.file?.path === file);
    return {
      level: levelOf(broken.some(({ blocks }) => blocks)),
      title: `This file broke ${listNames(broken.map(({ row }) => row.id))}`,
      message: broken.map(({ row }) => `${row.id}: ${describeCause(row)}`).join('\n'),
      file,
      line: broken[0]?.row.attribution?.file?.line,
    };
  });
}

/** The most useful come first, since GitHub shows only ten of each level. */
export function buildAnnotations(report: Report): Annotation[] {
  const { findings, reasons, warnings } = collectFindings(report);
  const sources = new Map(report.rows.map(({ id, source }) => [id, source]));
  const annotateCase = (finding: CaseFinding): Annotation => ({
    level: levelOf(finding.blocks),
    title: `${finding.row.id} ${finding.label}`,
    message: listEvidence(finding).join('\n'),
    ...finding.row.source,
  });
  const annotateSubject = (blocks: boolean, { code, subject, message }: Reason): Annotation => ({
    level: levelOf(blocks),
    title: [subject, code.replaceAll('_', ' ')].filter(Boolean).join(': '),
    message,
    ...sources.get(subject),
  });
  return [
    ...annotateBrokenFiles(findings),
    ...findings.map(annotateCase),
    ...reasons.map((reason) => annotateSubject(true, reason)),
    ...warnings.map((warning) => annotateSubject(false, warning)),
  ].map((annotation) => ({
    ...annotation,
    title: `${oneLine(clip(annotation.title, 200))}${report.scripted ? ' (scripted)' : ''}`,
    message: plainText(clip(annotation.message, 2000)),
  }));
}
