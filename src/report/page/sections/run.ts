import { describeSkipped, listRunFacts } from '../../run-facts.ts';
import { summarizeToolUse, toolColumns } from '../../tool-use.ts';
import { report } from '../data.ts';
import { bullets, h, type Section } from '../dom.ts';
import { textTable } from '../table.ts';

export function toolsSection(): Section {
  const { table, hints } = summarizeToolUse(report.rows);
  return { title: 'Tools', content: [textTable('Tools', toolColumns, table, 'figure'), bullets(hints)] };
}

export function runSection(): Section {
  const facts: [string, string | null | undefined][] = [
    ...listRunFacts(report),
    ['Base commit', report.base],
    ['Run for', report.triggers.join(', ')],
    ['Skipped', describeSkipped(report)],
    ['Ignored', report.ignored?.join(', ')],
    ['Journal', report.journal],
  ];
  const terms = facts.flatMap(([label, value]) => (value ? [h('dt', '', label), h('dd', '', value)] : []));
  return { title: 'This run', content: terms.length > 0 && h('dl', 'card', terms) };
}
