import { isDeepStrictEqual } from 'node:util';
import type { jsonSchemaValidator } from '@modelcontextprotocol/client';
import { type CallToolResult, Client, ProtocolError, type Tool } from '@modelcontextprotocol/client';
import manifest from '../../../package.json' with { type: 'json' };
import type { AgentContext, Attachment, AttemptContext } from '../../core/agent.ts';
import { AttemptError, errorMessage } from '../../core/errors.ts';
import type { Toolbox, ToolResult, ToolSource } from '../../core/tools.ts';
import { parseOrUndefined } from '../../text/embedded-json.ts';
import { createToolCheck, type Schema, type SchemaCheck } from '../../text/json-schema.ts';
import { isMapping } from '../../text/values.ts';
import { type Connection, connectToCommand, connectToUrl } from './connection.ts';
import { fitInputSchema } from './input-schema.ts';
import type { McpServer } from './settings.ts';

/** The attempt has its own time limit. This is the longest delay that a timer takes. */
const timeout = 2 ** 31 - 1;

/** This version of the protocol has no handshake. */
const statelessProtocol = { pin: '2026-07-28' };

/** A server that refused the handshake gets twice that time, and this much more, to answer without one. */
const patienceMs = 3000;

/** The SDK would check results with no time limit, so the toolbox checks them. */
const noValidator: jsonSchemaValidator = {
  getValidator: () => (data) => ({ valid: true, data: data as never, errorMessage: undefined }),
};

/** The tools of one MCP server. `variables` names what a server's command may see of the environment. */
export async function openMcpTools(
  title: string,
  server: McpServer,
  variables: string[] | undefined,
  context: AgentContext,
): Promise<ToolSource> {
  const connect = server.command
    ? connectToCommand(title, server.command, variables, context)
    : await connectToUrl(title, server, context);

  async function open(attempt: AttemptContext, mode: 'legacy' | typeof statelessProtocol): Promise<Toolbox> {
    const { signal } = attempt;
    const startedAt = performance.now();
    const connection = await connect(attempt);
    const client = new Client(
      { name: 'passbar', version: manifest.version },
      { versionNegotiation: { mode }, jsonSchemaValidator: noValidator },
    );
    // The first request of the stateless protocol does not heed the signal.
    const abort = () => void connection.close();
    signal.addEventListener('abort', abort);
    try {
      signal.throwIfAborted();
      await client.connect(connection.transport, { signal, timeout });
      const offersTools = client.getServerCapabilities()?.tools;
      const { tools } = offersTools ? await client.listTools(undefined, { signal, timeout }) : { tools: [] };
      return await createToolbox(client, selectTools(title, tools, server.tools), connection, signal);
    } catch (error) {
      const explained = signal.aborted
        ? signal.reason
        : error instanceof AttemptError
          ? error
          : connection.explain(error);
      const isRefused = !client.getServerCapabilities() && explained.source === 'agent' && !signal.aborted;
      await connection.close();
      if (!isRefused || mode !== 'legacy') throw explained;
      return openStateless(attempt, explained, performance.now() - startedAt);
    } finally {
      signal.removeEventListener('abort', abort);
    }
  }

  /** The handshake comes first, because an older server may crash or stay silent on any other first request. */
  async function openStateless(attempt: AttemptContext, refusal: Error, refusalMs: number): Promise<Toolbox> {
    const silence = new AbortController();
    const timer = setTimeout(() => silence.abort(refusal), 2 * refusalMs + patienceMs);
    try {
      const signal = AbortSignal.any([attempt.signal, silence.signal]);
      const toolbox = await open({ ...attempt, signal }, statelessProtocol);
      knownMode = statelessProtocol;
      return toolbox;
    } catch (error) {
      throw /negotiation/i.test(errorMessage(error)) ? refusal : error;
    } finally {
      clearTimeout(timer);
    }
  }

  let knownMode: Parameters<typeof open>[1] = 'legacy';
  return { open: (attempt) => open(attempt, knownMode), async close() {} };
}

