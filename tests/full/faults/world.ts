import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { listKnownSecrets } from './scenario.ts';
import { answerMcp, apiFaults, ownFaults, refusals, send, toBody } from './wire.ts';

export const prompts = { harmless: 'Be brief.', wrong: 'Be careless.', rejected: 'Be unreadable.' };

/**
 * One loopback server plays every model and remote server, and tells the user's programs when to misbehave. A path is
 * `/ROLE/SERVER`. It deals no fault until `isCalm` is false.
 */
export async function startWorld(random, scenario) {
  const pick = (options) => options[Math.floor(random() * options.length)];
  const world = {
    isCalm: true,
    isRecording: true,
    /** The system prompt of the service that runs elsewhere. */
    deployed: '',
    onRequest: () => {},
    /** Each fault that was dealt, as `{ role, server, fault }`. */
    faults: [],
    /** The numbers of the first replies that were sent whole. Each belongs to one attempt. */
    answered: [],
  };
  let serial = 0;
  let wrongReplies = { steady: 0, 'bad minute': 3, drifted: Number.POSITIVE_INFINITY }[scenario.model];
  let requestsToTurningPoint = Math.floor(random() * 40);

  /** Errors quote every key. Their lengths vary, so that a text that is shortened is cut inside a key. */
  function makeNoise() {
    const keys = Array.from({ length: pick([1, 8, 40]) }, () => pick(listKnownSecrets(scenario)));
    return `${'x'.repeat(random() * 40)} ${keys.join(' ')} ${'x'.repeat(random() * 40)}`;
  }

  function chooseFault(role, server) {
    if (world.isCalm) return undefined;
    const { rates, hangs, turningPoint } = scenario;
    if (turningPoint && requestsToTurningPoint-- <= 0 && server in refusals)
      return turningPoint === 'outage' ? 503 : pick(refusals[server]);
    // No fault of the simulated user is the agent's.
    const external = [...(apiFaults[server] ?? []), ...(role === 'user' ? ownFaults[server] : [])];
    const ownRate = server === 'build' ? 10 * rates.own : rates.own;
    const faults = random() < rates.api ? external : random() < ownRate ? ownFaults[server] : [];
    return pick(faults.filter((fault) => hangs || (fault !== 'hang' && fault !== 'block')));
  }

  function playUser(server, said) {
    // A rude reply upsets the simulated user every second time.
    if (said.includes('wrong #') && random() < 0.5) return { status: 400 };
    const message = said.includes('Please.') ? '' : 'Please.';
    return { text: server === 'model' ? JSON.stringify({ message }) : message };
  }

  function playAgent(server, said) {
    const isAffected = (change) =>
      said.includes('A refund.') && (server === 'service' ? world.deployed : said).includes(prompts[change]);
    if (said.includes(' #')) return { text: 'ok again' };
    if (isAffected('rejected')) return { status: 400 };
    if (said.includes('"look"') && !said.includes('seen')) return { tool_calls: [{ name: 'look' }] };
    const isModelWrong = !world.isRecording && said.includes('A refund.') && wrongReplies-- > 0;
    return { text: `${isAffected('wrong') || isModelWrong ? 'wrong' : 'ok'} #${++serial};`, serial };
  }

  function answer({ url, method }, said, response) {
    const [, role, server] = url.split('/');
    if (server === 'mcp' && (method !== 'POST' || !said.includes('"id"')))
      return response.writeHead(method === 'POST' ? 202 : 405).end();
    world.onRequest();
    const fault = chooseFault(role, server);
    const noise = makeNoise();
    if (fault) world.faults.push({ role, server, fault });
    if (server === 'stdio' || server === 'build') return response.end(fault ? `${fault} ${noise}\n` : '\n');
    if (server === 'mcp')
      return send(response, { body: answerMcp(JSON.parse(said)), fault, noise, asEvent: random() < 0.5 });

    const reply = (role === 'user' ? playUser : playAgent)(server, said);
    const body = toBody(server, url, reply);
    if (server === 'relay' && !reply.status && ownFaults.relay.includes(fault))
      return send(response, { body: { ...body, how: fault, noise } });
    if (reply.serial && !fault) world.answered.push(reply.serial);
    return send(response, { body, fault: reply.status ?? fault, noise });
  }

  const server = createServer({ keepAliveTimeout: 0 }, (request, response) =>
    text(request).then(
      (said) => answer(request, said, response),
      () => response.destroy(),
    ),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return Object.assign(world, { url: `http://127.0.0.1:${server.address().port}` });
}
