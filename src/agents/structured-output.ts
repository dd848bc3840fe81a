import type { AttemptContext } from '../core/agent.ts';
import { AttemptError } from '../core/errors.ts';
import type { Transcript } from '../core/transcript.ts';
import { readSchemaFile } from '../documents/parse.ts';
import { createSchemaCheck, type SchemaCheck } from '../text/json-schema.ts';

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
  return { schema, fault: await createSchemaCheck(schema, 'output_schema') };
}

/** The agent has finished, and its answer is not the structured output that it must give. */
export const toOutputError = (message: string, transcript: Transcript): AttemptError =>
  Object.assign(new AttemptError('agent', message, transcript), { stage: 'output' as const });

export const askForJson = (schema: object): string =>
  `Reply with JSON that follows this schema:\n${JSON.stringify(schema)}`;
