import Type, { type Static } from 'typebox';
import type { AgentDefinition } from '../../core/agent.ts';
import { choice, closed, mappingOf, positive, text, texts } from '../../documents/schema/builders.ts';
import { commonKeys, modelKeys } from '../keys.ts';

const mockedTool = Type.Union([
  Type.String(),
  closed({
    result: Type.Optional(Type.Unknown({ description: 'What the tool returns. Anything but text is sent as JSON.' })),
    error: text('The tool fails with this message.'),
    description: text('What the model is told about the tool.'),
    input_schema: Type.Optional(
      Type.Record(Type.String(), Type.Unknown(), { description: "Its arguments' JSON Schema." }),
    ),
  }),
]);

export const mocksSchema = (description: string) =>
  Type.Optional(mappingOf(mappingOf(mockedTool, "The server's tools, by name."), description));

/** The keys that every coding CLI has. */
export const codingKeys = {
  model: text(
    "The model to ask. It overrides the harness's own. For OpenCode it is `provider/model`. Default: what the harness sets, or else the CLI's choice.",
  ),
  ...commonKeys,
  ...modelKeys,
  subagent: text('Run this subagent directly, in place of the main agent.'),
  allowed_tools: texts(
    "The tools that the agent and its subagents may use, in the CLI's own syntax. Default: the read-only ones.",
  ),
  mocks: mocksSchema(
    "Stand-ins for MCP servers in all its cases, written like a case's `mocks`, which replace them by server.",
  ),
  output_file: text('A JSON file in the workspace, in which the agent writes its structured output.'),
  max_usd: positive('The most that one attempt may cost, in US dollars, including subagents. Default: no limit.'),
  cli_version: text('The exact version of the CLI that must be installed. Default: any.'),
  sandbox: choice(
    ['auto', 'required', 'off'],
    "`auto`, `required` or `off`. Where bubblewrap does not work, `auto` refuses only a case that allows a shell. Default: the suite's `sandbox`.",
  ),
};

export type CodingDefinition = Static<Type.TObject<typeof codingKeys>> & Pick<AgentDefinition, 'type' | 'plugins'>;

/** An entry of `allowed_tools`: `Edit`, or `Bash(npm test*)`. */
export interface ToolRule {
  tool: string;
  pattern?: string | undefined;
}

export function parseToolRule(entry: string): ToolRule {
  const [, tool = entry, pattern] = /^([^(]+)\((.*)\)$/s.exec(entry) ?? [];
  return { tool, pattern };
}

/** A judge gets no tools. By default an agent gets the read-only ones, and may write its `output_file`. */
export function parseToolRules(definition: CodingDefinition, readOnly: string[], hasRole: boolean): ToolRule[] {
  if (hasRole) return [];
  const { allowed_tools, output_file } = definition;
  return (allowed_tools ?? [...readOnly, ...(output_file ? [`Write(${output_file})`] : [])]).map(parseToolRule);
}

/** Gives a rule for each of a CLI's own tools that a name stands for. So one case can name `Bash` for several CLIs. */
export const translateRules = (rules: ToolRule[], ownNames: Record<string, string[]>): ToolRule[] =>
  rules.flatMap(({ tool, pattern }) => {
    const names = Object.hasOwn(ownNames, tool.toLowerCase()) ? ownNames[tool.toLowerCase()] : undefined;
    return (names ?? [tool]).map((own) => ({ tool: own, pattern }));
  });
