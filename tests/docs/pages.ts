import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { repoRoot } from '../support/project.ts';

export const read = (file) => readFileSync(join(repoRoot, file), 'utf8');

export const listFiles = (...globs) =>
  globSync(globs, { cwd: repoRoot, dot: true, ignore: ['**/node_modules', '.git', '**/.passbar', 'dist'] }).sort();

/** The pages that users read. */
export const pages = listFiles('README.md', 'CHANGELOG.md', 'docs/**/*.md', 'examples/*/README.md');

export const capture = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);

export const listCodeBlocks = (text) =>
  [...text.matchAll(/^```(\w+)\n(.*?)^```/gms)].map(([, language, code]) => ({ language, code }));

/** Returns the cells of the first table at or after this text, without its header. */
export function readTable(page, start) {
  const text = read(page);
  if (!text.includes(start)) throw new Error(`${page} does not contain "${start}".`);
  const [table] = text.slice(text.indexOf(start)).match(/(^\|.*\n)+/m);
  return table
    .trim()
    .split('\n')
    .slice(2)
    .map((row) => row.slice(2, -2).split(' | '));
}

export const listCodeSpans = (cell) => capture(cell, /`([^`]+)`/g);
