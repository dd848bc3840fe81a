import { type DriftFinding, type Incident, type OpenFinding, unpackCounts } from '../../core/history.ts';
import { includesFinding, isAboutOneCase } from '../../gate/drift/findings.ts';
import { nightsAfterRelapse } from '../../gate/drift/incident.ts';
import { count, none, outOf } from '../../text/figures.ts';
import { clip, clipMiddle } from '../../text/plain-text.ts';
import { countRest } from '../../text/wording.ts';
import { adviseOnNight } from '../advice.ts';
import { findTypicalFailure } from '../evidence.ts';
import { scriptedNotice } from '../headline.ts';
import { findingSections, linkToCase, name, quarantineSection, upTo } from '../markdown/findings.ts';
import * as md from '../markdown/markdown.ts';
import { describeErrors } from '../run-facts.ts';
import { describeChangesAt } from './changes.ts';
import { changesTitle, closings, formatDate, nightColumns, nightRows, type StoredNight } from './night.ts';

/** Where a nightly run is reported. The addresses are trusted. */
interface Setting {
  repoUrl: string;
  /** The trend chart, once it is on the data branch. */
  trendUrl?: string;
  /** Where the report's page was uploaded. */
  pageUrl?: string | undefined;
  /** The suite's folder, if the repository has several suites. */
  suite?: string | undefined;
  /** What this run could not do, and why. */
  missing?: string;
}

const maxListed = 20;
const shownNights = 14;

const titles = new Map([
  ['broken_bar', 'a pass rate is too low'],
  ['agent_errors', 'the agent has more errors'],
  ['overall_drop', 'the pass rate dropped'],
  ['holdouts_fell', 'hold-outs fail'],
  ['overfitting', 'the gap to the hold-outs widened'],
  ['cost_rise', 'the cost rose'],
  ['judge_drift', 'the judge drifted'],
  ['weakening', 'a setting needs approval'],
]);

/** Says what is wrong in a few words, with no text from a user or a model. */
export function summarizeFindings(findings: DriftFinding[]): string {
  const fallen = findings.filter(isAboutOneCase).length;
  const phrases = findings.map((finding) => {
    if (finding.unmeasured) return 'not measured';
    return isAboutOneCase(finding) ? `${count(fallen, 'case')} fell` : (titles.get(finding.code) ?? 'the gate failed');
  });
  return [...new Set(phrases)].join(', ');
}

function capped(items: md.Inline[][]): md.Block {
  return md.list([...items.slice(0, maxListed), ...countRest(items, maxListed)]);
}

const section = (title: string, items: md.Inline[][]): md.Block[] =>
  items.length > 0 ? [md.heading(3, title), capped(items)] : [];

const showOpen = ({ message }: DriftFinding): md.Inline[] => [clip(message, 600)];

/** A finding's message is in the present tense, and would read as still true. */
const showEnded = ({ message }: DriftFinding): md.Inline[] => [md.struck(clip(message, 200))];

/** The cases' own findings come last, so that a long list of them hides no other. */
const inOrder = <T extends DriftFinding>(findings: T[]) =>
  findings.toSorted((a, b) => Number(isAboutOneCase(a)) - Number(isAboutOneCase(b)));

const mostShownCases = 10;

function describeState({ night }: StoredNight, finding: OpenFinding): string | false {
  if (includesFinding(night.findings, finding)) return false;
  return finding.back > 0
    ? `It was back at baseline in ${finding.back} of the ${nightsAfterRelapse} runs in a row that are needed after a relapse.`
    : 'That is from an earlier run. It is not yet measured back at baseline.';
}

/** The cases that fell get a table of before and after, and the other findings a list. */
function problemBlocks(recorded: StoredNight, incident: Incident, { pageUrl }: Setting): md.Block[] {
  const { night, report } = recorded;
  const rows = new Map(report?.rows.map((row) => [row.id, row]));
  const withErrors = report?.rows.find(({ status }) => status === 'error');
  const findRow = (finding: OpenFinding) =>
    isAboutOneCase(finding) && includesFinding(night.findings, finding) ? rows.get(finding.subject) : undefined;
  const lines = inOrder(incident.findings.filter((finding) => !findRow(finding))).map((finding) => {
    const error = finding.code === 'case_error' && withErrors && describeErrors(withErrors);
    const state = describeState(recorded, finding) || (error && clipMiddle(error, 300));
    const since = formatDate(finding.since);
    const later = since === formatDate(incident.since) ? [] : [md.strong(`Since ${since}:`), ' '];
    return [...later, ...showOpen(finding), state ? ` ${state}` : ''];
  });
  const fallen = incident.findings.flatMap((finding) => {
    const found = findRow(finding);
    const row =
      found && finding.earned ? { ...found, baseline: { errors: 0, ...unpackCounts(finding.earned) } } : found;
    return row ? { finding, row, label: 'got worse', blocks: true, failed: findTypicalFailure(row) } : [];
  });
  const cells = ({ finding, row }: (typeof fallen)[number]) => {
    // A case may pass as often as ever, and fail one of its checks more often.
    const now = finding.checks ? clip(finding.message, 300) : outOf(row);
    return [linkToCase(row.id, pageUrl), row.baseline ? outOf(row.baseline) : none, now, formatDate(finding.since)];
  };
  return [
    md.heading(3, 'What is wrong'),
    ...(lines.length > 0 ? [capped(lines)] : []),
    ...upTo(maxListed, fallen, 'case', (shown) =>
      md.table(['Case', 'Passed before', 'Now', 'Since'], shown.map(cells)),
    ),
    ...findingSections(fallen.slice(0, mostShownCases), { most: mostShownCases, pageUrl, subject: 'Now' }),
  ];
}

