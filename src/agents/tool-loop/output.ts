import type { ValidateFunction } from 'ajv';
import type { Transcript } from '../../core/transcript.ts';
import { asText } from '../../models/wire/reading.ts';
import { findJsonSpans, parseOrUndefined } from '../../text/embedded-json.ts';
import { compileSchema } from '../../text/json-schema.ts';
import { withinRegexLimit } from '../../text/pattern.ts';
import type { OutputSchema } from '../structured-output.ts';
import { toOutputError } from '../structured-output.ts';

/** A model that was only asked for JSON may put it in a code block or among words. It must still give just one value. */
export async function readOutput(transcript: Transcript, { schema, fault }: OutputSchema, wasOnlyAsked: boolean) {
  let output = parseOrUndefined(transcript.answer);
  if (output === undefined && wasOnlyAsked) {
    const spans = findJsonSpans(transcript.answer);
    output = spans.length === 1 ? spans[0]?.value : undefined;
  }
  if (output === undefined) {
    throw toOutputError('The answer is not the JSON that `output_schema` asks for.', transcript);
  }
  if (fault(output)) output = restoreLetterCase(output, await compileSchema(schema));
  const problem = fault(output);
  if (problem) {
    throw toOutputError(`The structured output does not match \`output_schema\`: ${problem}.`, transcript);
  }
  return output;
}

/** Even under an enforced schema, Claude may change the letter case of an `enum` or `const` value. */
function restoreLetterCase(output: unknown, validate: ValidateFunction): unknown {
  const root = { output };
  withinRegexLimit('output_schema', () => validate(output));
  for (const { instancePath, params } of validate.errors ?? []) {
    const keys = `output${instancePath}`.split('/').map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
    const key = keys.pop() ?? '';
    const parent = keys.reduce((part, name) => part[name], Object(root));
    const isSame = (one: unknown) =>
      typeof one === 'string' && one.toLowerCase() === asText(parent[key])?.toLowerCase();
    const matches = [params.allowedValues ?? params.allowedValue].flat().filter(isSame);
    if (matches.length === 1) parent[key] = matches[0];
  }
  return root.output;
}
