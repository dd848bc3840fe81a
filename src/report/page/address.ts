import { type Child, h } from './dom.ts';

const keys = ['search', 'result', 'category', 'case', 'attempt', 'against', 'against_attempt'] as const;

/** What the page shows. It stands after the `#` of the address, so that links, reloading and Back all work. */
export type Address = Partial<Record<(typeof keys)[number], string | undefined>>;

function readAddress(): Address {
  const parameters = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(keys.map((key) => [key, parameters.get(key) || undefined]));
}

const formatAddress = (shown: Address): string =>
  `#${new URLSearchParams(keys.flatMap((key) => (shown[key] ? [[key, shown[key]]] : [])))}`;

export let address = readAddress();

const listeners: (() => void)[] = [];

function show(next: Address): void {
  address = next;
  for (const listener of listeners) listener();
}

addEventListener('popstate', () => show(readAddress()));

export const onAddressChange = (listener: () => void): void => void listeners.push(listener);

/** Changes what is shown. Back does not stop at this change. */
export function changeAddress(change: Address): void {
  show({ ...address, ...change });
  history.replaceState(null, '', formatAddress(address));
}

/** Opens a case, or closes the open one if the target names none. The filters stay, and Back undoes it. */
export function visit(target: Address): void {
  const { search, result, category } = address;
  const next = { search, result, category, ...target };
  history.pushState(null, '', formatAddress(next));
  show(next);
}

/** Renders a real link, so that it can be copied or opened in another tab. */
export function caseLink(target: Address, content: Child, className = ''): HTMLAnchorElement {
  const onclick = (event: MouseEvent) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    visit(target);
  };
  return h('a', { href: formatAddress(target), className, onclick }, content);
}
