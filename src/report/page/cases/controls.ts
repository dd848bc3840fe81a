import { whole } from '../../../text/figures.ts';
import { address, changeAddress } from '../address.ts';
import { report } from '../data.ts';
import { h } from '../dom.ts';
import { resultFilters } from './filter.ts';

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
