import { getAgentType } from '../../agents/registry.ts';
import type { AgentDefinition } from '../../core/agent.ts';
import { UsageError } from '../../core/errors.ts';
import { parseDocument } from '../../documents/parse.ts';
import { readProjectFile } from '../../system/files/read.ts';
import { tryReading } from '../../system/imports/file-tree.ts';
import { toMapping } from '../../text/values.ts';

export function readPromptFile(root: string, file: string): Pick<AgentDefinition, 'prompt' | 'system_message'> {
  const text = readProjectFile(root, file);
  const value = /\.(json|ya?ml)$/.test(file) ? parseDocument(file, text).value : [{ role: 'user', content: text }];
  const messages = Array.isArray(value) ? value.map(toMapping) : [];
  const [prompt, system] = messages.map(({ content }) => (typeof content === 'string' ? content.trim() : '')).reverse();
  if (!prompt || system === '' || !/^(system,)?user$/.test(messages.map(({ role }) => role).join())) {
    const fix = 'Write text, or in JSON or YAML a list of `role` and `content`: `system` (optional), and then `user`.';
    throw new UsageError({ file, message: 'This file is not a prompt template.', fix });
  }
  return { prompt, ...(system && { system_message: system }) };
}

/** Throws if the file cannot be read, or if a part of it would not be sent. */
export function checkPromptFile(root: string, agent: AgentDefinition, file: string): void {
  const { system_message: system } = readPromptFile(root, file);
  const refuse = (message: string, fix: string) => {
    throw new UsageError({ file, message, fix });
  };
  if (agent.prompt) refuse('The agent has both `prompt` and `prompt_file`.', 'Remove one.');
  if (system && ('system' in agent || !getAgentType(agent).fileKeys.includes('system')))
    refuse('The agent has a system prompt of its own.', 'Remove the system message from this file.');
}

/**
 * Adds what the `prompt_file` says in this version of the project. The config's own definition stays as it was written,
 * so that an edit to the file is a change to the harness and not to the config. Loading a suite reports a bad file.
 */
export const withPromptFile = (root: string, agent: AgentDefinition): AgentDefinition => ({
  ...agent,
  ...tryReading(() => (agent.prompt_file ? readPromptFile(root, agent.prompt_file) : undefined)),
});
