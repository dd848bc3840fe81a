import { compileSchema, type Schema } from '../../text/json-schema.ts';
import { withinRegexLimit } from '../../text/pattern.ts';
import { isMapping } from '../../text/values.ts';
import { listed } from '../../text/wording.ts';
import type { Checker } from './check.ts';
import { typedOutput } from './structured-output.ts';

export const jsonSchema: Checker<'json_schema'> = async (wanted, evidence) => {
  // A schema given as a file was read when the suite was loaded.
  const schema = wanted as Schema;
  const keys = isMapping(schema.properties) ? Object.keys(schema.properties) : [];
  const output = typedOutput(evidence, { list: schema.type === 'array', keys });
  const validate = await compileSchema(schema);
  if (withinRegexLimit('json_schema', () => validate(output))) return undefined;
  return listed(
    (validate.errors ?? []).map(({ instancePath, message, params }) => {
      const detail = params.additionalProperty ?? params.allowedValues?.join(', ');
      return `${instancePath.slice(1) || 'the output'} ${message}${detail ? ` (${detail})` : ''}`;
    }),
  );
};
