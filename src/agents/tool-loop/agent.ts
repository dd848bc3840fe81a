import { transformJSONSchema } from '@anthropic-ai/sdk/lib/transform-json-schema';
import type { Tool } from '@anthropic-ai/sdk/resources/messages';
import type { Agent, AgentContext, AttemptRequest } from '../../core/agent.ts';
import { AttemptError, messageOf, UsageError } from '../../core/errors.ts';
import type { Transcript } from '../../core/transcript.ts';
import { modelClient } from '../../models/anthropic/model.ts';
import { readProjectFile } from '../../system/files/read.ts';
import type { SchemaCheck } from '../../text/json-schema.ts';
import type { AgentDefinition } from '../agent-types.ts';
import { loadOutputSchema } from '../structured-output.ts';
import { type Conversation, converse } from './conversation.ts';

const noTools: Conversation['runTool'] = async (name) => ({
  error: 'unknown_tool',
  result: `No tool is named ${name}.`,
});

export async function anthropicAgent(definition: AgentDefinition<'anthropic'>, context: AgentContext): Promise<Agent> {
  const { model, max_tokens = 8192, max_turns: maxTurns = 20, tools: file } = definition;
  const connect = modelClient(definition, context);
  const ownSystem = definition.system && readProjectFile(context.root, definition.system).trim();
  const typed = definition.output_schema ? await typedOutput(context.root, definition.output_schema) : undefined;
  const host = file ? (await import('../../system/host/host.ts')).openHost(context) : undefined;

  async function talk(request: AttemptRequest, tools?: Tool[], runTool = noTools): Promise<Transcript> {
    const { prompt, judging } = request;
    const system = [ownSystem, judging?.instructions].filter(Boolean).join('\n\n') || undefined;
    const schema = judging ? transformJSONSchema(judging.schema) : typed?.schema;
    const output_config = schema && { format: { type: 'json_schema' as const, schema } };
    const create = connect(request);
    const send: Conversation['send'] = (messages) =>
      create({ model, max_tokens, system, tools, output_config, messages });
    const transcript = await converse({ prompt, model, maxTurns, prices: context.prices, send, runTool });
    // Grading reads a judge's verdict from its answer.
    if (typed && !judging && !transcript.cut_short) transcript.output = readOutput(transcript, typed.fault);
    return transcript;
  }

  return {
    async attempt(request) {
      if (!host || !file) return talk(request);
      const { caseId, attempt, signal, secret } = request;
      const argument = { caseId, attempt, workspace: await request.workspace.path() };
      return host.visit({ file, signal, secret }, async (ask) => {
        const tools = await ask<Tool[]>({ do: 'open_tools', file, argument });
        const transcript = await talk(request, tools, (name, input) => ask({ do: 'run_tool', name, input }));
        return { ...transcript, state: await ask({ do: 'read_state' }) };
      });
    },
    close: async () => host?.close(),
  };
}

/** The API enforces a part of JSON Schema, so it is sent that part, and the reply is checked against the whole. */
async function typedOutput(root: string, file: string) {
  const { schema, fault } = await loadOutputSchema(root, file);
  try {
    return { schema: transformJSONSchema(schema), fault };
  } catch (error) {
    throw new UsageError({ file, message: messageOf(error), fix: 'give every part of the schema a `type`' });
  }
}

function readOutput(transcript: Transcript, check: SchemaCheck): unknown {
  let output: unknown;
  try {
    output = JSON.parse(transcript.answer);
  } catch {
    throw new AttemptError('agent', 'The answer is not the JSON that `output_schema` asks for.', transcript);
  }
  const fault = check(output);
  if (fault) throw new AttemptError('agent', `The typed output breaks \`output_schema\`: ${fault}.`, transcript);
  return output;
}
