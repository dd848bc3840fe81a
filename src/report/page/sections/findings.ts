import type { Weakening } from '../../../core/baseline.ts';
import type { Contrast, ContrastStep, Row } from '../../../core/report.ts';
import { count, outOf } from '../../../text/figures.ts';
import { clip, clipMiddle } from '../../../text/plain-text.ts';
import { describeApproval } from '../../approvals.ts';
import { buildContrast, describeShared, describeStep } from '../../contrast.ts';
import { describeCounts, describeFailure, excerptAnswer, findTypicalFailure } from '../../evidence.ts';
import type { ResultLabel } from '../../results.ts';
import { labelCase, listDifferingCases } from '../../results.ts';
import { describeErrors } from '../../run-facts.ts';
import { quarantineColumns, quarantineRow, weakeningColumns, weakeningRow } from '../../weakenings.ts';
import { caseLink, visit } from '../address.ts';
import { renderAttempts } from '../attempts.ts';
import { renderCaseFacts, renderCause, renderSince } from '../cause.ts';
import type { Side } from '../data.ts';
import { findings, listSides, readEntries, report } from '../data.ts';
import type { Child, Column, Section } from '../dom.ts';
import { badge, h, table, textTable } from '../dom.ts';
import { showCases } from './cases.ts';

const maxCards = 3;
const maxLines = 10;

interface Finding {
  row: Row;
  label: ResultLabel;
}

function quoteSteps({ typical }: Side, steps: ContrastStep[] | undefined, shared: string | undefined): Child {
  if (!typical) return h('p', 'quiet', 'Its answers are in the journal, which this page lacks.');
  if (typical.outcome === 'error') return h('pre', 'warn', clipMiddle(typical.reason, 400));
  if (!steps) return h('pre', '', excerptAnswer(typical, 400));
  return [shared && h('p', 'facts', shared), h('pre', '', steps.map(describeStep).join('\n') || '(no answer)')];
}

function renderSide(row: Row, side: Side, contrast: Contrast | undefined): HTMLElement {
  const isHead = side.harness === 'head';
  const key = isHead ? 'attempt' : 'against_attempt';
  return h(
    'div',
    'side',
    h('h4', '', side.name, ' ', h('span', '', `${outOf(side.counts)} passed`)),
    renderAttempts(side.attempts, ({ number }) => visit({ case: row.id, [key]: String(number) })),
    quoteSteps(side, isHead ? contrast?.now : contrast?.before, contrast && describeShared(contrast)),
  );
}

function renderCard({ row, label }: Finding): HTMLElement {
  const { head, others } = listSides(row, readEntries(row));
  const base = others.find(({ harness }) => harness === 'base');
  // An attempt that fails only a flipped check may still pass its case.
  const failed = [head.typical, base?.typical].find((attempt) => attempt?.criterion);
  const [own, other] = [head, base].map((side) => side?.entries.get(side.typical?.number ?? 0));
  const contrast = own ? buildContrast(own, other, failed?.failed_turn?.number) : row.contrast;
  const turn = contrast?.turn;
  const verb = report.sides ? `${failed === head.typical ? 'B' : 'A'} failed ` : 'Failed ';
  const link = caseLink({ case: row.id }, base ? 'Compare transcripts' : 'Read transcript', 'button');
  link.ariaDescription = row.id;
  return h(
    'article',
    'card finding',
    h('header', '', h('h3', '', row.id, ' ', badge(label)), link),
    renderCause(row),
    row.attribution?.check && h('p', '', `${describeCounts(row)}.`),
    failed && h('p', '', verb, h('code', '', clip(failed.criterion ?? '', 300)), ` — ${clip(failed.reason, 500)}`),
    contrast && h('p', '', 'Prompt: ', h('q', '', contrast.prompt)),
    turn && h('p', '', `In turn ${turn.number} of ${turn.of}, the user said: `, h('q', '', turn.prompt)),
    h('div', 'sides', base && renderSide(row, base, contrast), renderSide(row, head, contrast)),
    renderCaseFacts(row),
  );
}

function describeBriefly({ row }: Finding): string {
  const failed = findTypicalFailure(row.change === 'fixed' ? { attempts: row.base_attempts ?? [] } : row);
  return clip(failed ? describeFailure(failed) : (describeErrors(row) ?? ''), 160);
}

const columns: Column<Finding>[] = [
  { title: 'More cases', cell: ({ row }) => caseLink({ case: row.id }, row.id) },
  { title: 'Result', kind: 'result', cell: ({ row, label }) => [badge(label), renderSince(row)] },
  { title: report.sides ? 'B passed' : 'Passed', kind: 'figure', cell: ({ row }) => outOf(row) },
  { title: 'What failed', cell: describeBriefly },
];

function chooseTitle(): string {
  if (report.sides) return 'Where they differ';
  return findings.every(({ row }) => row.change === 'flip') ? 'What got worse' : 'What failed';
}

/** Shows the cases behind the verdict, each with its cause and with an answer from each side. */
export function findingsSection(): Section {
  const cases = report.sides
    ? listDifferingCases(report).map((row) => ({ row, label: labelCase(row, report) }))
    : findings.map(({ row, label, blocks }) => ({
        row,
        label: { text: label, tone: blocks ? 'bad' : 'warn' } as const,
      }));
  const rest = cases.length - maxCards - maxLines;
  const onclick = () => showCases({ result: report.sides ? 'differ' : 'fail' });
  const more = rest > 0 && h('button', { className: 'more', onclick }, `Find ${count(rest, 'more case')} in the list`);
  const lines = table('More cases', columns, cases.slice(maxCards, maxCards + maxLines));
  return { title: chooseTitle(), content: [cases.slice(0, maxCards).map(renderCard), lines, more] };
}

const renderTable = (weakenings: Weakening[]) =>
  textTable('Weakenings', weakeningColumns, weakenings.map(weakeningRow));

export function weakeningsSection(): Section {
  const { approvals, unapproved } = report;
  const approved = approvals.map((approval) => [
    h('h3', '', describeApproval(approval)),
    h('p', '', approval.note),
    renderTable(approval.accepted),
  ]);
  return {
    title: 'Approvals',
    content: [unapproved.length > 0 && h('h3', 'bad', 'Needs approval'), renderTable(unapproved), approved],
  };
}

export const quarantineSection = (): Section => ({
  title: 'Quarantine',
  content: textTable('Quarantine', quarantineColumns, report.quarantined?.map(quarantineRow) ?? []),
});
