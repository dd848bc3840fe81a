import type { Attempt } from '../../core/attempt.ts';
import type { Contrast, ContrastStep, Group, Report, Row } from '../../core/report.ts';
import { decimal, dollars, duration, none, outOf, percent, percentRange, whole } from '../../text/figures.ts';
import { clip, clipMiddle, oneLine, withoutCommands } from '../../text/plain-text.ts';
import { countRest, showList } from '../../text/wording.ts';
import { describeNextStep } from '../advice.ts';
import { compareWithBase, describeApproval } from '../approvals.ts';
import { describeShared, describeStep } from '../contrast.ts';
import {
  type CaseFinding,
  collectFindings,
  describeReason,
  excerptAnswer,
  findTypicalFailure,
  listEvidence,
} from '../evidence.ts';
import { buildHeadline, listNames, scriptedNotice } from '../headline.ts';
import { describeUnchanged, listDiffLines, namePlace, replayTitle } from '../replay.ts';
import { labelCase, labelGroup, type ResultLabel, verdictTones } from '../results.ts';
import {
  describeEffort,
  describeErrors,
  describeIgnored,
  listCaveats,
  listRunFacts,
  listSpendRows,
  summarizeToolUse,
  toolColumns,
} from '../run-facts.ts';
import { quarantineColumns, quarantineRow, quarantineTitle, weakeningColumns, weakeningRow } from '../weakenings.ts';
import { type Cell, displayWidth, paint, renderTable } from './table.ts';

export interface Terminal {
  color: boolean;
  /** Sentences wrap at this many columns. Tables never do. */
  width: number;
}

export const styles = { good: 'green', bad: 'red', warn: 'yellow', quiet: 'dim' } as const;
export const resultCell = ({ text, tone }: ResultLabel): Cell => ({ text, style: styles[tone] });

/** Lists of sentences stop here, so that the verdict's reasons stay in sight. */
const mostListed = 50;

export function listed<T>(items: T[], render: (item: T) => string): string[] {
  const more = countRest(items, mostListed, '; `passbar view` shows them all.');
  return [...items.slice(0, mostListed).map(render), ...more];
}

