import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { repoRoot } from '../support/project.ts';

const read = (file) => readFileSync(join(repoRoot, file), 'utf8');
const page = read('docs/reference/reports.md');
const source = globSync('src/**/*.ts', { cwd: repoRoot }).map(read).join('\n');
const captured = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);

/** The names in the first column of the first table at or after this text. */
function firstColumn(start) {
  const table = page.slice(page.indexOf(start)).match(/(^\|.*\n)+/m)[0];
  return captured(table, /^\| (`.*?`) \|/gm).flatMap((cell) => captured(cell, /`(\w+)`/g));
}

const keysOf = (name) =>
  captured(source.match(new RegExp(`^export interface ${name} .*?^}`, 'ms'))[0], /^ {2}(\w+)\??:/gm);

test.each([
  ['## The JSON', ['Report', 'Versions']],
  ['| Key of a row', ['Row']],
  ['| Key of an attempt', ['Attempt']],
  ['## The journal', ['JournalEntry']],
])('the table at %j lists the keys of %j', (start, types) => {
  expect(firstColumn(start).sort()).toEqual(types.flatMap(keysOf).sort());
});

test('every reason code is explained, and none that is gone', () => {
  const section = page.split('### Reason codes')[1].split('\n## ')[0];
  const explained = [...firstColumn('### Reason codes'), ...captured(section.replace(/^\|.*/gm, ''), /`(\w+)`/g)];
  const codes = captured(read('src/core/reason.ts'), /^ {2}\| '([a-z_]+)'/gm);
  expect([...new Set(explained)].filter((code) => code !== 'message').sort()).toEqual(codes.sort());
});
