import type { Baseline, BaselineCase, Weakening } from '../core/baseline.ts';
import { getBar } from '../core/policy.ts';
import { type Counts, meanRate } from '../core/tally.ts';
import { listEdits } from '../text/edits.ts';
import { count, none, outOf, percent, points } from '../text/figures.ts';
import { clip } from '../text/plain-text.ts';
import { showList } from '../text/wording.ts';
import { scriptedNotice } from './headline.ts';
import * as md from './markdown/markdown.ts';
import { renderTable } from './terminal/table.ts';
import { weakeningColumns, weakeningRow } from './weakenings.ts';

export interface BaselineChange {
  /** Undefined for a first baseline. */
  before?: Baseline | undefined;
  after: Baseline;
  weakenings: Weakening[];
}

interface Table {
  head: string[];
  rows: string[][];
  right: string[];
}

/** Keeps a pull request's body within GitHub's limit. */
const maxRows = 50;

function rateTable({ before, after }: BaselineChange): Table {
  const { bars } = after.policy;
  const [earlier, later] = [Object.values(before?.cases ?? {}), Object.values(after.cases)];
  const row = (name: string, bar: number | undefined, was: Counts[], is: Counts[]) => [
    clip(name, 120),
    percent(bar ?? null),
    percent(meanRate(was)),
    percent(meanRate(is)),
    points(meanRate(was), meanRate(is)),
  ];
  const categories = [...new Set([...earlier, ...later].map(({ category }) => category))].sort();
  const within = (name: string, cases: BaselineCase[]) => cases.filter(({ category }) => category === name);
  const [hiddenBefore, hidden] = [Object.values(before?.holdouts ?? {}), Object.values(after.holdouts)];
  const rows = [
    ...categories.map((name) => row(name, getBar(bars, name), within(name, earlier), within(name, later))),
    row('overall', bars.overall, earlier, later),
    ...(hiddenBefore.length + hidden.length > 0
      ? [row('hold-outs', getBar(bars, 'hold-outs'), hiddenBefore, hidden)]
      : []),
  ];
  const right = ['Bar', 'Before', 'After', 'Change'];
  return { head: ['Category', ...right], rows, right };
}

/** Lists the cases that were added, removed or edited, or whose rate changed. */
function caseTable({ before, after }: BaselineChange): Table {
  const [earlier, later] = [new Map(Object.entries(before?.cases ?? {})), new Map(Object.entries(after.cases))];
  const rows = [...new Set([...earlier.keys(), ...later.keys()])].sort().flatMap((id) => {
    const [was, is] = [earlier.get(id), later.get(id)];
    const change = caseChange(was, is);
    return change === '0' ? [] : [[clip(id, 120), was ? outOf(was) : none, is ? outOf(is) : none, change]];
  });
  const right = ['Before', 'After', 'Change'];
  return { head: ['Case', ...right], rows, right };
}

function caseChange(was: BaselineCase | undefined, is: BaselineCase | undefined): string {
  if (!was) return 'new';
  if (!is) return 'removed';
  return was.fingerprint === is.fingerprint ? points(meanRate([was]), meanRate([is])) : 'edited';
}

/** A baseline before and after a recording: rates by category, the cases that changed, and the weakenings. */
export function renderBaselineChange(change: BaselineChange, medium: 'terminal' | 'markdown'): string {
  const weakenings = { head: weakeningColumns, rows: change.weakenings.map(weakeningRow), right: [] };
  const parts = [rateTable(change), caseTable(change), weakenings].flatMap((table): (Table | string)[] => {
    const rest = table.rows.length - maxRows;
    if (rest <= 0) return table.rows.length > 0 ? [table] : [];
    return [{ ...table, rows: table.rows.slice(0, maxRows) }, `… ${count(rest, 'more row')} left out.`];
  });
  const settings = change.before ? listEdits('', change.before.policy.written, change.after.policy.written) : [];
  const keys = [...new Set(settings.map(({ key }) => key.replace(/\.(name|fingerprint)$/, '')))];
  if (keys.length > 0) parts.push(`Settings that are now recorded: ${showList(keys)}.`);
  if (change.after.scripted) parts.push(scriptedNotice);
  if (medium === 'terminal') {
    return parts
      .map((part) => (typeof part === 'string' ? part : renderTable(part.head, part.rows, part)))
      .join('\n\n');
  }
  return md.renderMarkdown(
    parts.map((part) => (typeof part === 'string' ? md.paragraph(part) : md.table(part.head, part.rows, part.right))),
  );
}