function changeBlocks({ changes, night }: StoredNight, { repoUrl }: Setting): md.Block[] {
  const commits = [changes.good?.commit, night.commit];
  const moved = commits[0] !== commits[1] && commits.every((commit) => /^[0-9a-f]+$/.test(commit ?? ''));
  const compare = moved
    ? [md.paragraph(md.link(`${repoUrl}/compare/${commits.join('...')}`, 'All commits since then'))]
    : [];
  return [
    ...section(
      changesTitle(changes),
      changes.lines.map((line) => [clip(line, 300)]),
    ),
    ...compare,
  ];
}

const runLink = ({ night }: StoredNight) =>
  night.run_url ? md.link(night.run_url, `the run of ${formatDate(night.at)}`) : `the run of ${formatDate(night.at)}`;

function describeNextStep(findings: DriftFinding[]): md.Block {
  const step = findings.some(({ unmeasured }) => !unmeasured)
    ? adviseOnNight(inOrder(findings))
    : 'Fix what kept the run from measuring, and run it again.';
  return md.paragraph(
    md.strong('What to do:'),
    ` ${step} The issue closes by itself once a nightly run is measured back at baseline.`,
  );
}

/** A change that was undone is no longer among the changes since the last good run, so the first night's are kept too. */
function closedBlocks(recorded: StoredNight, { since }: Incident, setting: Setting): md.Block[] {
  const { history, changes } = recorded;
  const then = describeChangesAt(history.nights, since);
  const lines = changes.lines.filter((line) => !then.includes(line));
  return [
    ...section(
      `What changed when it began, ${formatDate(since)}`,
      then.map((line) => [clip(line, 300)]),
    ),
    ...changeBlocks({ ...recorded, changes: { ...changes, lines } }, setting),
  ];
}

/** The body of an incident's issue, and the job summary of any nightly run. */
export function renderNightPage(recorded: StoredNight, setting: Setting): string {
  const { incident, history, night, event, report } = recorded;
  const { trendUrl, pageUrl, suite, missing } = setting;
  const page = pageUrl ? [' ', md.link(pageUrl, 'Open the full report'), '.'] : [];
  const open = incident && !incident.closed ? incident : undefined;
  const shown = event === 'quiet' ? undefined : incident;
  const lead = open
    ? [md.strong(`Since ${formatDate(open.since)}: ${summarizeFindings(open.findings)}.`)]
    : [md.strong(shown?.closed ? closings[shown.closed.why] : 'Still at baseline.')];
  return md.renderMarkdown([
    md.paragraph(...lead, ' From ', runLink(recorded), ...(suite ? [' in ', name(suite)] : []), '.', ...page),
    ...[night.scripted && scriptedNotice, missing].flatMap((note) => (note ? [md.quote(md.paragraph(note))] : [])),
    ...(open
      ? [...problemBlocks(recorded, open, setting), ...changeBlocks(recorded, setting), describeNextStep(open.findings)]
      : []),
    ...section('Ended', inOrder(shown?.ended ?? []).map(showEnded)),
    ...(shown?.closed ? closedBlocks(recorded, shown, setting) : []),
    ...(report ? quarantineSection(report, maxListed, pageUrl) : []),
    md.heading(3, 'Recent nightly runs'),
    ...(trendUrl
      ? [md.paragraph({ type: 'image', url: trendUrl, alt: 'Tuned and hold-out pass rates of the nightly runs' })]
      : []),
    md.table(nightColumns, nightRows(history, shownNights).reverse()),
  ]);
}

/** The comment on an issue that last listed the findings `before`. */
export function renderNews(recorded: StoredNight, before: DriftFinding[], reopened: boolean): string {
  const { incident, changes } = recorded;
  if (!incident || incident.closed) {
    return md.renderMarkdown([
      md.paragraph(`${closings[incident?.closed?.why ?? 'recovered']} See `, runLink(recorded), '.'),
    ]);
  }
  const added = incident.findings.filter((finding) => reopened || !includesFinding(before, finding));
  const ended = before.filter((finding) => !includesFinding(incident.findings, finding));
  return md.renderMarkdown([
    md.paragraph(
      md.strong(`${reopened ? 'Reopened' : 'Now'}: ${summarizeFindings(incident.findings)}.`),
      ' From ',
      runLink(recorded),
      '.',
    ),
    ...section(reopened ? 'What is wrong' : 'New', inOrder(added).map(showOpen)),
    ...section('Ended', inOrder(ended).map(showEnded)),
    ...section(changesTitle(changes), added.length > 0 ? changes.lines.map((line) => [clip(line, 300)]) : []),
  ]);
}
