import { agentTypes, getAgentType, listFileSettings } from '../../agents/registry.ts';
import type { AgentDefinition } from '../../core/agent.ts';
import type { Problem } from '../../core/errors.ts';
import { collectProblems, type Document, getPart, problemAt, showJson } from '../../documents/document.ts';
import { readSchemaFile } from '../../documents/parse.ts';
import { validProperties } from '../../documents/schema/validate.ts';
import { normalizePath } from '../../system/files/paths.ts';
import { requirePath } from '../../system/files/read.ts';
import { isPythonModule } from '../../system/host/runtime.ts';
import { suggest } from '../../text/names.ts';
import { isMapping } from '../../text/values.ts';
import { checkPromptFile } from './prompt-file.ts';

const isType = (type: unknown): type is string => typeof type === 'string' && Object.hasOwn(agentTypes, type);

/** Reads an agent or the judge. The result is complete only if nothing was added to `problems`. */
export function readAgent(document: Document, sandbox: string | undefined, problems: Problem[]): AgentDefinition {
  const type = getPart(document, 'type');
  if (!isType(type.value)) {
    const message = type.value
      ? `\`${type.name}\` is ${showJson(type.value)}, which is not a type of agent.`
      : `\`${document.name}\` has no \`type\`.`;
    problems.push(problemAt(type, message, suggest(type.value, Object.keys(agentTypes))));
    const prompt = isMapping(document.value) && document.value.prompt;
    return { type: 'command', ...(typeof prompt === 'string' && { prompt }) };
  }
  const { schema, findProblems } = getAgentType({ type: type.value });
  const { description: _description, why: _why, ...value } = document.value as Record<string, unknown>;
  const known = problems.length;
  const agent: Record<string, unknown> = validProperties(schema, { ...document, value }, problems);
  // A key with a wrong value is left out, and would be reported a second time as missing.
  if (problems.length === known) problems.push(...(findProblems?.({ ...agent, type: type.value }, document) ?? []));
  for (const [key] of listFileSettings({ ...agent, type: type.value })) agent[key] = normalizePath(`${agent[key]}`);
  if (sandbox && 'sandbox' in schema.properties) agent.sandbox ??= sandbox;
  return { ...agent, type: type.value };
}

/** Notes each file that a definition names and that is missing, outside the project or not a JSON Schema. */
export async function checkAgentFiles(root: string, agent: AgentDefinition, document: Document, problems: Problem[]) {
  for (const [key, file] of listFileSettings(agent)) {
    if (key === 'tools' && isPythonModule(file)) {
      const fix = 'Serve Python tools under `mcp_servers`, or make the whole agent a Python `module`.';
      problems.push(problemAt(getPart(document, key), '`tools` must be a JavaScript or TypeScript module.', fix));
    }
    const check = () => (key === 'output_schema' ? readSchemaFile(root, file) : requirePath(root, file, 'file'));
    const checkPrompt = () => checkPromptFile(root, agent, file);
    await collectProblems<unknown>(problems, key === 'prompt_file' ? checkPrompt : check, getPart(document, key));
  }
}
