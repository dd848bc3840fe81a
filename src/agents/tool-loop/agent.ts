import type { Agent, AgentContext } from '../../core/agent.ts';
import { AttemptError, errorMessage, UsageError } from '../../core/errors.ts';
import type { Toolbox } from '../../core/tools.ts';
import type { Transcript } from '../../core/transcript.ts';
import { connectModel, type Provider } from '../../models/model.ts';
import { readProjectFile } from '../../system/files/read.ts';
import type { SchemaCheck } from '../../text/json-schema.ts';
import { openModuleTools } from '../../tools/module.ts';
import { loadOutputSchema } from '../structured-output.ts';
import { runToolLoop, type ToolLoop } from './loop.ts';
import type { ToolLoopDefinition } from './types.ts';

const rejectToolCall: Toolbox['call'] = async (name) => ({
  error: 'unknown_tool',
  result: `No tool is named ${name}.`,
});

/** An agent that is a model, a system prompt and tools. It works the same with every provider. */
export async function createToolLoopAgent(
  provider: Provider,
  definition: ToolLoopDefinition,
  context: AgentContext,
): Promise<Agent> {
  const { root, prices } = context;
  const modelFor = connectModel(provider, definition, context);
  const systemPrompt = definition.system && readProjectFile(root, definition.system).trim();
  const structured = definition.output_schema ? await loadSchema(provider, root, definition.output_schema) : undefined;
  const toolSource = definition.tools ? openModuleTools(definition.tools, context) : undefined;

  return {
    async start(attempt) {
      const { judging, signal } = attempt;
      const model = modelFor(attempt);
      const system = [systemPrompt, judging?.instructions].filter(Boolean).join('\n\n') || undefined;
      const outputSchema = judging ? provider.convertSchema(judging.schema) : structured?.schema;
      const toolbox = await toolSource?.open(attempt);
      const loop: ToolLoop = {
        model: definition.model,
        maxTurns: definition.max_turns ?? 20,
        prices,
        history: [...(attempt.messages ?? [])],
        generate: (messages) => model.generate({ system, messages, tools: toolbox?.tools, outputSchema }, signal),
        callTool: toolbox?.call ?? rejectToolCall,
      };
      return {
        async send(turn) {
          const transcript = await runToolLoop(loop, turn);
          // Grading reads a judge's verdict from its answer.
          if (structured && !judging && !transcript.cut_short)
            transcript.output = parseOutput(transcript, structured.check);
          if (toolbox) transcript.state = await toolbox.state();
          return transcript;
        },
        close: async () => toolbox?.close(),
      };
    },
    close: async () => toolSource?.close(),
  };
}

/** The API enforces only a part of JSON Schema. It is sent that part, and the reply is checked against the whole. */
async function loadSchema(provider: Provider, root: string, file: string) {
  const { schema, fault } = await loadOutputSchema(root, file);
  try {
    return { schema: provider.convertSchema(schema), check: fault };
  } catch (error) {
    throw new UsageError({ file, message: errorMessage(error), fix: 'Give every part of the schema a `type`.' });
  }
}

function parseOutput(transcript: Transcript, check: SchemaCheck): unknown {
  let output: unknown;
  try {
    output = JSON.parse(transcript.answer);
  } catch {
    throw new AttemptError('agent', 'The answer is not the JSON that `output_schema` asks for.', transcript);
  }
  const problem = check(output);
  if (problem)
    throw new AttemptError('agent', `The structured output does not match \`output_schema\`: ${problem}.`, transcript);
  return output;
}
