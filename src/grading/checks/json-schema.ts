import { isMapping } from '../../suite/document.ts';
import { withinRegexLimit } from '../pattern.ts';
import { typedOutput } from '../typed-output.ts';
import type { Checker } from './check.ts';

export const jsonSchema: Checker<'json_schema'> = async (wanted, evidence) => {
  // A schema given as a file was read when the suite was loaded.
  const schema = wanted as Record<string, unknown>;
  const keys = isMapping(schema.properties) ? Object.keys(schema.properties) : [];
  const output = typedOutput(evidence, { list: schema.type === 'array', keys });
  const { compileSchema } = await import('../../agents/json-schema.ts');
  const faultOf = compileSchema(schema);
  return withinRegexLimit('json_schema', () => faultOf(output));
};
