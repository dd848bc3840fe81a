import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createFetch, createModelFetch } from '../../src/system/http/fetch.ts';

describe.each([createFetch, createModelFetch].map((create) => [create.name, create]))('%s', (_, create) => {
  /** Starts a reply, and leaves the rest of it to the test. */
  async function start({ status = 200, signal = undefined } = {}) {
    const server = createServer().listen(0, '127.0.0.1');
    onTestFinished(() => server.close().closeAllConnections());
    await once(server, 'listening');
    const sent = create({})(`http://127.0.0.1:${server.address().port}/`, { signal });
    const [, reply] = await once(server, 'request');
    reply.writeHead(status).flushHeaders();
    return { reply, response: await sent };
  }

  test('each part of a reply arrives before the next is sent', async () => {
    const { reply, response } = await start();
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (const part of ['one', 'two']) {
      reply.write(part);
      expect((await reader.read()).value).toBe(part);
    }
    reply.end();
    expect((await reader.read()).done).toBe(true);
  });

  test('a reader that stops closes the connection', async () => {
    const { reply, response } = await start();
    await Promise.all([once(reply, 'close'), response.body.cancel()]);
    expect(reply.writableEnded).toBe(false);
  });

  test('a signal ends a reply that has begun', async () => {
    const stop = new AbortController();
    const { response } = await start({ signal: stop.signal });
    stop.abort(new Error('too slow'));
    await expect(response.text()).rejects.toThrow(/too slow|aborted/);
  });

  test('a reply that is cut short is an error', async () => {
    const { reply, response } = await start();
    reply.write('half', () => reply.destroy());
    await expect(response.text()).rejects.toThrow();
  });

  test('a reply may have no body', async () => {
    const { response } = await start({ status: 204 });
    expect([response.status, await response.text()]).toEqual([204, '']);
  });
});
