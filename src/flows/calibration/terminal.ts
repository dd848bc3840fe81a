import type { JudgeMaterial } from '../../core/calibration.ts';
import type { Spend } from '../../core/spend.ts';
import type { Agreement, JudgeAssessment } from '../../grading/calibration/agreement.ts';
import { scriptedNotice } from '../../report/headline.ts';
import { paint, renderTable } from '../../report/terminal/table.ts';
import { dollars, none, percent, whole } from '../../text/figures.ts';
import { clip, oneLine, plainText } from '../../text/plain-text.ts';
import { countRest } from '../../text/wording.ts';

interface Look {
  color: boolean;
}

const mostListed = 50;

const kappaOf = ({ kappa }: Pick<Agreement, 'kappa'>) => kappa?.toFixed(2) ?? none;

function fourCells(result: Agreement, [first, second]: [string, string], look: Look): string {
  const right = [`${second}: pass`, `${second}: fail`];
  const rows = [
    [`${first}: pass`, whole(result.both_pass), whole(result.false_fail)],
    [`${first}: fail`, whole(result.false_pass), whole(result.both_fail)],
  ];
  return renderTable(['', ...right], rows, { ...look, right });
}

function disagreementList({ disagreements }: Agreement, title: (secondPassed: boolean) => string): string {
  const lines = disagreements
    .slice(0, mostListed)
    .flatMap(({ id, category, judge, note }) => [
      `${title(judge === 'pass')}  ${oneLine(id)} (${oneLine(category)})`,
      ...(note?.split('\n') ?? []).map((line) => `  ${clip(oneLine(line), 400)}`),
    ]);
  return [...lines, ...countRest(disagreements, mostListed)].join('\n');
}

const summary = (result: Agreement) =>
  `Agreement ${percent(result.agreement)} (${whole(result.both_pass + result.both_fail)} of ${whole(result.items)}), ` +
  `Cohen's kappa ${result.kappa === null ? 'undefined (every verdict is the same)' : kappaOf(result)}.`;

export function renderAssessment(result: JudgeAssessment, look: Look): string {
  const right = ['Items', 'Agreement', 'False passes', 'False fails', 'Kappa'];
  const categories = Object.entries(result.by_category);
  const rows = [...(categories.length > 1 ? categories : []), ['overall', result] as const].map(([name, each]) => [
    name,
    whole(each.items),
    percent(each.agreement),
    whole(each.false_pass),
    whole(each.false_fail),
    kappaOf(each),
  ]);
  const trust = result.trusted
    ? paint(look.color, 'green', 'The judge is trusted.')
    : paint(look.color, 'red', `The judge is not trusted: ${oneLine(result.doubts.join(', and '))}.`);
  const blocks = [
    fourCells(result, ['human', 'judge'], look),
    renderTable(['Category', ...right], rows, { ...look, right }),
    disagreementList(result, (passed) =>
      paint(look.color, passed ? 'red' : 'yellow', passed ? 'false pass' : 'false fail'),
    ),
    result.warnings.map((warning) => `warning: ${oneLine(warning)}`).join('\n'),
    `${summary(result)}\n${trust}`,
  ];
  return blocks.filter(Boolean).join('\n\n');
}

export type CalibrationOutcome = { failures: string[] } | { assessment: JudgeAssessment; file: string; cost: Spend };

export function renderCalibrationOutcome(outcome: CalibrationOutcome, scripted: boolean, look: Look): string {
  if ('failures' in outcome) {
    const failures = outcome.failures.slice(0, mostListed).map((fault) => `  - ${oneLine(fault)}`);
    return ['Inconclusive: not every item got a verdict, so nothing was written.', ...failures].join('\n');
  }
  const { assessment, file, cost } = outcome;
  const spent = `Judging took ${whole(cost.tokens)} tokens (cost: ${dollars(cost.usd)}).`;
  const written = `Wrote ${file}; commit it with the labels. ${spent}`;
  return [renderAssessment(assessment, look), written, ...(scripted ? [scriptedNotice] : [])].join('\n');
}

/** Two people's labels: the first stands where the human does, the second where the judge does. */
export function renderLabelComparison(result: Agreement & { names: [string, string] }, look: Look): string {
  const [first, second] = result.names.map(oneLine);
  const title = (passed: boolean) => (passed ? `${first}: fail, ${second}: pass` : `${first}: pass, ${second}: fail`);
  return [fourCells(result, result.names, look), disagreementList(result, title), summary(result)]
    .filter(Boolean)
    .join('\n\n');
}

/** One item to label. Its text stands behind a margin, so that it cannot pass for the rubric or the prompt. */
export function renderItem(heading: string, material: JudgeMaterial, guide: string, { color }: Look): string {
  const margin = paint(color, 'dim', '│');
  const sections = Object.entries(material).map(
    ([name, text]) =>
      `${paint(color, 'cyan', oneLine(name).replace('_', ' '))}\n${plainText(text.trimEnd()).replace(/^/gm, `${margin} `)}`,
  );
  const rubric = `${paint(color, 'cyan', 'rubric')}\n${plainText(guide)}`;
  return [paint(color, 'bold', oneLine(heading)), ...sections, rubric].join('\n\n');
}
