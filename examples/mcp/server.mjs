// This server speaks just enough MCP to need no package. Yours will use an SDK.
import { createInterface } from 'node:readline';

const orders = new Map([['SO-7', 'shipped']]);

const getOrder = {
  name: 'get_order',
  description: 'Gives the status of an order.',
  inputSchema: { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] },
};

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'shop', version: '1' },
  }),
  'tools/list': () => ({ tools: [getOrder] }),
  'tools/call': ({ arguments: { id } }) => ({
    content: [{ type: 'text', text: `Status of ${id}: ${orders.get(id) ?? 'unknown'}` }],
    isError: !orders.has(id),
  }),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: methods[method]?.(params) ?? {} }));
}
