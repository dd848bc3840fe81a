import type { Mutant } from '../../../core/mutation.ts';
import { excerpt } from '../../../text/plain-text.ts';
import { describeGuarded, describeTrial, groupByFile, mutantLabels, nameRule, survivedNotice } from '../../results.ts';
import { caseLink } from '../address.ts';
import { findRow, report } from '../data.ts';
import { badge, type Child, h, type Section } from '../dom.ts';

const linkToCase = (id: string, against?: string): Child => (findRow(id) ? caseLink({ case: id, against }, id) : id);

function renderRule(mutant: Mutant): Child {
  const { file, line, status, caught_by, note } = mutant;
  const label = mutantLabels[status];
  // The journal of a check has only the gate's own attempts.
  const side = report.mode === 'mutate' ? `without:${file}:${line}` : undefined;
  const cases = caught_by.map((id) => [' ', linkToCase(id, side)]);
  return h(
    'li',
    label.tone,
    h('span', 'line', String(line)),
    h('div', 'text', excerpt(nameRule(mutant), 8, 1000)),
    h('div', 'result', badge(label), cases, h('small', '', note ?? describeTrial(mutant))),
  );
}

/** Shows each file's rules, as a coverage report shows its lines. */
export function rulesSection(): Section {
  const { mutants = [], guard_nothing = [], mode } = report;
  const files = groupByFile(mutants).map(([file, own]) =>
    h(
      'div',
      'card rules',
      h('header', '', h('h3', '', file), h('span', 'quiet', describeGuarded(own))),
      h('ol', { ariaLabel: `Rules of ${file}` }, own.map(renderRule)),
    ),
  );
  const idle = guard_nothing.map((id, index) => [index > 0 && ', ', linkToCase(id)]);
  return {
    title: mode === 'mutate' ? 'Rules' : 'New rules',
    content: files.length > 0 && [
      h('p', 'quiet', survivedNotice),
      files,
      idle.length > 0 && h('p', '', h('strong', '', 'Cases that guard none of these rules: '), idle),
    ],
  };
}
