import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkSchema } from '../../src/grading/checks/registry.ts';
import { findNumbers } from '../../src/text/numbers/find.ts';
import { repoRoot } from '../support/project.ts';

const page = readFileSync(join(repoRoot, 'docs/reference/checks.md'), 'utf8');

/** The rows of the table whose first heading is this. */
function table(heading) {
  const lines = page
    .split('\n\n')
    .find((block) => block.startsWith(`| ${heading} `))
    .split('\n');
  return lines.slice(2).map((line) => line.split('|').slice(1, -1));
}

const codeIn = (cell) => [...cell.matchAll(/`([^`]+)`/g)].map((match) => match[1]);

test("the table of checks names the schema's checks, and the keys inside them", () => {
  const rows = table('Check');
  expect(rows.flatMap(([name]) => codeIn(name)).sort()).toEqual(Object.keys(checkSchema.properties).sort());
  for (const name of ['set', 'tool_called', 'tool_calls', 'file', 'diff']) {
    const schema = checkSchema.properties[name];
    const { properties } = schema.anyOf?.at(-1) ?? schema;
    const [, meaning] = rows.find(([cell]) => codeIn(cell)[0] === name);
    for (const key of Object.keys(properties)) expect(meaning).toContain(`\`${key}`);
  }
});

test('the table of numbers is true', () => {
  for (const [texts, holds] of table('Text')) {
    for (const text of codeIn(texts)) expect(findNumbers(text).join(' and ') || 'nothing', text).toBe(holds.trim());
  }
});
