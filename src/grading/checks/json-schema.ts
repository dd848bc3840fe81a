import Type from 'typebox';
import { errorMessage } from '../../core/errors.ts';
import { compileSchema, describeSchemaError } from '../../text/json-schema.ts';
import { withinRegexLimit } from '../../text/pattern.ts';
import { isMapping } from '../../text/values.ts';
import { showList } from '../../text/wording.ts';
import { defineCheck } from './check.ts';
import { readStructuredOutput } from './structured-output.ts';

type JsonSchema = Record<string, unknown>;

export const jsonSchemaCheck = defineCheck({
  // The type is that of the loaded value. A user may also write the path of a file.
  schema: Type.Unsafe<JsonSchema>({
    type: ['object', 'string'],
    description: 'The structured output follows this JSON Schema, given inline or as a file.',
  }),
  reads: 'answer',
  criterion: 'json_schema',
  load: async (schema, readSchema) => (typeof schema === 'string' ? readSchema(schema) : schema),
  validate: (schema) =>
    compileSchema(schema).then(
      () => [],
      (error) => [
        { message: `json_schema: ${errorMessage(error)}`, fix: 'correct the schema, or name its draft in `$schema`' },
      ],
    ),
  async run(schema, evidence) {
    const keys = isMapping(schema.properties) ? Object.keys(schema.properties) : [];
    const output = readStructuredOutput(evidence, { list: schema.type === 'array', keys });
    const validate = await compileSchema(schema);
    if (withinRegexLimit('json_schema', () => validate(output))) return undefined;
    return showList((validate.errors ?? []).map((error) => describeSchemaError(error, 'the output')));
  },
});
