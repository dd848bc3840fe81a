import { buildHeadline } from '../headline.ts';
import { caseDialog } from './case-dialog.ts';
import { caseGrid } from './case-grid.ts';
import { h, readData, section } from './dom.ts';
import type { PageData } from './html.ts';
import { rateBars } from './rate-bars.ts';
import { approvalList, factList, findingCards, toolTable, verdictBanner } from './summary.ts';

const { report, trend } = readData<PageData>('data');
const { dialog, open } = caseDialog(report);
const chart = trend && new DOMParser().parseFromString(trend, 'image/svg+xml').documentElement;

document.title = `${buildHeadline(report).verdict} · passbar ${report.mode}`;
document.body.prepend(
  h(
    'main',
    '',
    verdictBanner(report),
    section('Pass rates', report.total > 0 && rateBars(report)),
    section('What failed', findingCards(report, open)),
    section('Weakenings', approvalList(report)),
    section('Cases', report.rows.length > 0 && caseGrid(report.rows, open)),
    section('Nightly trend', chart && h('div', 'card trend', chart)),
    section('Tools', toolTable(report)),
    section('This run', factList(report)),
  ),
  dialog,
);
