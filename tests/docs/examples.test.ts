import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Ajv } from 'ajv';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { publishedSchemas } from '../../src/suite/published-schemas.ts';
import { actionFile } from '../support/action.ts';
import { repoRoot } from '../support/project.ts';
import { program } from './program.ts';

const read = (page) => readFileSync(join(repoRoot, page), 'utf8');
const pages = globSync(['README.md', 'docs/**/*.md', 'examples/*/README.md'], { cwd: repoRoot }).sort();
const found = (pattern) => pages.flatMap((page) => [...read(page).matchAll(pattern)].map((match) => [page, match[1]]));

const schemaByFirstLine = {
  '# evals/passbar.yaml': 'config',
  '# evals/cases/': 'cases',
  '# evals/rubrics/': 'rubric',
  '# evals/scripts/': 'script',
};

test.each(Object.entries(schemaByFirstLine))('every example of %s follows its schema', (firstLine, name) => {
  const check = new Ajv({ strict: false }).compile(publishedSchemas[`${name}.schema.json`]);
  const examples = found(/^```yaml\n(.*?)^```/gms).filter(([, text]) => text.startsWith(firstLine));
  expect(examples.length).toBeGreaterThan(0);
  for (const [page, text] of examples) expect([page, check(parse(text)) || check.errors]).toEqual([page, true]);
});

test('every example of a workflow gives the Action only inputs that it has', () => {
  const steps = found(/^```yaml\n(.*?)^```/gms).flatMap(([, text]) => {
    const value = parse(text);
    return value.jobs ? Object.values(value.jobs).flatMap((job) => job.steps) : value;
  });
  const inputs = steps
    .filter((step) => step.uses?.includes('/passbar@'))
    .flatMap((step) => Object.keys(step.with ?? {}));
  expect(inputs.length).toBeGreaterThan(0);
  expect(Object.keys(actionFile.inputs)).toEqual(expect.arrayContaining(inputs));
});

test('every command in the docs exists, with its flags', () => {
  const inBlocks = found(/^```sh\n(.*?)^```/gms).flatMap(([page, text]) =>
    [...text.matchAll(/^(?:npx )?passbar ([^#&\n]+)/gm)].map((match) => [page, match[1]]),
  );
  const typed = [...inBlocks, ...found(/`passbar ([^`]+)`/g)];
  const wrong = typed.filter(([, line]) => {
    const words = line.trim().split(/\s+/);
    const path = [program];
    for (const word of words) path.push(...path.at(-1).commands.filter((command) => command.name() === word));
    const flags = path.flatMap(({ options }) => options.flatMap(({ long, short }) => [long, short]));
    return path.length === 1 || words.some((word) => /^--?\w/.test(word) && !flags.includes(word));
  });
  expect(inBlocks.length).toBeGreaterThan(0);
  expect(wrong).toEqual([]);
});

test('every link leads to a file, and to a heading of it', () => {
  const slug = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-');
  const broken = found(/\]\((?!https?:)([^)]+)\)/g).filter(([page, link]) => {
    const [file, anchor] = link.split('#');
    const target = file ? join(dirname(page), file) : page;
    if (!existsSync(join(repoRoot, target))) return true;
    return anchor && ![...read(target).matchAll(/^#+ (.*)/gm)].some(([, heading]) => slug(heading) === anchor);
  });
  expect(broken).toEqual([]);
});
