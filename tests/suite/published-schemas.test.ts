import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { publishedSchemas } from '../../src/suite/published-schemas.ts';
import { repoRoot } from '../support/project.ts';

const read = (file) => readFileSync(join(repoRoot, file), 'utf8');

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
