import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { rubricSchema } from '../../src/suite/cases/rubric.ts';
import { caseSchema } from '../../src/suite/cases/schema.ts';
import { barsSchema, configSchema } from '../../src/suite/config/schema.ts';
import { publishedSchemas } from '../../src/suite/published-schemas.ts';
import { fileLimits } from '../../src/system/files/read.ts';
import { repoRoot } from '../support/project.ts';

const read = (file) => readFileSync(join(repoRoot, file), 'utf8');

/** The rows of the first table under a heading. */
function tableUnder(page, heading) {
  const [table] = read(page)
    .split(`\n## ${heading}\n`)[1]
    .match(/(^\|.*\n)+/m);
  return table
    .trim()
    .split('\n')
    .slice(2)
    .map((row) =>
      row
        .slice(2, -2)
        .split(' | ')
        .map((cell) => cell.trim()),
    );
}

const { properties } = configSchema;

test.each([
  ['docs/reference/config.md', 'Keys', configSchema],
  ['docs/reference/config.md', 'Bars', barsSchema],
  ['docs/reference/config.md', 'Budget', properties.budget],
  ['docs/reference/config.md', 'Prices', properties.prices.additionalProperties],
  ['docs/reference/config.md', 'Calibration', properties.calibration.anyOf[1]],
  ['docs/reference/cases.md', 'Keys', caseSchema],
  ['docs/reference/cases.md', 'Rubrics', rubricSchema],
])('%s, "%s", has the keys and words of the schema', (page, heading, schema) => {
  const keys = Object.entries(schema.properties).map(([key, { description }]) => [`\`${key}\``, description]);
  expect(tableUnder(page, heading)).toEqual(keys);
});

test('the manual states the limits', () => {
  const stated = tableUnder('docs/reference/cases.md', 'Limits').map(([, limit]) => Number(limit.replace(/\D/g, '')));
  expect(stated).toEqual(Object.values(fileLimits));
});

test.each([
  ['config', 'evals/passbar.yaml', { agents: { a: { type: 'anthropic', modle: 'm' } } }],
  ['cases', 'evals/cases/orders.yaml', [{ id: 'a', checks: [{ contain: 'x' }] }]],
  ['cases', 'evals/cases/reviewer.yaml', { cases: [{ id: 'a', check: [] }] }],
  ['rubric', 'evals/rubrics/refund-note.yaml', { version: 1, questions: [] }],
  ['script', 'evals/scripts/orders.yaml', { case: {} }],
])('the published %s schema is valid, accepts %s and refuses a slip', (name, file, slip) => {
  const check = new Ajv({ allowUnionTypes: true }).compile(
    JSON.parse(JSON.stringify(publishedSchemas[`${name}.schema.json`])),
  );
  expect([check(parse(read(file))), check.errors]).toEqual([true, null]);
  expect(check(slip)).toBe(false);
});
