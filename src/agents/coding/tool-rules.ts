import type { CodingDefinition } from './types.ts';

/** An entry of `allowed_tools`: `Edit`, or `Bash(npm test*)`. */
export interface ToolRule {
  tool: string;
  pattern?: string | undefined;
}

/** A judge gets no tools. By default an agent gets the read-only ones, and may write its `output_file`. */
export function parseToolRules(definition: CodingDefinition, readOnly: string[], hasRole: boolean): ToolRule[] {
  if (hasRole) return [];
  const { allowed_tools, output_file } = definition;
  return (allowed_tools ?? [...readOnly, ...(output_file ? [`Write(${output_file})`] : [])]).map((entry) => {
    const [, tool = entry, pattern] = /^([^(]+)\((.*)\)$/s.exec(entry) ?? [];
    return { tool, pattern };
  });
}
