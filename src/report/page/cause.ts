import type { Row } from '../../core/report.ts';
import { outOf } from '../../text/figures.ts';
import { report, timeline } from './data.ts';
import { bullets, type Child, factLine, h, prose } from './dom.ts';

const causes = {
  pr: 'Broken by this change.',
  drift: 'This is drift: the base commit fails too.',
  unknown: 'The cause is unknown.',
};

function renderAttribution({ cause, attribution }: Row): Child {
  const { check, file, note } = attribution ?? {};
  if (file) {
    const blame = h('strong', '', 'Broken by ', h('code', '', file.path), '.');
    return h(
      'p',
      '',
      blame,
      ` With that file reverted, ${outOf(file.reverted)} attempts passed${check ? ' the check' : ''}.`,
    );
  }
  return cause && !report.sides && h('p', '', h('strong', '', causes[cause]), note && prose(` ${note}`));
}

const onsets = new Map(timeline?.onsets.flatMap((onset) => onset.cases.map((id) => [id, onset] as const)));

export const renderSince = ({ id }: Row): Child =>
  onsets.has(id) && [' ', h('small', '', `since ${onsets.get(id)?.date}`)];

function renderOnset({ id }: Row): Child {
  const onset = onsets.get(id);
  if (!onset) return undefined;
  const since = `Failing ${report.mode === 'drift' ? '' : 'in the nightly run '}since ${onset.date}.`;
  return [
    h('p', '', h('strong', '', since), onset.changes.length > 0 && ' What changed then:'),
    bullets(onset.changes),
  ];
}

/** Says why a case fails and since when, as far as that is known. */
export const renderCause = (row: Row): Child => [renderAttribution(row), renderOnset(row)];

export const renderCaseFacts = ({ category, agent, baseline, source }: Row): HTMLElement =>
  factLine(
    category,
    agent && `agent ${agent}`,
    baseline && !report.sides ? `${outOf(baseline)} passed in the baseline` : undefined,
    source && `${source.file}:${source.line}`,
    report.scripted && 'scripted',
  );
