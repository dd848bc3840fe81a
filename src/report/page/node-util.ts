/** Stands in for `node:util` in the browser. `renderPage` has already stripped every text with Node's own function. */
export const stripVTControlCharacters = (text: string): string => text;
