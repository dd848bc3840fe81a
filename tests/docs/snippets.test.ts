import { dirname } from 'node:path';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { publishedSchemas } from '../../src/suite/published-schemas.ts';
import { actionFile } from '../support/action.ts';
import { capture, pages, read } from './pages.ts';
import { program } from './program.ts';

const found = (pattern) => pages.flatMap((page) => capture(read(page), pattern).map((text) => [page, text]));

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
    [...text.matchAll(/^(?:passbar|node dist\/cli\.js) ([^#&\n]+)/gm)].map((match) => [page, match[1]]),
  );
  const typed = [...inBlocks, ...found(/`passbar ([^`]+)`/g)];
  const wrong = typed.filter(([, line]) => {
    const words = line.trim().split(/\s+/);
    const path = [program];
    for (const word of words) path.push(...path.at(-1).commands.filter((command) => command.name() === word));
    const flags = path.flatMap(({ options }) => options.flatMap(({ long, short }) => [long, short]));
    const last = path.at(-1);
    const next = words[words.indexOf(last.name()) + 1] ?? '';
    const isUnknown = path.length === 1 || (last.registeredArguments.length === 0 && /^[a-z]/.test(next));
    return isUnknown || words.some((word) => /^--?\w/.test(word) && !flags.includes(word));
  });
  expect(inBlocks.length).toBeGreaterThan(0);
  expect(wrong).toEqual([]);
});

test.each(pages.filter((page) => page.startsWith('examples/')))('%s has the usual sections and commands', (page) => {
  expect(capture(read(page), /^## (.*)/gm)).toEqual(['Run it', 'Change it', 'Learn more']);
  expect(capture(read(page), /^node dist\/cli\.js -C (\S+)/gm)).toEqual([dirname(page), dirname(page)]);
});
