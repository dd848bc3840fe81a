import type { Row } from '../../core/report.ts';
import { count, outOf } from '../../text/figures.ts';
import { caseLink } from './address.ts';
import { findRow, isNotPassing, report, timeline } from './data.ts';
import { bullets, type Child, factLine, h, prose } from './dom.ts';

const causes = {
  pr: 'Broken by this change.',
  drift: 'The base fails too, so it is not this change.',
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

/** A case that passes in this report has no date, whatever the nightly runs say. */
const findOnset = (row: Row) => (isNotPassing(row) ? onsets.get(row.id) : undefined);

export const renderSince = (row: Row): Child =>
  findOnset(row) && [' ', h('small', '', `since ${findOnset(row)?.date}`)];

const maxListedCases = 20;

export function linkToCases(ids: string[]): Child {
  const links = ids.slice(0, maxListedCases).map((id) => (findRow(id) ? caseLink({ case: id }, id) : id));
  const rest = ids.length > maxListedCases ? [count(ids.length - maxListedCases, 'more case')] : [];
  return [...links, ...rest].map((link, index) => [index > 0 && ', ', link]);
}

function renderOnset(row: Row): Child {
  const onset = findOnset(row);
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
