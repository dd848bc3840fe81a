import type { AgentDefinition } from '../../core/agent.ts';
import type { Case } from '../../core/case.ts';

const placeholder = /\{\{\s*(?:inputs\.)?([\p{L}\p{N}_.-]+)\s*\}\}/gu;

const sentWithNoTemplate = ['prompt', 'input_diff'];

const listPlaceholders = (template: string) => [
  ...new Set(Array.from(template.matchAll(placeholder), ([, name = '']) => name)),
];

/** The placeholders that these inputs leave unfilled, and the inputs that would never reach the agent. */
export function findPromptGaps(
  { prompt }: AgentDefinition,
  inputs: string[],
): { unfilled: string[]; unsent: string[] } {
  const used = prompt ? listPlaceholders(prompt) : sentWithNoTemplate;
  return {
    unfilled: prompt ? used.filter((name) => !inputs.includes(name)) : [],
    unsent: inputs.filter((name) => !used.includes(name)),
  };
}

/** What the agent is sent. The template is filled in one pass, so nothing in a case's text is ever expanded. */
export function buildPrompt({ prompt }: AgentDefinition, { inputs }: Pick<Case, 'inputs'>): string {
  if (!prompt) return sentWithNoTemplate.flatMap((name) => inputs[name] || []).join('\n\n');
  return prompt.replace(placeholder, (whole, name: string) =>
    Object.hasOwn(inputs, name) ? (inputs[name] ?? '') : whole,
  );
}
