import type { AttemptContext } from '../core/agent.ts';
import { readSchemaFile } from '../documents/parse.ts';
import { createSchemaCheck, type SchemaCheck } from '../text/json-schema.ts';
import { withinRegexLimit } from '../text/pattern.ts';

/** Puts the judge's instructions into the prompt, for a type of agent whose system prompt passbar cannot set. */
export function addJudgeInstructions(prompt: string, judging: AttemptContext['judging']): string {
  if (!judging) return prompt;
  const format = `Reply with one JSON object that follows this schema:\n${JSON.stringify(judging.schema)}`;
  return [judging.instructions, format, prompt].join('\n\n');
}

export interface OutputSchema {
  schema: Record<string, unknown>;
  fault: SchemaCheck;
}

export async function loadOutputSchema(root: string, file: string): Promise<OutputSchema> {
  const schema = await readSchemaFile(root, file);
  const check = await createSchemaCheck(schema);
  return { schema, fault: (value) => withinRegexLimit('output_schema', () => check(value)) };
}

export const askForJson = (schema: object): string =>
  `Reply with JSON that follows this schema:\n${JSON.stringify(schema)}`;