/** Untrusted text as a paragraph after `prefix`, with later lines indented to match. */
export function wrap(prefix: string, text: string, { width }: Terminal): string {
  const lines: string[] = [];
  for (const word of oneLine(text).match(/`[^`]*`\S*|\S+/g) ?? []) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && prefix.length + displayWidth(longer) <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return prefix + lines.join(`\n${' '.repeat(prefix.length)}`);
}

function caseRow(row: Row): Cell[] {
  const { attempts } = row;
  const start = [row.id, row.grader ?? none, resultCell(labelCase(row))];
  if (attempts.length === 0) return start;
  const mean = (of: (attempt: Attempt) => number) =>
    attempts.reduce((sum, each) => sum + of(each), 0) / attempts.length;
  return [
    ...start,
    outOf(row),
    row.score?.toFixed(2) ?? none,
    decimal(mean(({ tool_calls }) => tool_calls)),
    decimal(mean(({ tool_errors }) => tool_errors)),
    whole(mean(({ tokens }) => tokens)),
    dollars(attempts.some(({ usd }) => usd === null) ? null : mean(({ usd }) => usd ?? 0)),
    duration(mean(({ duration_ms }) => duration_ms)),
  ];
}

function caseTable({ rows }: Report, { color }: Terminal): string {
  const right = ['Passes', 'Score', 'Calls', 'Errs', 'Tokens', 'Cost', 'Time'];
  const table = renderTable(['Case', 'Grader', 'Result', ...right], rows.map(caseRow), { color, right });
  return `${table}\n${paint(color, 'dim', 'Tool calls, tool errors, tokens, cost and time are the agent’s, per attempt.')}`;
}

function categoryTable(report: Report, { color }: Terminal): string {
  const { categories, overall } = report;
  const compared = overall.baseline !== null;
  const right = ['Cases', 'Bar', 'Rate', '95% interval', ...(compared ? ['Baseline', 'Change'] : [])];
  const row = (group: Group): Cell[] => [
    group === overall ? { text: 'overall', style: 'bold' } : group.name,
    whole(group.cases),
    percent(group.bar),
    percent(group.rate),
    percentRange(group.interval),
    ...(compared ? compareWithBase(group, report) : []),
    resultCell(labelGroup(group, report)),
  ];
  return renderTable(['Category', ...right, 'Result'], [...categories, overall].map(row), { color, right });
}

function spendTable({ spend }: Report, { color }: Terminal): string {
  if (!spend) return '';
  const right = [spend.against === 'base' ? 'Base commit' : 'Baseline', 'Now', 'Change'];
  return renderTable(['Per attempt', ...right], listSpendRows(spend), { color, right });
}

function listContrastLines(contrast: Contrast): string[] {
  const { prompt, turn, before = [], now } = contrast;
  const side = (label: string, steps: ContrastStep[]) =>
    (steps.length > 0 ? steps.map(describeStep) : ['(no answer)']).map((text) => `${label} ${oneLine(text)}`);
  return [
    `User:   ${oneLine(prompt)}`,
    ...(turn ? [`Turn ${turn.number} of ${turn.of}`, `User:   ${oneLine(turn.prompt)}`] : []),
    ...[describeShared(contrast) ?? []].flat(),
    ...side('Base:  ', before),
    ...side('Change:', now),
  ];
}

function findingBlock(finding: CaseFinding, terminal: Terminal): string {
  const { row, label, blocks, failed } = finding;
  const { color } = terminal;
  const place = row.source ? `${row.source.file}:${row.source.line}` : '';
  const title = paint(color, blocks ? 'red' : 'yellow', `${blocks ? '✗' : '!'} ${oneLine(row.id)} ${label}`);
  const said = failed ? excerptAnswer(failed, 800).split('\n') : [];
  const answer = row.contrast?.before ? listContrastLines(row.contrast) : said;
  const width = terminal.width - 4;
  const fitted = (line: string) => (displayWidth(line) > width ? wrap('', line, { color, width }).split('\n') : line);
  return [
    `${title}  ${paint(color, 'dim', oneLine(place))}`,
    ...listEvidence(finding).map((line) => wrap('  ', clip(line, 1000), terminal)),
    ...answer.flatMap(fitted).map((line) => `  ${paint(color, 'dim', '│')} ${line}`),
  ].join('\n');
}

/** Lists the failures that are no reason for the verdict, because people read those in the terminal too. */
function listOtherFailures({ rows }: Report, findings: CaseFinding[]): CaseFinding[] {
  const shown = new Set(findings.map(({ row }) => row));
  return rows
    .filter((row) => row.passes < row.runs && row.status !== 'error' && !shown.has(row))
    .map((row) => ({
      row,
      label: row.pass ? 'is flaky' : 'has failed attempts',
      blocks: false,
      failed: findTypicalFailure(row),
    }));
}

function approvalBlocks({ approvals, unapproved }: Report, terminal: Terminal): string[] {
  const table = (weakenings: Report['unapproved']) =>
    weakenings.length > 0 ? `\n${renderTable(weakeningColumns, weakenings.map(weakeningRow), terminal)}` : '';
  return [
    ...approvals.map((each) => wrap('', `${describeApproval(each)}: ${each.note}`, terminal) + table(each.accepted)),
    unapproved.length > 0 ? `Needs approval:${table(unapproved)}` : '',
  ];
}

/** Cases with the same error share a line. The verdict's reasons quote the errors of those that were not measured. */
function errorLines({ rows, reasons }: Report, terminal: Terminal): string {
  const quoted = new Set(reasons.filter(({ code }) => code === 'case_error').map(({ subject }) => subject));
  const byError = new Map<string, string[]>();
  for (const row of rows) {
    const error = !quoted.has(row.id) && describeErrors(row);
    if (error)
      byError
        .set(error, byError.get(error) ?? [])
        .get(error)
        ?.push(row.id);
  }
  return listed([...byError], ([error, ids]) =>
    wrap('! ', clipMiddle(`${listNames(ids)}: ${error}`, 1000), terminal),
  ).join('\n');
}

const mostDifferences = 5;

function replayLines(report: Report, terminal: Terminal): string {
  const { differences = [], notes = [] } = report.replay ?? {};
  const paintLine = (line: string) => `    ${paint(terminal.color, line.startsWith('-') ? 'red' : 'green', line)}`;
  const unchanged = report.verdict !== 'pass' && describeUnchanged(report);
  return [
    ...(differences.length > 0 ? [`${replayTitle}:`] : []),
    ...differences
      .slice(0, mostDifferences)
      .flatMap((difference) => [
        wrap('  ', `${namePlace(difference)}, in ${listNames(difference.cases)}`, terminal),
        ...listDiffLines(difference).map(paintLine),
      ]),
    ...countRest(differences, mostDifferences, '; `passbar view` shows them all.'),
    ...(unchanged ? [`${unchanged}.`] : []),
    ...listed(notes, (note) => wrap('note: ', note, terminal)),
  ].join('\n');
}

function factLines(report: Report, terminal: Terminal): string {
  const facts = listRunFacts(report);
  if (report.triggers.length > 0) facts.push(['Run for', listNames(report.triggers)]);
  return [['Ran', describeEffort(report)] as const, ...facts]
    .map(([label, value]) => wrap(label.padEnd(13), value, terminal))
    .join('\n');
}

/** The verdict comes last, where a terminal leaves the eye. */
export function renderTerminal(report: Report, terminal: Terminal): string {
  const { color } = terminal;
  const { findings, reasons, warnings } = collectFindings(report);
  const tools = summarizeToolUse(report.rows);
  const { verdict, why } = buildHeadline(report);
  const step = describeNextStep(report, findings);
  const quarantined = report.quarantined?.map(quarantineRow) ?? [];
  const figures = () => [
    caseTable(report, terminal),
    categoryTable(report, terminal),
    spendTable(report, terminal),
    tools.table.length > 0 ? renderTable(toolColumns, tools.table, { color, right: toolColumns.slice(1) }) : '',
    listed(tools.hints, (hint) => wrap('hint: ', hint, terminal)).join('\n'),
    ...listed([...findings, ...listOtherFailures(report, findings)], (finding) => findingBlock(finding, terminal)),
    replayLines(report, terminal),
    errorLines(report, terminal),
    factLines(report, terminal),
  ];
  const closing = [
    paint(color, 'bold', paint(color, styles[verdictTones[report.verdict]], wrap('', `${verdict}: ${why}`, terminal))),
    ...listCaveats(report).map((caveat) => wrap('', caveat, terminal)),
    ...listed(reasons, (reason) => wrap('  - ', describeReason(reason), terminal)),
    ...(step ? [wrap('What to do: ', step, terminal)] : []),
    ...(report.scripted ? [paint(color, 'cyan', scriptedNotice)] : []),
  ];
  const blocks = [
    ...(report.rows.some(({ attempts }) => attempts.length > 0) ? figures() : []),
    ...approvalBlocks(report, terminal),
    quarantined.length > 0 ? `${quarantineTitle}:\n${renderTable(quarantineColumns, quarantined, terminal)}` : '',
    report.ignored ? wrap('', `${describeIgnored(report.ignored)}: ${showList(report.ignored)}.`, terminal) : '',
    listed(warnings, ({ message }) => wrap('warning: ', message, terminal)).join('\n'),
    closing.join('\n'),
  ];
  // Wrapping can move a `::` to the start of a line.
  return withoutCommands(blocks.filter(Boolean).join('\n\n'));
}
