import { buildHeadline } from '../headline.ts';
import { renderBanner } from './banner.ts';
import { report } from './data.ts';
import { mountDialog } from './dialog/dialog.ts';
import { h, isEmpty, jumpTo } from './dom.ts';
import { casesSection } from './sections/cases.ts';
import { findingsSection } from './sections/findings.ts';
import { nightlySection } from './sections/nightly.ts';
import { ratesSection } from './sections/rates.ts';
import { rulesSection } from './sections/rules.ts';
import { runSection, toolsSection } from './sections/run.ts';
import { sideBySideSection } from './sections/side-by-side.ts';
import { spendSection } from './sections/spend.ts';
import { weakeningsSection } from './sections/weakenings.ts';

// To add a section, write a file in sections/ and list it here.
const sections = [
  findingsSection(),
  weakeningsSection(),
  rulesSection(),
  // `mutate` runs a case on the project only until it passes, so it has no pass rates.
  ...(report.mode === 'mutate' ? [] : [ratesSection()]),
  sideBySideSection(),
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
