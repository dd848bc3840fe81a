import type { RulePlace } from '../../core/mutation.ts';
import type { Report } from '../../core/report.ts';
import { buildHeadline, scriptedNotice } from '../../report/headline.ts';
import {
  describeGuarded,
  groupByFile,
  mutantLabels,
  nameRule,
  survivedNotice,
  verdictTones,
} from '../../report/results.ts';
import { describeEffort } from '../../report/run-facts.ts';
import { paint, renderTable } from '../../report/terminal/table.ts';
import type { Terminal } from '../../report/terminal/terminal.ts';
import { listed, resultCell, styles, wrap } from '../../report/terminal/terminal.ts';
import { oneLine, withoutCommands } from '../../text/plain-text.ts';
import { shorten } from '../../text/wording.ts';

const ruleCell = (rule: RulePlace, { width }: Terminal) =>
  shorten(nameRule(rule), Math.max(30, Math.min(80, width - 45)));

/** Shows the rules that `mutate --dry-run` found. */
export function renderRules(rules: RulePlace[], notes: string[], terminal: Terminal): string {
  const { color } = terminal;
  const files = groupByFile(rules).map(([file, own]) => {
    const rows = own.map((rule) => [String(rule.line), ruleCell(rule, terminal)]);
    return `${paint(color, 'bold', oneLine(file))}\n${renderTable(['Line', 'Rule'], rows, { color, right: ['Line'] })}`;
  });
  return [...files, ...notes.map((note) => wrap('', note, terminal))].join('\n\n');
}

/** Shows the report of `mutate`. */
export function renderMutation(report: Report, terminal: Terminal): string {
  const { mutants = [], guard_nothing = [] } = report;
  const { color } = terminal;
  const files = groupByFile(mutants).map(([file, own]) => {
    const rows = own.map((mutant) => [
      String(mutant.line),
      resultCell(mutantLabels[mutant.status]),
      ruleCell(mutant, terminal),
      mutant.caught_by.join(', '),
    ]);
    const table = renderTable(['Line', 'Result', 'Rule', 'Caught by'], rows, { color, right: ['Line'] });
    return `${paint(color, 'bold', oneLine(file))}: ${describeGuarded(own)}\n${table}`;
  });
  const { verdict, why } = buildHeadline(report);
  const blocks = [
    ...files,
    mutants.some(({ status }) => status === 'survived') &&
      wrap('', `${survivedNotice} \`passbar suggest\` drafts cases for those rules.`, terminal),
    guard_nothing.length > 0 &&
      wrap('', `Cases that guard none of these rules: ${guard_nothing.join(', ')}.`, terminal),
    listed(report.warnings, ({ message }) => wrap('warning: ', message, terminal)).join('\n'),
    mutants.length > 0 && `Ran ${describeEffort(report)}.`,
    [
      paint(
        color,
        'bold',
        paint(color, styles[verdictTones[report.verdict]], wrap('', `${verdict}: ${why}`, terminal)),
      ),
      ...listed(report.reasons, ({ message }) => wrap('  - ', message, terminal)),
      ...(report.scripted ? [paint(color, 'cyan', scriptedNotice)] : []),
    ].join('\n'),
  ];
  return withoutCommands(blocks.filter(Boolean).join('\n\n'));
}
