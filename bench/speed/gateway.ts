// Times one request at a time, straight to a model and through the gateway.
import { setTimeout as sleep } from 'node:timers/promises';
import { startGateway } from '../../src/models/gateway/gateway.ts';
import { createLiveUpstream, listLiveRoutes } from '../../src/models/gateway/live.ts';
import { serveOnLoopback } from '../../src/models/gateway/server.ts';
import { playReplies } from '../../src/models/scripted/replies.ts';
import { median } from '../median.ts';
import type { Section } from './time.ts';
import { withFolder } from './time.ts';

const requests = 500;
const mostAddedMs = 2;
/** A stream's last piece comes this long after its first, so a gateway that held it back would show. */
const streamMs = 10;

const prompt = 'A rule of the system prompt. '.repeat(300);

export async function compareGateway(): Promise<Section> {
  const play = playReplies(() => ({ text: 'ok' }));
  const model = await serveOnLoopback(async (request, signal) => {
    const reply = await play(request, signal);
    if (!/event-stream/.test(reply.headers['content-type'] ?? '')) return reply;
    async function* slowly() {
      yield ': start\n\n';
      await sleep(streamMs);
      yield* reply.body;
    }
    return { ...reply, body: slowly() };
  });
  const env = { ANTHROPIC_BASE_URL: model.url };
  const routes = await withFolder({}, (folder) => listLiveRoutes(folder, env));
  const gateway = await startGateway({ routes, env, prices: {} });
  const lane = gateway.openLane(createLiveUpstream(routes, env), { meter: undefined, isOwnCounted: false });

  async function timeRequest(url: string | undefined, stream: boolean): Promise<number> {
    const body = JSON.stringify({ model: 'claude-sonnet-5-6', stream, system: prompt, messages: [] });
    const started = performance.now();
    let firstPiece = 0;
    const response = await fetch(`${url}/v1/messages`, { method: 'POST', body });
    for await (const _piece of response.body ?? []) firstPiece ||= performance.now();
    return (stream ? firstPiece : performance.now()) - started;
  }

  const section: Section = {
    columns: ['Until', 'Straight', 'Through the gateway', 'Added', 'Target'],
    rows: [],
    missed: [],
  };
  for (const [name, stream] of [
    ['A whole reply', false],
    ['The first piece of a stream', true],
  ] as const) {
    const [straight, through]: [number[], number[]] = [[], []];
    for (let made = 0; made < requests; made++) {
      straight.push(await timeRequest(model.url, stream));
      through.push(await timeRequest(lane.env.ANTHROPIC_BASE_URL, stream));
    }
    const added = median(through) - median(straight);
    const figures = [median(straight), median(through), added].map((ms) => `${ms.toFixed(2)} ms`);
    section.rows.push([name, ...figures, `≤ ${mostAddedMs} ms`]);
    if (added > mostAddedMs) section.missed.push(`${name}: the gateway adds too much`);
  }
  await Promise.all([gateway.close(), model.close()]);
  return section;
}
