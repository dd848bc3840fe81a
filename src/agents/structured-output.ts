import type { AttemptContext } from '../core/agent.ts';
import { readSchemaFile } from '../documents/parse.ts';
import { createSchemaCheck, type SchemaCheck } from '../text/json-schema.ts';
import { withinRegexLimit } from '../text/pattern.ts';

/** Puts the judge's or the simulated user's instructions into the prompt, where passbar cannot set the system prompt. */
export function addRoleInstructions(prompt: string, role: AttemptContext['role']): string {
  if (!role) return prompt;
  const format = `Reply with one JSON object that follows this schema:\n${JSON.stringify(role.schema)}`;
  return [role.instructions, format, prompt].join('\n\n');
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
