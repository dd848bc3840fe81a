// The cases behind a verdict, for the comment and the nightly issue.
import type { Attempt } from '../../core/attempt.ts';
import type { ContrastStep, QuarantinedCase, Report } from '../../core/report.ts';
import { count, outOf } from '../../text/figures.ts';
import { clip, clipMiddle } from '../../text/plain-text.ts';
import { describeShared, describeStep } from '../contrast.ts';
import type { CaseFinding } from '../evidence.ts';
import { describeCause, describeCounts, excerptAnswer, groupFindings } from '../evidence.ts';
import { describeErrors } from '../run-facts.ts';
import { quarantineColumns, quarantineRow, quarantineTitle } from '../weakenings.ts';
import * as md from './markdown.ts';

export const marks = { good: '✅', bad: '❌', warn: '⚠️', quiet: '➖' };

interface Layout {
  /** The most items in any list. */
  most: number;
  pageUrl?: string | undefined;
  /** The title of the side that failed. */
  subject: string;
}

/** Groups past this many are folded. */
const unfolded = 3;
const mostNamed = 10;

export const name = (text: string): md.Inline => md.code(clip(text, 120));

/** With a page, it leads to the case's transcripts. */
export const linkToCase = (id: string, pageUrl: string | undefined, text = name(id)): md.Inline =>
  pageUrl ? md.link(`${pageUrl}#${new URLSearchParams({ case: id })}`, text) : text;

export function linkToCases(ids: string[], pageUrl: string | undefined): md.Inline[] {
  const links = ids.slice(0, mostNamed).flatMap((id) => [', ', linkToCase(id, pageUrl)]);
  return [...links.slice(1), ids.length > mostNamed ? ` and ${count(ids.length - mostNamed, 'other')}` : ''];
}

/** Renders the first `most` items, and says how many that leaves out. */
export function upTo<T>(
  most: number,
  items: T[],
  noun: string,
  render: (shown: T[]) => md.Block | md.Block[],
): md.Block[] {
  const shown = items.slice(0, most);
  const rest = items.length - shown.length;
  const leftOut = md.paragraph(`… ${count(rest, `more ${noun}`)} left out to fit; the report has them all.`);
  return [shown.length > 0 ? render(shown) : [], rest > 0 ? leftOut : []].flat();
}

export const folded = (title: string, blocks: md.Block[]): md.Block[] =>
  blocks.length > 0 ? md.details(title, blocks) : [];

export const failureText = ({ criterion, reason }: Attempt, length: number): md.Inline[] => [
  ...(criterion ? [md.code(clip(criterion, length)), reason && ' — '] : []),
  clip(reason, length),
];

const stepText = (step: ContrastStep): md.Inline =>
  step.tool === undefined ? describeStep(step) : md.code(describeStep(step));

const stepsCell = (steps: ContrastStep[]): md.Inline[] =>
  steps.length > 0 ? steps.flatMap((step) => [md.lineBreak, stepText(step)]).slice(1) : ['(no answer)'];

function contrastBlocks({ row, failed }: CaseFinding, { subject }: Layout): md.Block[] {
  const { contrast, attribution } = row;
  if (!contrast) return failed ? [md.codeBlock(excerptAnswer(failed, 600))] : [];
  const { prompt, turn, before, now } = contrast;
  const later = turn ? [md.lineBreak, md.strong(`Turn ${turn.number} of ${turn.of}:`), ` ${turn.prompt}`] : [];
  const base = attribution?.base ? `Base: ${outOf(attribution.base)} passed` : 'Base';
  const head = `${subject}: ${outOf(attribution?.check?.head ?? row)} passed`;
  const earlier = row.baseline && !attribution?.check ? ` (before: ${outOf(row.baseline)})` : '';
  const shared = describeShared(contrast);
  const sides = before ? [before, now] : [now];
  return [
    md.quote(md.paragraph(md.strong('Prompt:'), ` ${prompt}`, ...later)),
    md.table(before ? [base, head] : [`${head}${earlier}`], [
      sides.map((steps) => [...(shared ? [shared, md.lineBreak] : []), ...stepsCell(steps)]),
    ]),
  ];
}

function evidenceBlocks(finding: CaseFinding, layout: Layout): md.Block[] {
  const { row, failed } = finding;
  const { attribution, contrast } = row;
  const cause = describeCause(row);
  const errors = failed ? undefined : describeErrors(row);
  return [
    ...contrastBlocks(finding, layout),
    md.list([
      ...(failed ? [['failed ', ...failureText(failed, 500)]] : []),
      ...(errors ? [clipMiddle(errors, 400)] : []),
      ...(contrast ? [] : [describeCounts(row)]),
      ...(cause ? [attribution?.file ? md.strong(clip(cause, 600)) : clip(cause, 600)] : []),
      ...(attribution?.issue ? [md.link(attribution.issue, 'the nightly run has reported this')] : []),
    ]),
  ];
}

function titleOf({ row, label, blocks }: CaseFinding, { pageUrl }: Layout): md.Block {
  return md.heading(4, `${blocks ? marks.bad : marks.warn} `, linkToCase(row.id, pageUrl), ` ${label}`);
}

function groupBlocks([first, ...others]: CaseFinding[], layout: Layout): md.Block[] {
  const findingBlocks = (finding: CaseFinding) => [titleOf(finding, layout), ...evidenceBlocks(finding, layout)];
  if (!first) return [];
  const names = linkToCases(
    others.map(({ row }) => row.id),
    layout.pageUrl,
  );
  return [
    ...findingBlocks(first),
    ...(others.length > 0 ? [md.paragraph(md.strong('In the same way:'), ' ', ...names)] : []),
    ...folded(`What happened in ${others.length > 1 ? 'these cases' : 'this case'}`, others.flatMap(findingBlocks)),
  ];
}

export function findingSections(findings: CaseFinding[], layout: Layout): md.Block[] {
  // If not all cases fit, the first of every group does.
  const all = groupFindings(findings);
  const ordered = [...all.flatMap((group) => group.slice(0, 1)), ...all.flatMap((group) => group.slice(1))];
  return upTo(layout.most, ordered, 'failing case', (shown) => {
    const groups = groupFindings(shown);
    const render = (some: CaseFinding[][]) => some.flatMap((group) => groupBlocks(group, layout));
    const later = groups.slice(unfolded);
    return [...render(groups.slice(0, unfolded)), ...folded(count(later.flat().length, 'more case'), render(later))];
  });
}

export function quarantineSection({ quarantined = [], rows }: Report, most: number, pageUrl?: string): md.Block[] {
  const cells = (each: QuarantinedCase) => [
    linkToCase(each.id, rows.some(({ id }) => id === each.id) ? pageUrl : undefined),
    ...quarantineRow(each).slice(1),
  ];
  const table = upTo(most, quarantined, 'case', (shown) => md.table(quarantineColumns, shown.map(cells)));
  return table.length > 0 ? [md.heading(3, quarantineTitle), ...table] : [];
}
