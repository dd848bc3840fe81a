import type { Weakening } from '../../core/baseline.ts';
import type { Reason } from '../../core/reason.ts';
import type { Group, Report, Row } from '../../core/report.ts';
import { count, none, outOf, percent, percentRange } from '../../text/figures.ts';
import { clip, clipMiddle } from '../../text/plain-text.ts';
import { describeNextStep, formatAcceptLine, nameAcceptCommand } from '../advice.ts';
import { agentsTitle, alignAgents, type SharedCase } from '../agents.ts';
import { compareWithBase, describeApproval } from '../approvals.ts';
import { type CaseFinding, collectFindings, describeReason, findTypicalFailure } from '../evidence.ts';
import { buildHeadline, describePassing, isNotEvaluated, scriptedNotice } from '../headline.ts';
import { describeUnchanged, listDiffLines, namePlace, replayNotesTitle, replayTitle } from '../replay.ts';
import { labelCase, labelGroup, type ResultLabel, verdictTones } from '../results.ts';
import {
  describeEffort,
  describeErrors,
  describeIgnored,
  listCaveats,
  listRunFacts,
  listSpendChanges,
  summarizeToolUse,
  toolColumns,
} from '../run-facts.ts';
import { weakeningColumns, weakeningRow } from '../weakenings.ts';
import {
  failureText,
  findingSections,
  folded,
  linkToCase,
  linkToCases,
  marks,
  name,
  quarantineSection,
  upTo,
} from './findings.ts';
import * as md from './markdown.ts';

/** The addresses are trusted. */
export interface CommentOptions {
  limit: number;
  runUrl?: string | undefined;
  /** Where the report's page was uploaded. */
  pageUrl?: string | undefined;
  /** The suite's folder, if the repository has several suites. */
  suite?: string | undefined;
  /** A comment on this pull request can accept what blocks it. */
  canAccept?: boolean | undefined;
}

const marked = ({ text, tone }: ResultLabel) => `${marks[tone]} ${text}`;
const subjectOf = ({ mode }: Report) => (mode === 'check' ? 'This change' : 'This run');

const messages = (reasons: Reason[]) => md.list(reasons.map((reason) => clip(describeReason(reason), 1000)));
const weakeningTable = (weakenings: Weakening[]) => md.table(weakeningColumns, weakenings.map(weakeningRow));
const section = (title: string, blocks: md.Block[]) => (blocks.length > 0 ? [md.heading(3, title), ...blocks] : []);

const titles: Record<string, string> = { 'Needs approval': 'need approval', 'Not evaluated': 'not measured' };

function opening(report: Report, { suite }: CommentOptions): md.Block[] {
  const { verdict, why } = buildHeadline(report);
  const title = `${titles[verdict] ?? verdict.toLowerCase()}: ${why}`;
  return [
    md.heading(2, `${marks[verdictTones[report.verdict]]} Evals `, ...(suite ? ['in ', name(suite), ' '] : []), title),
    ...listCaveats(report).map((caveat) => md.paragraph(caveat)),
    ...(report.scripted ? [md.quote(md.paragraph(scriptedNotice))] : []),
    ...(isNotEvaluated(report) ? [md.paragraph('This change was not evaluated, so the check cannot pass.')] : []),
  ];
}

function categoryTable(report: Report, most: number): md.Block[] {
  const { categories, overall, spend } = report;
  const right = ['Required', 'Before', subjectOf(report), 'Change'];
  const row = (group: Group) => [
    group === overall ? md.strong('Overall') : name(group.name),
    percent(group.bar),
    compareWithBase(group, report)[0],
    group.interval ? [md.strong(percent(group.rate)), ` (${percentRange(group.interval)})`] : percent(group.rate),
    compareWithBase(group, report)[1],
    marked(labelGroup(group, report)),
  ];
  const failedFirst = categories.toSorted((a, b) => Number(b.result === 'fail') - Number(a.result === 'fail'));
  const spendRows = listSpendChanges(spend).map(({ limit, label, before, now, change }) => {
    const isAbout = (code: Reason['code']) => (reason: Reason) => reason.code === code && reason.subject === limit;
    const exceeded = report.reasons.some(isAbout('limit_exceeded')) && marked({ text: 'over the limit', tone: 'bad' });
    const risen = report.warnings.some(isAbout('cost_rise')) && marked({ text: 'rose', tone: 'warn' });
    const earlier = spend?.against === 'base' ? `${before} (base commit)` : before;
    return [`${label} per attempt`, '', earlier, now, change, exceeded || risen || ''];
  });
  return upTo(most, failedFirst, 'category row', (shown) =>
    md.table(['Category', ...right, 'Result'], [...[...shown, overall].map(row), ...spendRows], right),
  );
}

