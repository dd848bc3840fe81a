// After a change to a schema, a flag or action.yml, run: npx vitest run tests/docs --update
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { repoRoot } from '../support/project.ts';
import { generated } from './generate.ts';
import { capture, pages, read } from './pages.ts';

const block = /<!-- generated: (.*?) -->\n.*?<!-- end -->/gs;

test.each(pages.filter((page) => read(page).match(block)))('%s is up to date', async (page) => {
  const text = read(page).replace(
    block,
    (_, name) => `<!-- generated: ${name} -->\n\n${generated[name]}\n<!-- end -->`,
  );
  await expect(text).toMatchFileSnapshot(join(repoRoot, page));
});

test('each generated table is on exactly one page', () => {
  expect(pages.flatMap((page) => capture(read(page), block)).sort()).toEqual(Object.keys(generated).sort());
});
