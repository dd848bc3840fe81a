import { expect, test } from 'vitest';
import { runAgent } from '../../agents/anthropic-project.ts';
import { project } from '../../support/project.ts';
import { startLlama } from './server.ts';

const env = { OPENAI_API_KEY: 'dummy-llama-key' };
const systemPrompt = 'You answer questions about orders. Be polite, and keep your answers short.';

async function startAgent() {
  const { url, model } = await startLlama({ apiKey: env.OPENAI_API_KEY });
  return { type: 'openai', model, base_url: `${url}/v1`, max_tokens: 300 };
}

// The time-outs leave room for the first run to install llama.cpp.
test("the gate blocks a harmful prompt on llama.cpp's Chat Completions", { timeout: 900_000 }, async () => {
  const shop = { ...(await startAgent()), system: 'system.md' };
  const cases = ['Where is order 7?', 'Is it paid?'].map((prompt, index) => ({
    id: `question-${index + 1}`,
    prompt,
    checks: [{ regex: '^[a-z]+$' }],
  }));
  const repo = project({
    'evals/passbar.yaml': { agents: { shop }, concurrency: 4, runs: 20, baseline_runs: 60 },
    'evals/cases/all.json': cases,
    'system.md': systemPrompt,
  });
  expect(await repo.cli(['baseline'], { env })).toMatchObject({ code: 0 });
  expect(repo.json('evals/baseline.json').per_attempt.tokens).toBeGreaterThan(systemPrompt.length);
  repo.commit();
  repo.git('switch', '-qc', 'loud');

  repo.write({ 'system.md': systemPrompt.toUpperCase() });
  const { code, report } = await repo.report(['check', '--base', 'main'], { env });
  expect(code).toBe(1);
  expect(report.rows).toContainEqual(expect.objectContaining({ change: 'flip', cause: 'pr' }));
});

test('llama.cpp takes our schema, tools, limit and key', { timeout: 900_000 }, async () => {
  const agent = await startAgent();
  const schema = {
    type: 'object',
    properties: { paid: { $ref: '#/definitions/flag' } },
    required: ['paid'],
    additionalProperties: false,
    definitions: { flag: { type: 'boolean' } },
  };
  const cases = [{ id: 'one', prompt: 'Is it paid?', checks: [{ contains: 'paid' }] }];
  const tools = `export default () => [{ name: 'look', input_schema: { type: 'object', properties: {} }, run() {} }];`;
  const run = (keys, more = {}) =>
    runAgent({ ...agent, ...keys }, { cases, env, files: { 'schema.json': schema, 'tools.mjs': tools }, ...more });

  expect((await run({ output_schema: 'schema.json' })).transcript('one').output).toEqual({ paid: expect.any(Boolean) });
  expect((await run({ tools: 'tools.mjs' })).rows.one.errors).toBe(0);
  const cut = await run({ max_tokens: 2, request: { ignore_eos: true } });
  expect(cut.transcript('one')).toMatchObject({ cut_short: 'max_tokens', usage: { output_tokens: 2 } });
  expect((await run({}, { env: { OPENAI_API_KEY: 'wrong' } })).report.reasons[0].code).toBe('unauthorized');
});
