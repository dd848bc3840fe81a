import { stringify as toCsv } from 'csv-stringify/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify as toYaml } from 'yaml';
import { agentTypes } from '../../src/agents/registry.ts';
import { UsageError } from '../../src/core/errors.ts';
import { caseSchema, checkItemSchema } from '../../src/suite/cases/schema.ts';
import { configSchema } from '../../src/suite/config/schema.ts';
import { loadSuite } from '../../src/suite/load.ts';
import { judged, oneCase, suiteProject } from '../suite/suites.ts';
import { scaleRuns } from '../support/property.ts';

const seeded = { seed: 1, numRuns: scaleRuns(150) };

const keyOf = (schema) => fc.constantFrom(...Object.keys(schema.properties));
const word = fc.constantFrom(
  '',
  '.',
  '..',
  '/',
  'evals',
  'evals/passbar.yaml/x',
  '__proto__',
  'a\0b',
  'x'.repeat(70_000),
  '!',
  '[',
  'r.yaml',
);
const key = fc.constantFrom(
  'file',
  'text',
  'bar',
  'categories',
  'type',
  'path',
  'min',
  'good',
  'pattern',
  'toString',
  '__proto__',
);
const value = fc.oneof(
  word,
  fc.array(word),
  fc.jsonValue({ maxDepth: 2 }),
  fc.dictionary(key, fc.oneof(word, fc.jsonValue({ maxDepth: 1 }))),
);

/** Loads or is refused with a place and a fix; it never crashes. */
async function expectHandled(user) {
  const outcome = await loadSuite(user.dir, 'evals').catch((error) => error);
  if (outcome instanceof UsageError)
    expect(outcome.problems.filter(({ message, fix }) => !message || !fix)).toEqual([]);
  else if (outcome instanceof Error) throw outcome;
  else expect(outcome.cases.length).toBeGreaterThan(0);
}

test.each([
  ['case', keyOf(caseSchema), (name, any) => ({ 'evals/cases/a.json': { ...oneCase, [name]: any } })],
  [
    'check',
    keyOf(checkItemSchema),
    (name, any) => ({ 'evals/cases/a.json': { ...oneCase, checks: [{ [name]: any }] } }),
  ],
  [
    'config',
    keyOf(configSchema),
    (name, any) => ({ 'evals/passbar.yaml': { agents: { a: { type: 'opencode' } }, [name]: any } }),
  ],
  [
    'agent',
    keyOf(agentTypes.opencode.schema),
    (name, any) => ({ 'evals/passbar.yaml': { agents: { a: { type: 'opencode', [name]: any } } } }),
  ],
])('any value under any key of a %s is read or refused', async (_, keys, files) => {
  const user = suiteProject(oneCase, { 'evals/passbar.yaml': judged });
  await fc.assert(
    fc.asyncProperty(keys, value, (name, any) => expectHandled(user.write(files(name, any)))),
    seeded,
  );
});

const rows = [
  { id: 'a', prompt: 'one, "two"\nthree', expected: { verdict: 'FAIL' } },
  { id: 'b', prompt: 'four', expected: 5 },
];

const formats = [
  ['yaml', (cases) => toYaml(cases)],
  ['json', (cases) => JSON.stringify(cases, null, 2)],
  ['jsonl', (cases) => cases.map((one) => JSON.stringify(one)).join('\n')],
  ['csv', (cases) => toCsv(cases, { header: true })],
];

test.each(formats)('a damaged .%s file is read or refused', async (ending, write) => {
  const [user, text] = [suiteProject(null), write(rows)];
  const slip = fc.constantFrom('', ...'"\'{}[]:,;\n\t*&!|>%-.\\');
  const damage = fc.asyncProperty(fc.nat(text.length), fc.nat(8), slip, (at, lost, typed) =>
    expectHandled(user.write({ [`evals/cases/a.${ending}`]: text.slice(0, at) + typed + text.slice(at + lost) })),
  );
  await fc.assert(damage, seeded);
});

test.each(formats)('any prompt comes back unchanged from a .%s file', async (ending, write) => {
  const user = suiteProject(null);
  const piece = fc.constantFrom(...'"\',;|\t\n#:{}[]\\= 1a值', ' #1', '{{x}}', 'id,prompt');
  const prompts = fc.string({ unit: piece }).map((text) => `a${text}z`);
  const roundTrip = fc.asyncProperty(prompts, async (prompt) => {
    user.write({ [`evals/cases/a.${ending}`]: write([{ ...oneCase, prompt }]) });
    expect((await loadSuite(user.dir, 'evals')).cases[0].inputs).toEqual({ prompt });
  });
  await fc.assert(roundTrip, seeded);
});
