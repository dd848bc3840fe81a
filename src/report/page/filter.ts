import type { Attempt } from '../../core/attempt.ts';
import type { Row } from '../../core/report.ts';
import { whole } from '../../text/figures.ts';
import { readableText } from '../../text/plain-text.ts';
import { listDifferingCases } from '../results.ts';
import type { Address } from './address.ts';
import { address, changeAddress } from './address.ts';
import { countBase, flagged, isNotPassing, listSides, readEntries, report } from './data.ts';
import { h } from './dom.ts';
import type { PageEntry } from './html.ts';

/** A text that can be found, and the attempt that has it. */
export interface Passage {
  label: string;
  text: string;
  target: Address;
}

/** Returns a pattern for each word, and for each phrase in double quotes. */
export function parseQuery(query = ''): RegExp[] {
  const terms = [...query.matchAll(/"([^"]+)"|[^\s"]+/g)].map(([word, phrase]) => (phrase ?? word).trim());
  const toPattern = (term: string) => term.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/\s+/g, '\\s+');
  return terms.filter(Boolean).map((term) => new RegExp(toPattern(term), 'i'));
}

function listTexts(attempt: Attempt, entry: PageEntry | undefined): Record<string, (string | undefined)[]> {
  const { transcript, grade } = entry ?? {};
  const { turns = [], tool_calls: calls = [], messages = [] } = transcript ?? {};
  const results = [...(grade?.checks ?? []), ...(grade?.judgement?.items ?? [])];
  return {
    Prompt: [entry?.prompt, attempt.failed_turn?.prompt, ...turns.map(({ prompt }) => prompt)],
    Answer: [(transcript ?? attempt).answer, attempt.failed_turn?.reply, JSON.stringify(transcript?.output)],
    Tool: [...Object.keys(attempt.tools ?? {}), ...calls.map(({ name }) => name)],
    Grading: [attempt, ...results].flatMap(({ criterion, reason }) => [criterion, reason]),
    'Tool call': calls.flatMap((call) => [JSON.stringify(call.arguments), call.result]),
    Message: messages.map(({ text }) => text),
    Attachment: turns.flatMap(({ attachments = [] }) => attachments.map(({ file }) => file)),
    Diff: [transcript?.diff?.patch],
  };
}

/** Attempts repeat most of their texts, so each text is kept only once. The attempts that are shown first come first. */
function collectPassages(row: Row): Passage[] {
  const passages = new Map<string, Passage>();
  const { head, others } = listSides(row, readEntries(row));
  for (const { harness, attempts, typical, entries } of [head, ...others]) {
    for (const attempt of new Set(typical && [typical, ...attempts])) {
      const number = String(attempt.number);
      const target = harness === 'head' ? { attempt: number } : { against: harness, against_attempt: number };
      for (const [label, texts] of Object.entries(listTexts(attempt, entries.get(attempt.number)))) {
        for (const text of texts) {
          if (text && !passages.has(text)) passages.set(text, { label, text: readableText(text), target });
        }
      }
    }
  }
  return [...passages.values()];
}

const passagesByRow = new Map<Row, Passage[]>();

/** The transcripts are parsed by the first search, so that a large page opens quickly. */
function getPassages(row: Row): Passage[] {
  const passages = passagesByRow.get(row) ?? collectPassages(row);
  passagesByRow.set(row, passages);
  return passages;
}

const listUnnamed = ({ id, category, agent = '' }: Row, patterns: RegExp[]) =>
  patterns.filter((pattern) => ![id, category, agent].some((name) => pattern.test(name)));

/** Every word must be somewhere in the case, but they need not be in the same text. */
const matchesQuery = (row: Row, patterns: RegExp[]): boolean =>
  listUnnamed(row, patterns).every((pattern) => getPassages(row).some(({ text }) => pattern.test(text)));

/** Finds one text with all the words, or else a text for each word. There is none if the case's names alone match. */
export function findPassages(row: Row, patterns: RegExp[]): Passage[] {
  const wanted = listUnnamed(row, patterns);
  if (wanted.length === 0) return [];
  const findWith = (all: RegExp[]) => getPassages(row).find(({ text }) => all.every((pattern) => pattern.test(text)));
  const whole = findWith(wanted);
  return whole ? [whole] : [...new Set(wanted.flatMap((pattern) => findWith([pattern]) ?? []))];
}