function adviceBlocks(
  report: Report,
  findings: CaseFinding[],
  { canAccept, suite, limit }: CommentOptions,
): md.Block[] {
  const line = canAccept && report.accept && formatAcceptLine(report.accept.names, suite);
  const isOffered = line && Buffer.byteLength(line) < limit / 4;
  const step = describeNextStep(
    report,
    findings,
    isOffered ? 'this comment, with your reason in place of WHY' : undefined,
  );
  if (!step) return [];
  const other = md.paragraph(`Run ${nameAcceptCommand(report)}, and commit the result.`);
  return [
    md.paragraph(md.strong('What to do:'), ` ${step}`),
    ...(isOffered ? [md.codeBlock(line), ...folded('Or accept it on your machine', [other])] : []),
  ];
}

const unfoldedDifferences = 2;

function replaySection(report: Report, most: number, pageUrl: string | undefined): md.Block[] {
  const { differences = [] } = report.replay ?? {};
  const render = (some: typeof differences) =>
    some.flatMap((difference) => {
      const lines = listDiffLines(difference);
      return [
        md.paragraph(md.strong(namePlace(difference)), ', in ', ...linkToCases(difference.cases, pageUrl)),
        ...(lines.length > 0 ? [md.codeBlock(lines.join('\n'), 'diff')] : []),
      ];
    });
  const rest = differences.slice(unfoldedDifferences);
  // The title of a pass has this sentence.
  const unchanged = report.verdict !== 'pass' && describeUnchanged(report);
  return [
    ...section(replayTitle, render(differences.slice(0, unfoldedDifferences))),
    ...folded(count(rest.length, 'more difference'), upTo(most, rest, 'difference', render)),
    ...(unchanged ? [md.paragraph(`${unchanged}.`)] : []),
  ];
}

const unfoldedSharedCases = 10;

function agentsSection({ rows }: Report, most: number, pageUrl: string | undefined): md.Block[] {
  const { agents, cases } = alignAgents(rows);
  const result = (row: Row | undefined) =>
    row ? [`${marks[labelCase(row).tone]} `, linkToCase(row.id, pageUrl, outOf(row))] : none;
  const render = (shown: SharedCase[]) =>
    md.table(
      ['Case', ...agents.map((agent) => clip(agent, 60))],
      shown.map(({ id, rows }) => [name(id), ...rows.map(result)]),
    );
  const [first, rest] = [cases.slice(0, unfoldedSharedCases), cases.slice(unfoldedSharedCases)];
  return [
    ...section(agentsTitle, upTo(most, first, 'case', render)),
    ...folded(count(rest.length, 'more case'), upTo(most, rest, 'case', render)),
  ];
}

function approvalSection({ approvals }: Report, most: number): md.Block[] {
  const approved = upTo(most, approvals, 'approval', (shown) =>
    shown.flatMap((approval) => [
      md.paragraph(`${describeApproval(approval)}:`),
      md.quote(md.paragraph(clip(approval.note, 1000))),
      ...upTo(most, approval.accepted, 'change', weakeningTable),
    ]),
  );
  return section('Approved', approved);
}

function caseTable(report: Report, rows: Row[], pageUrl: string | undefined): md.Block {
  const right = ['Before', subjectOf(report)];
  const cells = (row: Row) => {
    const failed = findTypicalFailure(row);
    return [
      linkToCase(row.id, pageUrl),
      row.baseline ? outOf(row.baseline) : none,
      outOf(row),
      failed ? failureText(failed, 200) : none,
    ];
  };
  return md.table(['Case', ...right, 'Failed'], rows.map(cells), right);
}

