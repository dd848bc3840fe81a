import type { Reason, ReasonCode } from '../../../core/reason.ts';
import { none } from '../../../text/figures.ts';
import type { ResultLabel } from '../../results.ts';
import { listRunFacts, listSpendChanges, summarizeToolUse, toolColumns } from '../../run-facts.ts';
import { report } from '../data.ts';
import type { Section } from '../dom.ts';
import { badge, bullets, h, textTable } from '../dom.ts';

export function toolsSection(): Section {
  const { table, hints } = summarizeToolUse(report.rows);
  return { title: 'Tools', content: [textTable('Tools', toolColumns, table, 'figure'), bullets(hints)] };
}

export function runSection(): Section {
  const facts: [string, string | null | undefined][] = [
    ...listRunFacts(report),
    ['Base commit', report.base],
    ['Run for', report.triggers.join(', ')],
    ['Ignored', report.ignored?.join(', ')],
    ['Journal', report.journal],
  ];
  const terms = facts.flatMap(([label, value]) => (value ? [h('dt', '', label), h('dd', '', value)] : []));
  return { title: 'This run', content: terms.length > 0 && h('dl', 'card', terms) };
}

function labelChange(limit: string, change: string): ResultLabel {
  const has = (reasons: Reason[], wanted: ReasonCode) =>
    reasons.some(({ code, subject }) => code === wanted && subject === limit);
  const text = { 0: 'no change', [none]: 'up from nothing' }[change] ?? change;
  if (has(report.reasons, 'limit_exceeded')) return { text: `${text}, over the limit`, tone: 'bad' };
  return { text, tone: has(report.warnings, 'cost_rise') ? 'warn' : 'quiet' };
}

export function spendSection(): Section {
  const { spend, sides } = report;
  const where = sides ? 'for A' : spend?.against === 'base' ? 'on the base commit' : 'in the baseline';
  const tiles = listSpendChanges(spend).map(({ limit, label, before, now, change }) =>
    h(
      'div',
      'card tile',
      h('h3', '', label),
      h('p', '', h('strong', '', now), ' ', before !== now && badge(labelChange(limit, change))),
      h('p', 'facts', `${before} ${where}`),
    ),
  );
  const explanation = `What one attempt of ${sides ? 'B' : 'the agent'} takes on average, without the judge.`;
  return {
    title: 'Cost and time',
    content: tiles.length > 0 && [h('p', 'quiet', explanation), h('div', 'tiles', tiles)],
  };
}
