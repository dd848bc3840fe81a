import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect, test } from 'vitest';
import { repoRoot } from '../support/project.ts';
import { capture, listFiles, pages, read } from './pages.ts';

const flatten = (node) => [node, ...(node.children ?? []).flatMap(flatten)];

const parsed = new Map(listFiles('**/*.md').map((file) => [file, flatten(fromMarkdown(read(file)))]));

/** GitHub makes a heading's anchor in this way. */
const toAnchor = (heading) =>
  flatten(heading)
    .map(({ value = '' }) => value)
    .join('')
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .replaceAll(' ', '-');

function exists(target) {
  const [file, anchor] = target.split('#');
  if (!anchor) return existsSync(join(repoRoot, file));
  return parsed.get(file)?.some((node) => node.type === 'heading' && toAnchor(node) === anchor);
}

/** Lists a page's relative links, as paths from the repository's root. */
const listTargets = (page) =>
  parsed
    .get(page)
    .filter(({ url }) => url !== undefined && !/^\w+:/.test(url))
    .map(({ url }) => (url.startsWith('#') ? page + url : posix.join(posix.dirname(page), url)));

test('every link in a Markdown file leads to a file, and to a heading of it', () => {
  const links = [...parsed.keys()].flatMap((page) => listTargets(page).map((target) => [page, target]));
  expect(links.length).toBeGreaterThan(100);
  expect(links.filter(([, target]) => !exists(target))).toEqual([]);
});

test('every page that the code, a template or a comment names exists', () => {
  const files = listFiles('{src,bench,scripts}/**/*.ts', '{evals,examples,.github}/**/*.{yml,yaml}', 'action.yml');
  const mentions = files.flatMap((file) =>
    capture(read(file), /(?<![\w/])(docs\/[\w/-]+\.md(?:#[\w-]+)?)/g).map((target) => [file, target]),
  );
  expect(mentions.length).toBeGreaterThan(0);
  expect(mentions.filter(([, target]) => !exists(target))).toEqual([]);
});

test("the manual's index lists every page and example", () => {
  const listed = ['README.md', 'docs/README.md', ...listTargets('docs/README.md')];
  expect(pages.filter((page) => !listed.includes(page))).toEqual([]);
});