function foldedSections(
  report: Report,
  findings: CaseFinding[],
  most: number,
  pageUrl: string | undefined,
): md.Block[] {
  const told = new Set(findings.map(({ row }) => row));
  const others = report.rows.filter((row) => !told.has(row));
  const cases = (adjective: string, keep: (row: Row) => boolean) => {
    const rows = others.filter(keep);
    return folded(
      count(rows.length, `${adjective} case`),
      upTo(most, rows, 'case', (shown) => caseTable(report, shown, pageUrl)),
    );
  };
  const errored = report.rows.filter(({ errors }) => errors > 0);
  const errorList = (rows: Row[]) =>
    md.list(rows.map((row) => [linkToCase(row.id, pageUrl), `: ${clipMiddle(describeErrors(row) ?? '', 400)}`]));
  const tools = summarizeToolUse(report.rows);
  return [
    ...cases('fixed', ({ change }) => change === 'fixed'),
    ...cases('flaky', ({ status, change }) => status === 'flaky' && change !== 'fixed'),
    ...cases(findings.length > 0 ? 'other failing' : 'failing', ({ status }) => status === 'fail'),
    ...cases('new or edited', ({ change }) => change === 'new' || change === 'edited'),
    ...folded(`Errors in ${count(errored.length, 'case')}`, upTo(most, errored, 'case', errorList)),
    ...folded(`Tools${tools.hints.length > 0 ? `: ${count(tools.hints.length, 'hint')}` : ''}`, [
      ...upTo(most, tools.table, 'tool', (shown) => md.table(toolColumns, shown, toolColumns.slice(1))),
      ...upTo(most, tools.hints, 'hint', md.list),
    ]),
    ...folded(
      `Run for ${count(report.triggers.length, 'changed file')}`,
      upTo(most, report.triggers, 'file', (files) => md.list(files.map(name))),
    ),
    ...folded(
      replayNotesTitle,
      upTo(most, report.replay?.notes ?? [], 'note', (notes) => md.list(notes.map((note) => clip(note, 500)))),
    ),
    ...folded(describeEffort(report), [
      md.list(listRunFacts(report).map(([label, value]) => [md.strong(label), `: ${clip(value, 500)}`])),
    ]),
  ];
}

/** A file in this list that an agent does read shows that a glob is missing. */
function ignoredSection({ ignored = [] }: Report, most: number): md.Block[] {
  const list = upTo(Math.min(most, 100), ignored, 'file', (files) => md.list(files.map(name)));
  const advice = md.paragraph('If an agent reads one of them, add it to its ', md.code('harness'), '.');
  return folded(describeIgnored(ignored), list.length > 0 ? [...list, advice] : []);
}

function footer(report: Report, { runUrl, pageUrl }: CommentOptions): md.Block {
  const { base, overall } = report;
  return md.paragraph(
    { type: 'html', value: '<sub>' },
    'passbar',
    overall.interval ? ` · ${describePassing(report)} · 95% intervals in brackets` : '',
    base ? ` · base ${base.slice(0, 7)}` : '',
    ...(pageUrl ? [' · ', md.link(pageUrl, 'full report')] : []),
    ...(runUrl ? [' · ', md.link(runUrl, pageUrl ? 'run' : 'run and full report')] : []),
    { type: 'html', value: '</sub>' },
  );
}

/** The whole comment, with at most `most` items in any list. */
function body(report: Report, most: number, options: CommentOptions): md.Block[] {
  const { findings, reasons, warnings } = collectFindings(report);
  const { rows, unapproved } = report;
  const { pageUrl } = options;
  const measured = rows.some(({ attempts }) => attempts.length > 0);
  // Beside a flip, a broken bar is its consequence. The tables say the same as both kinds of reason.
  const isTold = ({ code }: Reason) =>
    (code === 'broken_bar' && findings.some(({ blocks }) => blocks)) || (code === 'weakening' && unapproved.length > 0);
  return [
    ...findingSections(findings, { most, pageUrl, subject: subjectOf(report) }),
    ...upTo(
      Math.min(most, 10),
      reasons.filter((reason) => !isTold(reason)),
      'reason',
      messages,
    ),
    ...section('Needs approval', upTo(most, unapproved, 'change', weakeningTable)),
    ...adviceBlocks(report, findings, options),
    ...replaySection(report, most, pageUrl),
    ...(measured
      ? [...section('Pass rates', categoryTable(report, most)), ...agentsSection(report, most, pageUrl)]
      : []),
    ...approvalSection(report, most),
    ...quarantineSection(report, most, pageUrl),
    ...section('Warnings', upTo(most, warnings, 'warning', messages)),
    ...(measured ? foldedSections(report, findings, most, pageUrl) : []),
    ...ignoredSection(report, most),
  ];
}

/** The pull request comment and job summary. Lists shorten until it fits `limit` bytes; the verdict always stays. */
export function renderComment(report: Report, options: CommentOptions): string {
  const { limit } = options;
  const around = (blocks: md.Block[]) =>
    md.renderMarkdown([...opening(report, options), ...blocks, footer(report, options)]);
  for (let most = Math.ceil(limit / 200); most > 0; ) {
    const comment = around(body(report, most, options));
    const size = Buffer.byteLength(comment);
    if (size <= limit) return comment;
    most = Math.floor(most * Math.min(0.8, limit / size));
  }
  return around([md.paragraph('The details were left out to fit; the report has them all.')]);
}
