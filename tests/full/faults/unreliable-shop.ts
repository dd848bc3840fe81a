import { config, modelKey, shop } from '../../action/shop.ts';
import { blows, concurrency } from './run.ts';

const misbehave = `
import { spawn } from 'node:child_process';
export function misbehave(how) {
  if (how === 'throw') throw new Error('broken');
  if (how === 'exit') process.exit(0);
  if (how === 'hang') return new Promise(() => spawn('sleep', ['600']));
  while (how === 'spin');
}`;

const tools = `
import { misbehave } from './misbehave.mjs';
export default () => [{ name: 'look', input_schema: { type: 'object' }, run: async ({ how }) => (await misbehave(how)) ?? 'seen' }];`;

/** Notes each attempt that it has seen to the end, as the journal should. */
const verifier = `
import { appendFileSync } from 'node:fs';
import { misbehave } from './misbehave.mjs';
export default async ({ answer, caseId, attempt }) => {
  await misbehave(answer.split(' ')[1]);
  appendFileSync(process.env.HOME + '/verified', caseId + ' ' + attempt + '\\n');
  return { pass: true };
};`;

const cases = ['total', 'refund', 'status'].map((id) => ({
  id,
  prompt: id,
  checks: [{ contains: 'ok' }],
  verify: 'agent/verify.mjs',
}));

const modelFaults = [
  { status: 429, retry_after: 0 },
  { status: 500 },
  { status: 529 },
  { fault: 'reset' },
  { fault: 'hang' },
  { fault: 'cut' },
];
const userFaults = ['throw', 'exit', 'hang', 'spin'];
const gitHubFaults = [
  { status: 403, message: 'Resource not accessible by integration' },
  { status: 422 },
  { status: 429, headers: { 'retry-after': '1' } },
  ...[{ status: 500 }, { status: 502 }, { drop: 'reset' }].flatMap((fault) => [fault, { ...fault, after: true }]),
  { drop: 'cut' },
];

/** A shop whose model, tools, verifier and GitHub all fail at random. When `broken`, or told to, the agent gets "refund" wrong. Its answers quote the key. */
export async function unreliableShop(random) {
  const pick = (options) => options[Math.floor(random() * options.length)];
  const agent = { ...config.agents.shop, tools: 'agent/tools.mjs' };
  const site = await shop({
    baseline: false,
    files: {
      'evals/passbar.yaml': { agents: { shop: agent }, baseline_runs: 4, concurrency, timeout: 60 },
      'evals/cases/shop.json': cases,
      '.github/workflows/accept.yml': 'mode: accept',
      'agent/misbehave.mjs': misbehave,
      'agent/tools.mjs': tools,
      'agent/verify.mjs': verifier,
    },
  });
  const withTimeout = (timeout) => ({ 'evals/passbar.yaml': { ...site.repo.json('evals/passbar.yaml'), timeout } });

  const world = { broken: false, rates: {}, onRequest: () => {} };
  const strikes = (where) => random() < world.rates[where];
  site.model.reply = ({ prompt, system, body }) => {
    world.onRequest();
    if (strikes('model')) return pick(modelFaults);
    const how = strikes('user') ? pick(userFaults) : 'fine';
    if (body.messages.length === 1) return { tool_calls: [{ name: 'look', arguments: { how } }] };
    const isWrong = prompt === 'refund' && (world.broken || system.includes('Be wrong.'));
    return `${isWrong ? 'wrong fine' : `ok ${how}`} ${modelKey}`;
  };
  await site.cli('baseline');
  site.push('main', withTimeout(3));
  site.hub.fault(() => {
    world.onRequest();
    return strikes('github') ? pick(gitHubFaults) : undefined;
  });

  /** Runs the Action with fresh fault rates, and deals it a blow just after a random request. */
  async function runUnreliably(event, inputs, requests = 45) {
    world.rates = { model: pick([0, 0.05, 0.3]), user: pick([0, 0, 0.05]), github: pick([0, 0.2, 0.5]) };
    const running = site.run(event, { inputs });
    const blow = pick(Object.keys(blows));
    let countdown = Math.floor(random() * requests);
    const delay = random() * 40;
    world.onRequest = () => {
      if (countdown-- === 0) setTimeout(() => blows[blow](running.child), delay);
    };
    const result = await running;
    return { ...result, blow: countdown < 0 ? blow : 'none' };
  }

  /** Ends the faults, and on `branch` the short time-out that hangs need. */
  function calmDown(branch) {
    Object.assign(world, { rates: {}, onRequest: () => {} });
    if (branch) site.push(branch, withTimeout(60));
  }

  return { ...site, world, runUnreliably, calmDown };
}
