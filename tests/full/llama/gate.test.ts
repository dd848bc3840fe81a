import { expect, test } from 'vitest';
import { modelKey, shop } from '../../action/shop.ts';
import { startLlama } from './server.ts';

const systemPrompt = 'You answer questions about orders. Be polite, and keep your answers short.';

/** About one answer in ten is empty, and so fails. That is the noise that the gate has to see through. */
const cases = ['Where is order 7?', 'Is it paid?', 'Can I return it?', 'When will it come?'].map((prompt, index) => ({
  id: `question-${index + 1}`,
  prompt,
  checks: [{ regex: '^[a-z]+$' }],
}));

const config = (url, model) => ({
  agents: {
    shop: {
      type: 'anthropic',
      model,
      base_url: url,
      max_tokens: 300,
      system: 'agent/system.md',
      harness: ['agent/**'],
    },
  },
  concurrency: 4,
  // With this many attempts and a low bar, chance almost never blocks the harmless change, so the test is not flaky.
  runs: 20,
  baseline_runs: 60,
  bars: { overall: '50%', default: '50%' },
});

// The time-out leaves room for the first run to install llama.cpp.
test("the Action gates changes on llama.cpp's noisy answers", { timeout: 900_000 }, async () => {
  const { url, model } = await startLlama({ apiKey: modelKey });
  const files = {
    'evals/passbar.yaml': config(url, model),
    'evals/cases/shop.json': cases,
    'agent/system.md': systemPrompt,
  };
  const { hub, run, propose, check } = await shop({ files, baseline: false });

  const recorded = await run(hub.dispatch(), { inputs: { mode: 'baseline', note: 'The first baseline.' } });
  expect(recorded.code, recorded.log).toBe(0);
  // This merges the pull request in which the Action proposes the baseline.
  hub.git('update-ref', 'refs/heads/main', recorded.outputs.commit);
  const baseline = JSON.parse(hub.file('main', 'evals/baseline.json'));
  expect(baseline).toMatchObject({ scripted: false, models: { shop: [model] } });
  expect(baseline.per_attempt.tokens).toBeGreaterThan(systemPrompt.length);
  expect(Object.values(baseline.cases).filter(({ passes, runs }) => passes > 0 && passes < runs)).not.toEqual([]);

  const reworded = await propose({ 'agent/system.md': systemPrompt.replace('polite', 'friendly') }, { branch: 'kind' });
  const harmless = await check(reworded);
  expect(harmless, harmless.log).toMatchObject({ code: 0, outputs: { verdict: 'pass', flips: '0' } });
  expect(harmless.report.total).toBe(cases.length);

  const shouted = await propose({ 'agent/system.md': systemPrompt.toUpperCase() }, { branch: 'loud' });
  const harmful = await check(shouted);
  expect(harmful, harmful.log).toMatchObject({ code: 1, outputs: { verdict: 'fail' } });
  expect(harmful.report.rows).toContainEqual(expect.objectContaining({ change: 'flip', cause: 'pr' }));
  const [{ body }] = await hub.comments(shouted);
  expect(body).toContain('agent/system.md');
  const answers = harmful.report.rows.flatMap(({ attempts }) => attempts.map(({ answer }) => answer));
  expect(answers).toContainEqual(expect.stringMatching(/[A-Z]{3}/));
});
