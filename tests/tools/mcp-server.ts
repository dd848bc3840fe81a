/** Answers one message of an MCP client. It uses nothing outside itself, so its source can run in another process. */
export function answerMcp({ id, method, params }) {
  const say = (text, more = {}) => ({ result: { content: [{ type: 'text', text: String(text) }], ...more } });
  const tools = {
    count() {
      globalThis.mcpCalls = (globalThis.mcpCalls ?? 0) + 1;
      return say(globalThis.mcpCalls);
    },
    pid: () => say(process.pid),
    refuse: () => say('There are no pens.', { isError: true }),
    throw: () => ({ error: { code: -32603, message: 'The database is locked.' } }),
    crash() {
      console.error('out of pens');
      process.exit(7);
    },
  };
  const serverInfo = { name: 'shop', version: '1' };
  const methods = {
    initialize: () => ({
      result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo },
    }),
    'tools/list': () => ({
      result: { tools: Object.keys(tools).map((name) => ({ name, inputSchema: { type: 'object' } })) },
    }),
    'tools/call': () => tools[params.name](),
  };
  return id === undefined ? undefined : { jsonrpc: '2.0', id, ...methods[method]() };
}

/** Many servers print a line of their own among the messages. */
export const stdioServer = `import { createInterface } from 'node:readline';
${answerMcp}
console.log('The server has started.');
console.log('{"level":30,"msg":"Listening"}\\n42\\nnull');
for await (const line of createInterface({ input: process.stdin })) {
  const reply = answerMcp(JSON.parse(line));
  if (reply) console.log(JSON.stringify(reply));
}`;

/** Answers as a server that speaks only protocol 2026-07-28. */
export function answerStateless({ id, method }) {
  const cacheable = { ttlMs: 0, cacheScope: 'private' };
  const result = {
    'server/discover': {
      ...cacheable,
      supportedVersions: ['2026-07-28'],
      capabilities: { tools: {} },
      instructions: 'Count.',
    },
    'tools/list': { ...cacheable, tools: [{ name: 'count', inputSchema: { type: 'object' } }] },
    'tools/call': { content: [{ type: 'text', text: '7' }] },
  }[method];
  const error = { code: -32601, message: 'No such method.' };
  return { jsonrpc: '2.0', id, ...(result ? { result: { ...result, resultType: 'complete' } } : { error }) };
}

export function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