const differing = new Set(report.sides && listDifferingCases(report));

interface ResultFilter {
  /** Its value in the address. */
  key: string;
  label: string;
  test(row: Row): boolean;
}

const allResultFilters: ResultFilter[] = [
  { key: '', label: 'All', test: () => true },
  { key: 'differ', label: 'Different', test: (row) => differing.has(row) },
  { key: 'fail', label: 'Not passing', test: isNotPassing },
  { key: 'flip', label: 'Worse', test: ({ change }) => change === 'flip' },
  { key: 'error', label: 'With errors', test: ({ errors }) => errors > 0 },
  { key: 'flaky', label: 'Flaky', test: ({ status }) => status === 'flaky' },
  { key: 'fixed', label: report.sides ? 'Better' : 'Fixed', test: ({ change }) => change === 'fixed' },
  { key: 'edited', label: 'New or edited', test: ({ change }) => change === 'new' || change === 'edited' },
  { key: 'base', label: 'Ran on the base', test: (row) => !report.sides && countBase(row) !== undefined },
  { key: 'pass', label: 'Passing', test: (row) => row.pass === true && !isNotPassing(row) },
];

/** The filters that match a case of this report. */
const resultFilters = allResultFilters
  .map((filter) => ({ ...filter, cases: report.rows.filter(filter.test).length }))
  .filter(({ cases }) => cases > 0);

const worstFirst: ((row: Row) => boolean)[] = [
  ({ change }) => change === 'flip',
  (row) => flagged.has(row) || differing.has(row),
  ({ status }) => status === 'fail',
  isNotPassing,
  ({ status }) => status === 'flaky',
  ({ change }) => change !== null && change !== 'held',
  () => true,
];

const sortedRows = report.rows
  .map((row) => ({ row, rank: worstFirst.findIndex((test) => test(row)) }))
  .sort((a, b) => a.rank - b.rank)
  .map(({ row }) => row);

/** Lists the cases that the address asks for, the worst first. */
export function filterCases({ search, result, category }: Address): Row[] {
  const filter = resultFilters.find(({ key }) => key === result);
  const patterns = parseQuery(search);
  return sortedRows.filter(
    (row) => (!filter || filter.test(row)) && (!category || row.category === category) && matchesQuery(row, patterns),
  );
}

export const searchBox = h('input', {
  type: 'search',
  ariaLabel: 'Search cases and transcripts',
  ariaKeyShortcuts: '/',
  placeholder: 'Search cases and transcripts  ( / )',
  oninput: () => changeAddress({ search: searchBox.value }),
});

export const categories = new Set(report.rows.map(({ category }) => category).sort());

const categoryBox: HTMLSelectElement = h(
  'select',
  { ariaLabel: 'Category', onchange: () => changeAddress({ category: categoryBox.value }) },
  h('option', { value: '' }, 'Every category'),
  [...categories].map((value) => h('option', { value }, value)),
);

const results = resultFilters.map(({ key, label, cases }) => {
  const input = h('input', {
    type: 'radio',
    name: 'result',
    value: key,
    onchange: () => changeAddress({ result: key }),
  });
  return { input, element: h('label', '', input, label, ' ', h('small', '', whole(cases))) };
});

export function renderControls(status: HTMLElement): HTMLElement {
  const chips = results.map(({ element }) => element);
  return h(
    'div',
    { className: 'controls', role: 'search' },
    h('div', '', searchBox, categoryBox),
    h('div', '', h('div', { className: 'chips', role: 'radiogroup', ariaLabel: 'Result' }, chips), status),
  );
}

/** Makes the controls show the address, which a link or Back may have changed. */
export function updateControls(): void {
  const { search = '', category = '', result } = address;
  if (searchBox.value !== search) searchBox.value = search;
  categoryBox.value = category;
  const chosen = results.find(({ input }) => input.value === result) ?? results[0];
  if (chosen) chosen.input.checked = true;
}
