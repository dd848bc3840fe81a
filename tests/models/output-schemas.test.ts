import { expect, test } from 'vitest';
import { convertSchema } from '../../src/models/anthropic/schema.ts';
import { okCases, runAgainst } from '../agents/anthropic-project.ts';

const object = (properties, more = {}) => ({ type: 'object', properties, ...more });
const string = { type: 'string' };

test('`definitions` reach the API as `$defs`', () => {
  const id = { $ref: '#/definitions/id' };
  expect(convertSchema(object({ from: id, to: id }, { definitions: { id: string } }))).toMatchObject({
    $defs: { id: string },
    properties: { from: { $ref: '#/$defs/id' }, to: { $ref: '#/$defs/id' } },
  });
});

test.each([
  ['a map', object({ counts: { type: 'object', additionalProperties: { type: 'number' } } })],
  ['an object of any shape', object({ extra: { type: 'object' } })],
  ['properties by pattern', object({ id: string }, { patternProperties: { '^x-': string } })],
  ['a reference to the whole', object({ next: { $ref: '#' } })],
  ['a cycle', { $ref: '#/$defs/a', $defs: { a: object({ b: { type: 'array', items: { $ref: '#/$defs/a' } } }) } }],
  ['a reference to a property', object({ a: string, b: { $ref: '#/properties/a' } })],
  ['two objects joined', { allOf: [object({ a: string }), object({ b: string })] }],
  [
    'over 24 optional keys',
    object({ a: object(Object.fromEntries([...Array(24).keys()].map((key) => [key, string]))) }),
  ],
  ['a part with no type', object({ anything: {} })],
])('the API is not given a schema with %s', (_, schema) => {
  expect(convertSchema(schema)).toBeUndefined();
});

test.each([
  ['a schema that the API cannot enforce', { type: 'object', additionalProperties: { type: 'number' } }, {}],
  ['`json_in_prompt`', object({ pens: { type: 'number' } }), { json_in_prompt: true }],
])('with %s, the prompt asks for the JSON and passbar checks it', async (_, schema, keys) => {
  const answers = { good: '```json\n{"pens": 2}\n```', wrong: '{"pens": "two"}', both: '{"pens": 2} or {"pens": 3}' };
  const { rows, requests } = await runAgainst(({ prompt }) => answers[prompt], {
    agent: { output_schema: 'schema.json', ...keys },
    files: { 'schema.json': schema },
    cases: okCases(...Object.keys(answers)).map(({ id }) => ({ id, prompt: id, expected: { pens: 2 } })),
  });
  expect([rows.good.status, rows.wrong.attempts[0].error, rows.both.attempts[0].error]).toEqual([
    'pass',
    'agent',
    'agent',
  ]);
  expect(requests[0].body.output_config).toBeUndefined();
  expect(requests[0].system).toContain(JSON.stringify(schema));
});

test.each([
  ['openai', 'This response_format type is unavailable now'],
  ['anthropic', 'Schema is too complex for compilation.'],
])('when the API of %s refuses the schema, the prompt asks for the JSON', async (type, message) => {
  const { rows, requests } = await runAgainst(
    ({ body }) => (body.response_format || body.output_config ? { status: 400, message } : 'Here: {"a": "x"}'),
    {
      agent: { type, output_schema: 'schema.json' },
      config: { concurrency: 1 },
      files: { 'schema.json': object({ a: string }) },
      cases: ['a', 'b'].map((id) => ({ id, prompt: id, expected: { a: 'x' } })),
    },
  );
  expect([rows.a.status, rows.b.status, requests.length]).toEqual(['pass', 'pass', 3]);
  expect(JSON.stringify(requests[2].body)).toContain('follows this schema');
});

test('the letter case of a listed value is ignored, and nothing else of it', async () => {
  const schema = object({
    'a/b': { type: 'array', items: { enum: ['Late parcel', 'Other'] } },
    kind: { const: 'tag' },
  });
  const { rows } = await runAgainst(({ prompt }) => ({ json: { 'a/b': [prompt], kind: 'Tag' } }), {
    agent: { output_schema: 'schema.json' },
    files: { 'schema.json': schema },
    cases: ['Late Parcel', 'OTHER', 'Late'].map((prompt, index) => ({
      id: `c${index}`,
      prompt,
      expected: { 'a/b': ['Late parcel'], kind: 'tag' },
    })),
  });
  expect(['c0', 'c1', 'c2'].map((id) => rows[id].attempts[0].outcome)).toEqual(['pass', 'fail', 'error']);
});
