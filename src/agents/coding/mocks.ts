import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import type { MockedTool, Mocks } from '../../core/agent.ts';

export interface MockServer {
  /** The server's name as the case gives it. */
  name: string;
  url: string;
  tools: string[];
}

interface RpcRequest {
  id?: string | number;
  method: string;
  params?: { name?: string; protocolVersion?: string };
}

function answer({ method, params }: RpcRequest, tools: Map<string, MockedTool>): object {
  if (method === 'initialize') {
    const serverInfo = { name: 'mock', version: '1' };
    return { result: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo } };
  }
  if (method === 'tools/list') {
    const list = [...tools].map(([name, { description, input_schema }]) => ({
      name,
      description,
      inputSchema: { type: 'object', ...input_schema },
    }));
    return { result: { tools: list } };
  }
  const tool = method === 'tools/call' && tools.get(params?.name ?? '');
  if (!tool) return method === 'ping' ? { result: {} } : { error: { code: -32601, message: 'Not found.' } };
  const { error, result = '' } = tool;
  const text = error ?? (typeof result === 'string' ? result : JSON.stringify(result));
  return { result: { content: [{ type: 'text', text }], isError: error !== undefined } };
}

/** Serves a case's `mocks` as MCP servers on a loopback port. The results are in no file that the agent could read. */
export async function startMockServers(mocks: Mocks): Promise<{ servers: MockServer[]; close(): Promise<void> }> {
  const all = Object.entries(mocks).map(([name, tools]) => ({
    name,
    tools: new Map(
      Object.entries(tools).map(([tool, mock]) => [tool, typeof mock === 'string' ? { result: mock } : mock]),
    ),
  }));
  if (all.length === 0) return { servers: [], async close() {} };

  const server = createServer(async (request, response) => {
    const tools = all[Number(request.url?.slice(1))]?.tools;
    const message = request.method === 'POST' && ((await json(request).catch(() => {})) as RpcRequest | undefined);
    if (!tools || !message) return response.writeHead(405).end();
    if (message.id === undefined) return response.writeHead(202).end();
    const reply = { jsonrpc: '2.0', id: message.id, ...answer(message, tools) };
    return response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    servers: all.map(({ name, tools }, index) => ({
      name,
      url: `http://127.0.0.1:${port}/${index}`,
      tools: [...tools.keys()],
    })),
    close: async () => server.close().closeAllConnections(),
  };
}
