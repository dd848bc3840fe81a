import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/**
 * A loopback server that logs requests and injects faults. `answer(request)` gives `{ status, headers, json }`, or
 * `bytes` in place of `json`.
 *
 * A fault has `on` (a pattern for "POST /issues/1/comments"), `times` (1), and one of: `status` with `message` (or
 * `json`) and `headers`; `drop: 'reset' | 'hang' | 'cut'`; or `before()`, which only runs first. With `after: true` the request is
 * carried out before the fault strikes. A fault may also be a function of the request that returns such an object.
 */
export async function startProxy(repoPath, answer) {
  const requests = [];
  const faults = [];

  function faultFor(request) {
    for (const fault of faults) {
      if (typeof fault === 'function') return fault(request);
      if (fault.on.test(request.line) && fault.times-- > 0) return fault;
    }
  }

  const server = createServer(async (incoming, outgoing) => {
    const { pathname, searchParams: query } = new URL(incoming.url, 'http://127.0.0.1');
    const bytes = await buffer(incoming);
    const raw = String(bytes);
    const request = {
      method: incoming.method,
      url: incoming.url,
      line: `${incoming.method} ${decodeURIComponent(pathname).replace(repoPath, '')}`,
      token: incoming.headers.authorization?.split(' ')[1],
      query,
      raw,
      bytes,
      body: raw && !pathname.startsWith('/blob/') ? JSON.parse(raw) : undefined,
    };
    requests.push(request);

    const fault = faultFor(request) ?? {};
    await fault.before?.();
    let reply;
    if (fault.after || fault.drop === 'cut' || !(fault.status || fault.drop)) reply = await answer(request);
    if (fault.drop === 'hang') return;
    if (fault.drop === 'reset') return void incoming.socket.destroy();
    if (fault.status) reply = { ...fault, json: fault.json ?? { message: fault.message ?? 'Injected fault' } };

    const body = reply.bytes ?? JSON.stringify(reply.json) ?? '';
    const type = reply.json ? 'application/json' : 'application/octet-stream';
    outgoing.writeHead(reply.status ?? 200, { 'content-type': type, ...reply.headers });
    if (fault.drop === 'cut') outgoing.write(body.slice(0, 1), () => incoming.socket.destroy());
    else outgoing.end(body);
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => void server.close().closeAllConnections());

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    fault: (fault) => void faults.push(typeof fault === 'function' ? fault : { times: 1, ...fault }),
  };
}
