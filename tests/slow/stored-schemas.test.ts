import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import generated from '../../src/store/schemas.json' with { type: 'json' };

test('the schemas of stored files are those of their types', () => {
  const script = join(import.meta.dirname, '../../scripts/stored-schemas.ts');
  const { status, stderr } = spawnSync('node_modules/.bin/jiti', [script, '--check']);
  expect([status, String(stderr)]).toEqual([0, '']);
});

test('only keys of the type `unknown` accept any value', () => {
  // The generator gives an empty schema, and no error, for a type that it cannot follow.
  const keys = [...JSON.stringify(generated).matchAll(/"(\w+)":\{\}/g)].map(([, key]) => key);
  expect(new Set(keys)).toEqual(new Set(['arguments', 'output', 'rubric', 'state']));
});
