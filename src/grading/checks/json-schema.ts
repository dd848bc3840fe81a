import Type from 'typebox';
import { errorMessage } from '../../core/errors.ts';
import { compileSchema, describeSchemaError, findUnknownKeywords } from '../../text/json-schema.ts';
import { withinRegexLimit } from '../../text/pattern.ts';
import { isMapping } from '../../text/values.ts';
import { showList } from '../../text/wording.ts';
import { defineCheck, warnOnly } from './check.ts';
import { readStructuredOutput } from './structured-output.ts';

type JsonSchema = Record<string, unknown>;

export const jsonSchemaCheck = defineCheck({
  // The type is that of the loaded value. A user may also write the path of a file.
  schema: Type.Unsafe<JsonSchema>({
    type: ['object', 'string'],
    description:
      'The structured output follows this JSON Schema, given inline or as a file. The draft is 2020-12, unless `$schema` names another.',
  }),
  reads: 'answer',
  criterion: 'json_schema',
  load: async (schema, readSchema) => (typeof schema === 'string' ? readSchema(schema) : schema),
  async validate(schema) {
    try {
      await compileSchema(schema);
    } catch (error) {
      const fix = 'correct the schema, or name its draft in `$schema`';
      return [{ message: `json_schema: ${errorMessage(error)}`, fix }];
    }
    const unknown = await findUnknownKeywords(schema);
    if (unknown.length === 0) return [];
    const message = `json_schema: ${showList(unknown)} is no keyword of JSON Schema, so it checks nothing`;
    const fix = 'correct it, put the fields of an object under `properties`, or start a key of your own with x-';
    const checksNothing = Object.keys(schema).every((key) => key === '$schema' || unknown.includes(key));
    return checksNothing ? [{ message, fix }] : warnOnly([{ message, fix }]);
  },
  async run(schema, evidence) {
    const keys = isMapping(schema.properties) ? Object.keys(schema.properties) : [];
    // With no `type`, keywords such as `required` would let any number pass.
    const scalar = schema.type !== undefined || ['enum', 'const', 'anyOf', 'oneOf'].some((key) => key in schema);
    const list = [schema.type ?? (schema.items && 'array')].flat().includes('array');
    const output = readStructuredOutput(evidence, { list, keys, scalar });
    const validate = await compileSchema(schema);
    if (withinRegexLimit('json_schema', () => validate(output))) return undefined;
    return showList((validate.errors ?? []).map((error) => describeSchemaError(error, 'the output')));
  },
});
