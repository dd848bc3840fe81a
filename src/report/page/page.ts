import type { Reason } from '../../core/reason.ts';
import { count } from '../../text/figures.ts';
import { describeNextStep } from '../advice.ts';
import { describeReason } from '../evidence.ts';
import { buildHeadline, scriptedNotice } from '../headline.ts';
import { describeNoise, verdictTones } from '../results.ts';
import { describeEffort, listCaveats } from '../run-facts.ts';
import { caseLink } from './address.ts';
import { findings, findRow, missing, reasons, report, sideNames, warnings } from './data.ts';
import { mountDialog } from './dialog/dialog.ts';
import type { Child } from './dom.ts';
import { bullets, disclosure, factLine, h, isEmpty, jumpTo, prose } from './dom.ts';
import { agentsSection } from './sections/agents.ts';
import { casesSection } from './sections/cases.ts';
import { findingsSection, quarantineSection, weakeningsSection } from './sections/findings.ts';
import { nightlySection } from './sections/nightly.ts';
import { ratesSection } from './sections/rates.ts';
import { replaySection } from './sections/replay.ts';
import { rulesSection } from './sections/rules.ts';
import { runSection, spendSection, toolsSection } from './sections/run.ts';
import { sideBySideSection } from './sections/side-by-side.ts';

const maxOpenItems = 5;

function renderMessage({ subject }: Reason, message: string): Child {
  return [prose(message), findRow(subject) && [' ', caseLink({ case: subject }, `Open ${subject}`)]];
}

function renderReasons(): Child {
  const items = reasons.map((reason) => renderMessage(reason, describeReason(reason)));
  const rest = items.splice(maxOpenItems);
  return [bullets(items), rest.length > 0 && disclosure(count(rest.length, 'more reason'), bullets(rest))];
}

function renderWarnings(): Child {
  const items = warnings.map((warning) => renderMessage(warning, warning.message));
  return items.length > 0 && disclosure(count(items.length, 'warning'), bullets(items), items.length <= 3);
}

/** Renders the verdict, its reasons and what to do next. */
export function renderBanner(): Child {
  const { verdict, why } = buildHeadline(report);
  const tone = verdictTones[report.verdict];
  const step = describeNextStep(report, findings);
  const started = `${report.started.slice(0, 16).replace('T', ' ')} UTC`;
  return [
    h(
      'div',
      `verdict ${tone}`,
      h('h1', '', h('span', tone, `${verdict}: `), why),
      listCaveats(report).map((caveat) => h('p', '', prose(caveat))),
      report.sides && [bullets([[sideNames.base], [sideNames.head]]), h('p', '', prose(describeNoise(report)))],
      renderReasons(),
      step && h('p', '', h('strong', '', 'What to do: '), prose(step)),
      renderWarnings(),
      factLine(report.mode, report.version !== report.id && report.version, started, describeEffort(report)),
    ),
    report.scripted && h('p', 'notice', scriptedNotice),
    missing && h('p', 'notice', missing),
  ];
}

// To add a section, write a file in sections/ and list it here.
const sections = [
  findingsSection(),
  weakeningsSection(),
  replaySection(),
  rulesSection(),
  // `mutate` runs a case on the project only until it passes, so it has no pass rates.
  ...(report.mode === 'mutate' ? [] : [ratesSection()]),
  agentsSection(),
  sideBySideSection(),
  quarantineSection(),
  spendSection(),
  nightlySection(),
  casesSection(),
  toolsSection(),
  runSection(),
]
  .filter(({ content }) => !isEmpty(content))
  .map(({ title, content }) => {
    const element = h('section', { ariaLabel: title }, h('h2', '', title), content);
    return { element, link: h('button', { onclick: () => jumpTo(element) }, title) };
  });

const links = sections.map(({ link }) => link);
const elements = sections.map(({ element }) => element);

document.title = `${buildHeadline(report).verdict} · passbar ${report.mode}`;
document.body.prepend(
  h('header', 'top', h('div', '', h('strong', '', 'passbar'), h('nav', { ariaLabel: 'Sections' }, links))),
  h('main', '', renderBanner(), elements),
);
mountDialog();