function selectTools(title: string, tools: Tool[], wanted: string[] | undefined): Tool[] {
  const missing = wanted?.find((name) => !tools.some((tool) => tool.name === name));
  if (missing !== undefined) throw new AttemptError('agent', `${title} has no tool named ${missing}.`);
  return tools.filter(({ name }) => wanted?.includes(name) ?? true);
}

async function createToolbox(
  client: Client,
  tools: Tool[],
  connection: Connection,
  signal: AbortSignal,
): Promise<Toolbox> {
  const checks = new Map<string, { input?: SchemaCheck; output?: SchemaCheck }>();
  // The server checks its input too, so a schema that cannot be compiled here does no harm.
  const compile = (schema?: Schema) => schema && createToolCheck(schema).catch(() => undefined);
  for (const { name, inputSchema, outputSchema } of tools)
    checks.set(name, { input: await compile(inputSchema), output: await compile(outputSchema) });

  return {
    tools: tools.map(({ name, description, inputSchema }) => ({
      name,
      description,
      input_schema: fitInputSchema(inputSchema),
    })),
    instructions: client.getInstructions(),
    async call(name, input) {
      const problem = isMapping(input) ? checks.get(name)?.input?.(input) : 'it must be object';
      if (problem) return { error: 'invalid_arguments', result: `Invalid input: ${problem}` };
      const started = performance.now();
      const result = await client
        .callTool({ name, arguments: input as Record<string, unknown> }, { signal, timeout })
        .then(
          (reply) => toToolResult(reply, checks.get(name)?.output),
          (error): ToolResult => {
            signal.throwIfAborted();
            // The server answered with an error, so it still works, and the model may try something else.
            if (error instanceof ProtocolError) return { error: 'failed', result: error.message };
            throw connection.explain(error);
          },
        );
      return { ...result, duration_ms: Math.round(performance.now() - started) };
    },
    close: connection.close,
  };
}

const modelsRead = /^(image\/(png|jpeg|gif|webp)|application\/pdf)$/;

/** The model gets images and PDFs as files. The text, which transcripts keep, has a line for each file. */
function toToolResult({ content, structuredContent, isError }: CallToolResult, check?: SchemaCheck): ToolResult {
  const problem = !isError && check?.(structuredContent);
  if (problem) return { error: 'failed', result: `The result does not match the tool's output schema: ${problem}` };
  const attachments: Attachment[] = [];
  function describeFile(mediaType = 'binary data', data: string): string {
    if (!modelsRead.test(mediaType)) return `[${mediaType}, which the model cannot read]`;
    attachments.push({ name: `result.${mediaType.split('/')[1]}`, mediaType, data } as Attachment);
    return `[${mediaType}]`;
  }
  const parts = content.map((block) => {
    if (block.type === 'text') return block.text;
    if (block.type === 'image' || block.type === 'audio') return describeFile(block.mimeType, block.data);
    if (block.type !== 'resource') return JSON.stringify(block);
    return 'text' in block.resource ? block.resource.text : describeFile(block.resource.mimeType, block.resource.blob);
  });
  if (structuredContent !== undefined && !isRepeated(structuredContent, parts))
    parts.push(JSON.stringify(structuredContent));
  const result = parts.filter(Boolean).join('\n') || (isError ? 'The tool failed.' : '');
  return { result, ...(isError && { error: 'failed' }), attachments };
}

/** Most servers give their structured content as text too. Python's SDK puts a value that is no object under `result`. */
function isRepeated(structured: unknown, texts: string[]): boolean {
  const values = texts.map((text) => parseOrUndefined(text) ?? text);
  const forms = [...texts, ...values, texts, values].flatMap((value) => [value, { result: value }]);
  return forms.some((form) => isDeepStrictEqual(form, structured));
}
