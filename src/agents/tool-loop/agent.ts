import type { Agent, AgentContext } from '../../core/agent.ts';
import type { Transcript } from '../../core/transcript.ts';
import { connectModel, type Provider } from '../../models/model.ts';
import { readProjectFile } from '../../system/files/read.ts';
import { findJsonSpans } from '../../text/embedded-json.ts';
import type { SchemaCheck } from '../../text/json-schema.ts';
import { askForJson, loadOutputSchema, toOutputError } from '../structured-output.ts';
import { runToolLoop, type ToolLoop } from './loop.ts';
import { openTools } from './tools.ts';
import type { ToolLoopDefinition } from './types.ts';

/** An agent that is a model, a system prompt and tools. It works the same with every provider. */
export async function createToolLoopAgent(
  provider: Provider,
  definition: ToolLoopDefinition,
  context: AgentContext,
): Promise<Agent> {
  const { root, prices } = context;
  const modelFor = await connectModel(provider, definition, context);
  const systemPrompt = definition.system && readProjectFile(root, definition.system).trim();
  const structured = definition.output_schema ? await loadOutputSchema(root, definition.output_schema) : undefined;
  const toolSource = await openTools(definition, context);

  return {
    async start(attempt) {
      const { role, signal } = attempt;
      const model = modelFor(attempt);
      // The API is sent the part of the schema that it enforces. If there is none, the prompt asks for the JSON.
      const schema = role?.schema ?? structured?.schema;
      const outputSchema = schema && definition.json_in_prompt !== true ? provider.convertSchema(schema) : undefined;
      const instructions = [systemPrompt, role?.instructions, schema && !outputSchema && askForJson(schema)];
      const system = instructions.filter(Boolean).join('\n\n') || undefined;
      const toolbox = await toolSource.open(attempt);
      const tools = toolbox.tools.length > 0 ? toolbox.tools : undefined;
      await model.waitForCache?.({ system, tools });
      const loop: ToolLoop = {
        model: definition.model,
        maxTurns: definition.max_turns ?? 20,
        prices,
        history: [...(attempt.messages ?? [])],
        generate: (messages) => model.generate({ system, messages, tools, outputSchema }, signal),
        callTool: toolbox.call,
      };
      return {
        async send(turn) {
          const transcript = await runToolLoop(loop, turn);
          // Grading reads a judge's verdict from its answer.
          if (structured && !role && !transcript.cut_short) {
            transcript.output = parseOutput(transcript, structured.fault, outputSchema === undefined);
          }
          transcript.available_tools = toolbox.tools.map(({ name }) => name);
          transcript.state = await toolbox.state?.();
          return transcript;
        },
        close: toolbox.close,
      };
    },
    close: toolSource.close,
  };
}

/** A model that was only asked for JSON may put it in a code block or among words. It must still give just one value. */
function parseOutput(transcript: Transcript, check: SchemaCheck, wasOnlyAsked: boolean): unknown {
  let output: unknown;
  try {
    output = JSON.parse(transcript.answer);
  } catch {
    const spans = wasOnlyAsked ? findJsonSpans(transcript.answer) : [];
    output = spans.length === 1 ? spans[0]?.value : undefined;
  }
  if (output === undefined) {
    throw toOutputError('The answer is not the JSON that `output_schema` asks for.', transcript);
  }
  const problem = check(output);
  if (problem) {
    throw toOutputError(`The structured output does not match \`output_schema\`: ${problem}.`, transcript);
  }
  return output;
}
