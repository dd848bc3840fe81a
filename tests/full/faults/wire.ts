import { completeReply } from '../../../src/models/scripted/replies.ts';
import { anthropicMessages } from '../../../src/models/wire/anthropic-messages.ts';
import { chatCompletions } from '../../../src/models/wire/chat-completions.ts';

// These are the faults of each kind of server, and how they look on the wire. A number is an HTTP status.

const network = ['reset', 'cut'];

/** The manual gives each of these to the API, so none may count against the agent. */
export const apiFaults = {
  model: [408, 409, 422, 429, 429, 500, 502, 503, 504, 529, ...network, 'hang', 'empty', 'html', 'error in 200'],
  service: [429, 502, 503, 504, ...network],
  relay: [429, 500, 529, ...network],
  mcp: [429, 502, 503, 504, ...network],
};

/** These are the agent's own, or the simulated user's. */
export const ownFaults = {
  model: [400, 413],
  service: [400, 500, 'hang', 'empty', 'html'],
  relay: ['throw', 'exit', 'hang', 'block', 'rubbish', 'noise'],
  mcp: [404, 500, 'hang', 'html'],
  stdio: ['exit', 'hang', 'rubbish', 'noise'],
  build: ['exit', 'noise'],
};

/** No later request can succeed after one of these. */
export const refusals = { model: [401, 402, 403, 404], service: [401, 403], relay: [401, 402], mcp: [401, 403] };

/** Turns a reply of the model into the body that this kind of server sends. */
export function toBody(server, path, reply) {
  if (server !== 'model') return { reply: reply.text };
  const wire = path.endsWith('/chat/completions') ? chatCompletions : anthropicMessages;
  return wire.writeReply(completeReply(reply, { model: 'claude-sonnet-5-6', messages: [] }));
}

export function answerMcp({ id, method, params }) {
  const results = {
    initialize: {
      protocolVersion: params?.protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: 'shop', version: '1' },
    },
    'tools/list': { tools: [{ name: 'look', inputSchema: { type: 'object' } }] },
    'tools/call': { content: [{ type: 'text', text: 'seen' }] },
  };
  return { jsonrpc: '2.0', id, result: results[method] };
}

/** Sends `body`, or what the fault makes of it. `noise` is the text of an error. */
export function send(response, { body, fault, noise, asEvent }) {
  const error = JSON.stringify({ error: { message: noise }, message: noise });
  const headers = { 'content-type': 'application/json', 'retry-after': '0' };
  if (typeof fault === 'number') return response.writeHead(fault, headers).end(error);
  if (fault === 'hang') return;
  if (fault === 'reset') return response.socket?.resetAndDestroy();
  if (fault === 'html') return response.writeHead(200, { 'content-type': 'text/html' }).end(`<h1>${noise}</h1>`);
  const text = asEvent ? `event: message\ndata: ${JSON.stringify(body)}\n\n` : JSON.stringify(body);
  response.writeHead(200, asEvent ? { 'content-type': 'text/event-stream' } : headers);
  if (fault === 'cut') return response.write(text.slice(0, text.length / 2), () => response.destroy());
  return response.end({ empty: '', 'error in 200': error }[fault] ?? text);
}
