import type { TObject } from 'typebox';
import { type AgentDefinition, type AgentType, agentSchemas } from '../../agents/agent-types.ts';
import type { Problem } from '../../core/errors.ts';
import { type Document, noting, partOf, problemAt, shown } from '../../documents/document.ts';
import { readSchemaFile } from '../../documents/parse.ts';
import { soundKeys } from '../../documents/schema/validate.ts';
import { tidyPath } from '../../system/files/paths.ts';
import { existing } from '../../system/files/read.ts';
import { suggest } from '../../text/nearest.ts';
import { isMapping } from '../../text/values.ts';
import { fileKeys } from '../harness/globs.ts';

const isType = (type: unknown): type is AgentType => typeof type === 'string' && Object.hasOwn(agentSchemas, type);

/** An agent or the judge. It is whole only if nothing was added to `problems`. */
export function readAgent(document: Document, sandbox: string | undefined, problems: Problem[]): AgentDefinition {
  const type = partOf(document, 'type');
  if (!isType(type.value)) {
    const message = type.value
      ? `\`${type.name}\` is ${shown(type.value)}, which is not a type of agent.`
      : `\`${document.name}\` has no \`type\`.`;
    problems.push(problemAt(type, message, suggest(type.value, Object.keys(agentSchemas))));
    const prompt = isMapping(document.value) && document.value.prompt;
    return { type: 'command', command: [], ...(typeof prompt === 'string' && { prompt }) };
  }
  const schema: TObject = agentSchemas[type.value];
  const { description: _description, why: _why, ...value } = document.value as Record<string, unknown>;
  const agent: Record<string, unknown> = soundKeys(schema, { ...document, value }, problems);
  for (const key of fileKeys) if (typeof agent[key] === 'string') agent[key] = tidyPath(agent[key]);
  if (sandbox && 'sandbox' in schema.properties) agent.sandbox ??= sandbox;
  return agent as AgentDefinition;
}

/** Notes each file that a definition names and that is missing, outside the project or not a JSON Schema. */
export async function checkAgentFiles(root: string, agent: AgentDefinition, document: Document, problems: Problem[]) {
  for (const [key, file] of Object.entries(agent)) {
    if (!fileKeys.includes(key)) continue;
    const check = () =>
      key === 'output_schema' ? readSchemaFile(root, String(file)) : existing(root, String(file), 'file');
    await noting<unknown>(problems, check, partOf(document, key));
  }
}
