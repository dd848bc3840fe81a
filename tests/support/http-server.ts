import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/**
 * A server on loopback until the test ends. `answer` gets `{ method, path, headers, body, number }`, where a JSON body is
 * parsed. It returns `{ status, headers, json }`, or `{ text }` in place of `json`.
 */
export async function httpServer(answer) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { method, url: path, headers } = request;
    const raw = await text(request);
    const body = headers['content-type']?.includes('json') && raw ? JSON.parse(raw) : raw;
    requests.push({ method, path, headers, body, number: requests.length + 1 });
    const reply = await answer(requests.at(-1));
    response.writeHead(reply.status ?? 200, { 'content-type': 'application/json', ...reply.headers });
    response.end(reply.text ?? JSON.stringify(reply.json));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests, server };
}
