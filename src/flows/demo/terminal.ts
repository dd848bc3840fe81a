import type { Report } from '../../core/report.ts';
import type { StoredNight } from '../../report/drift/night.ts';
import { collectFindings, describeCounts, listEvidence } from '../../report/evidence.ts';
import { buildHeadline } from '../../report/headline.ts';
import { paint } from '../../report/terminal/table.ts';
import { renderNight } from '../drift/terminal.ts';

export interface Edit {
  file: string;
  from: string;
  to: string;
}

/** One step of the demo. */
export interface Scene {
  title: string;
  edit?: Edit;
  asExpected: boolean;
  report: Report;
  night?: StoredNight;
}

/** Only the verdict and its evidence: the full tables would bury the point. */
export function renderScene({ title, edit, report, night }: Scene, { color }: { color: boolean }): string {
  const { verdict, why } = buildHeadline(report);
  const change = edit && [
    paint(color, 'dim', edit.file),
    paint(color, 'red', `- ${edit.from}`),
    paint(color, 'green', `+ ${edit.to}`),
  ];
  const findings = collectFindings(report).findings.flatMap((finding) => [
    paint(color, 'red', `✗ ${finding.row.id}`),
    ...[...listEvidence(finding), `answer: ${finding.failed?.answer}`].map((line) => `  ${line}`),
  ]);
  const noise = report.rows
    .filter(({ status }) => status === 'flaky')
    .map((row) => `Noise does not block. In ${row.id}, ${describeCounts(row)}.`);
  const outcome = [
    paint(color, 'bold', paint(color, report.verdict === 'pass' ? 'green' : 'red', `${verdict}: ${why}`)),
    ...(report.verdict === 'pass' ? noise : findings),
  ];
  const blocks = [change?.join('\n'), outcome.join('\n'), night && renderNight(night, { color })];
  return `${paint(color, 'bold', title)}\n\n${blocks
    .filter(Boolean)
    .join('\n\n')
    .replace(/^(?=.)/gm, '   ')}\n`;
}
