import type { Agent, AgentContext, Meter, UserTurn } from '../../core/agent.ts';
import { AttemptError } from '../../core/errors.ts';
import { sumCosts } from '../../core/spend.ts';
import type { Toolbox, ToolSpec } from '../../core/tools.ts';
import { listToolArguments } from '../../core/tools.ts';
import type { Price, Transcript } from '../../core/transcript.ts';
import { answerOnly, noUsage } from '../../core/transcript.ts';
import { isSchemaRefused } from '../../models/api-errors.ts';
import type { Provider } from '../../models/model.ts';
import { connectModel } from '../../models/model.ts';
import { computeCost } from '../../models/prices.ts';
import type { ModelMessage, ModelReply } from '../../models/wire/wire.ts';
import { readProjectFile } from '../../system/files/read.ts';
import { askForJson, loadOutputSchema } from '../structured-output.ts';
import type { ToolLoopDefinition } from './definition.ts';
import { readOutput } from './output.ts';
import { offerTools, openTools } from './tools.ts';

/** An agent that is a model, a system prompt and tools. It works the same with every provider. */
export async function createToolLoopAgent(
  provider: Provider,
  definition: ToolLoopDefinition,
  context: AgentContext,
): Promise<Agent> {
  const { root, prices } = context;
  const modelFor = await connectModel(provider, definition, context);
  const systemPrompt = definition.system ? readProjectFile(root, definition.system).trim() : definition.system_message;
  const structured = definition.output_schema ? await loadOutputSchema(root, definition.output_schema) : undefined;
  const toolSource = await openTools(definition, context);
  const refusedSchemas = new Set<string>();

  return {
    async start(attempt) {
      const { role, signal } = attempt;
      const model = modelFor(attempt);
      // The API is sent the part of the schema that it enforces. If there is none, the prompt asks for the JSON.
      const schema = role?.schema ?? structured?.schema;
      const isAsked = !schema || definition.json_in_prompt || refusedSchemas.has(JSON.stringify(schema));
      let outputSchema = isAsked ? undefined : provider.convertSchema(schema);
      const toolbox = await toolSource.open(attempt);
      const offered = offerTools(toolbox.tools);
      const tools = offered.size > 0 ? [...offered].map(([name, tool]) => ({ ...tool, name })) : undefined;
      const writePrefix = () => {
        const json = schema && !outputSchema && askForJson(schema);
        const system = [systemPrompt, toolbox.instructions, role?.instructions, json].filter(Boolean).join('\n\n');
        return { system: system || undefined, tools };
      };

      async function generate(messages: ModelMessage[]): Promise<ModelReply> {
        try {
          return await model.generate({ ...writePrefix(), messages, outputSchema }, signal);
        } catch (error) {
          if (!outputSchema || !isSchemaRefused(error)) throw error;
          outputSchema = undefined;
          const reply = await generate(messages);
          refusedSchemas.add(JSON.stringify(schema));
          return reply;
        }
      }

      await model.waitForCache?.(writePrefix());
      const loop: ToolLoop = {
        model: definition.model,
        maxTurns: definition.max_turns ?? 20,
        prices,
        history: [...(attempt.messages ?? [])],
        meter: attempt.meter,
        generate,
        offered,
        callTool: toolbox.call,
      };
      return {
        async send(turn) {
          const transcript = await runToolLoop(loop, turn);
          // Grading reads a judge's verdict from its answer.
          if (structured && !role && !transcript.cut_short) {
            transcript.output = await readOutput(transcript, structured, outputSchema === undefined);
          }
          transcript.available_tools = toolbox.tools.map(({ name }) => name);
          transcript.tool_arguments = tools && listToolArguments(tools);
          transcript.state = await toolbox.state?.();
          return transcript;
        },
        close: toolbox.close,
      };
    },
    close: toolSource.close,
  };
}

interface ToolLoop {
  /** The model that is asked for. */
  model: string;
  maxTurns: number;
  prices: Record<string, Price>;
  /** The conversation so far. The loop only ever appends to it. */
  history: ModelMessage[];
  meter: Meter | undefined;
  generate(history: ModelMessage[]): Promise<ModelReply>;
  /** The tools, by the names that the model knows. */
  offered: Map<string, ToolSpec>;
  callTool: Toolbox['call'];
}

/** Runs the model and its tools until it answers the prompt. An `AttemptError` carries the transcript up to the error. */
async function runToolLoop(loop: ToolLoop, { prompt, attachments }: UserTurn): Promise<Transcript> {
  const transcript = answerOnly('');
  transcript.messages.push({ role: 'user', text: prompt });
  loop.history.push({ role: 'user', text: prompt, attachments });
  try {
    const stopReason = await takeTurns(loop, transcript);
    if (stopReason !== 'end_turn' && stopReason !== 'stop_sequence') transcript.cut_short = stopReason;
    return transcript;
  } catch (error) {
    throw error instanceof AttemptError ? new AttemptError(error.source, error.message, transcript) : error;
  }
}

/** Returns why the model stopped. */
async function takeTurns(loop: ToolLoop, transcript: Transcript): Promise<string> {
  let pausedText = '';
  for (let turn = 1; ; turn++) {
    const reply = await generate(loop, transcript);
    const { text, stopReason } = reply;
    // A model may end its turn with no text, and an API refuses a later turn if the history has such a message.
    if (text || stopReason !== 'end_turn') loop.history.push({ role: 'assistant', text, reply });
    if (text) transcript.messages.push({ role: 'assistant', text });
    transcript.answer = pausedText + text;
    transcript.stop_details = reply.stopDetails;

    if (stopReason === 'schema_enforcement_failed') {
      throw new AttemptError('agent', `The model stopped with ${stopReason}.`);
    }
    if (stopReason !== 'tool_use' && stopReason !== 'pause_turn') return stopReason;
    if (turn >= loop.maxTurns) return 'max_turns';
    pausedText = stopReason === 'pause_turn' ? transcript.answer : '';
    if (stopReason === 'tool_use') loop.history.push(await callTools(reply, loop, transcript));
  }
}

/** The calls run one after another, so that tools which share state give the same result every time. */
async function callTools({ toolCalls }: ModelReply, loop: ToolLoop, transcript: Transcript): Promise<ModelMessage> {
  if (toolCalls.length === 0) throw new AttemptError('api', 'The model stopped to use a tool, and named none.');
  const results = [];
  for (const { id, name: called, input } of toolCalls) {
    const name = loop.offered.get(called)?.name ?? called;
    const { attachments, ...result } = await loop.callTool(name, input);
    const call = { name, arguments: input, ...result };
    transcript.tool_calls.push(call);
    transcript.messages.push({ role: 'tool', text: call.result ?? '' });
    results.push({ callId: id, text: call.result ?? '', failed: call.error !== undefined, attachments });
  }
  return { role: 'tool', results };
}

/** Asks the model within the budget, and adds the cost to the transcript. */
async function generate(loop: ToolLoop, transcript: Transcript): Promise<ModelReply> {
  const charge = await loop.meter?.();
  const reply = await loop.generate(loop.history).catch((error) => {
    charge?.(0);
    throw error;
  });
  const { usage, model = loop.model } = reply;
  const cost = usage ? computeCost([model, loop.model], usage, loop.prices) : { usage: noUsage, usd: null };
  charge?.(cost.usd);
  Object.assign(transcript, { model }, sumCosts([transcript, cost]));
  return reply;
}
