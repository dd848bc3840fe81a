import type { Report } from '../../core/report.ts';
import { count } from '../../text/figures.ts';
import { describeApproval, weakeningColumns, weakeningRow } from '../approvals.ts';
import {
  type CaseFinding,
  collectFindings,
  describeNextStep,
  describeReason,
  excerptAnswer,
  listEvidence,
} from '../evidence.ts';
import { buildHeadline, scriptedNotice } from '../headline.ts';
import { verdictTones } from '../results.ts';
import { describeEffort, describeSkipped, listRunFacts } from '../run-facts.ts';
import { summarizeToolUse, toolColumns } from '../tool-use.ts';
import type { OpenCase } from './case-dialog.ts';
import { badge, bullets, type Child, h, prose, table } from './dom.ts';

const mostCards = 6;

export function verdictBanner(report: Report): Child {
  const { verdict, why } = buildHeadline(report);
  const { findings, reasons, warnings } = collectFindings(report);
  const step = describeNextStep(report, findings);
  const when = `${report.started.slice(0, 16).replace('T', ' ')} UTC`;
  const about = [report.mode, report.version !== report.id && report.version, when, describeEffort(report)].filter(
    Boolean,
  );
  return h(
    'header',
    '',
    h('p', 'about', h('strong', '', 'passbar'), about.join(' · ')),
    h(
      'div',
      `verdict ${verdictTones[report.verdict]}`,
      h('h1', '', h('span', '', `${verdict}: `), why),
      bullets(reasons.map(describeReason)),
      step && h('p', '', prose(step)),
      warnings.length > 0 &&
        h(
          'details',
          { open: warnings.length <= 3 },
          h('summary', '', count(warnings.length, 'warning')),
          bullets(warnings.map(({ message }) => message)),
        ),
    ),
    report.scripted && h('p', 'scripted', scriptedNotice),
  );
}

export function findingCards(report: Report, open: OpenCase): Child {
  const { findings } = collectFindings(report);
  const card = (finding: CaseFinding) => {
    const { row, label, blocks, failed } = finding;
    const action = row.attribution?.base ? 'Compare with base' : 'Read transcript';
    return h(
      'article',
      'card finding',
      h('h3', '', row.id, badge({ text: label, tone: blocks ? 'bad' : 'warn' })),
      h('button', { onclick: () => open(row) }, action),
      bullets(listEvidence(finding)),
      failed && h('pre', '', excerptAnswer(failed, 500)),
    );
  };
  const rest = findings.length - mostCards;
  return [
    findings.slice(0, mostCards).map(card),
    rest > 0 && h('p', 'quiet', `… and ${count(rest, 'more case')}, listed below.`),
  ];
}

export function approvalList({ approvals, unapproved }: Report): Child {
  return [
    unapproved.length > 0 && h('h3', 'bad', 'With no approval'),
    table(weakeningColumns, unapproved.map(weakeningRow)),
    approvals.map((approval) => [
      h('h3', '', describeApproval(approval)),
      h('p', '', approval.note),
      table(weakeningColumns, approval.accepted.map(weakeningRow)),
    ]),
  ];
}

export function toolTable({ rows }: Report): Child {
  const tools = summarizeToolUse(rows);
  return [table(toolColumns, tools.table, toolColumns.slice(1)), bullets(tools.hints)];
}

export function factList(report: Report): Child {
  const facts: [string, string | null | undefined][] = [
    ...listRunFacts(report),
    ['Base commit', report.base],
    ['Run for', report.triggers.join(', ')],
    ['Skipped', describeSkipped(report)],
    ['Ignored', report.ignored?.join(', ')],
    ['Journal', report.journal],
  ];
  const terms = facts.flatMap(([label, value]) => (value ? [h('dt', '', label), h('dd', '', value)] : []));
  return terms.length > 0 && h('dl', 'card', terms);
}
