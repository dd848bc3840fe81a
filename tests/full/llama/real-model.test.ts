import { expect, onTestFinished, test } from 'vitest';
import { promptFile, readExample } from '../../../bench/real-model/project.ts';
import { exampleUrl, startRealModel } from '../../../bench/real-model/server.ts';
import { shop } from '../../action/shop.ts';

const options = { inputs: { 'anthropic-api-key': '' }, env: { OPENAI_API_KEY: 'none' } };
const prompt = readExample(promptFile);

// The time-out leaves room for the first run to download the model and build the server.
test('the Action gates the prompt of examples/local-model on a real model', { timeout: 1_800_000 }, async () => {
  const { url, stop } = await startRealModel();
  onTestFinished(stop);
  const files = {
    'evals/passbar.yaml': readExample('evals/passbar.yaml').replace(exampleUrl, url),
    'evals/cases/desk.yaml': readExample('evals/cases/desk.yaml'),
    'evals/cases/shop.json': [],
    [promptFile]: prompt,
  };
  const { hub, run, propose, check } = await shop({ files, baseline: false });

  const inputs = { ...options.inputs, mode: 'baseline', note: 'The first baseline.' };
  const recorded = await run(hub.dispatch(), { ...options, inputs });
  expect(recorded.code, recorded.log).toBe(0);
  // This merges the pull request in which the Action proposes the baseline.
  hub.git('update-ref', 'refs/heads/main', recorded.outputs.commit);
  const baseline = JSON.parse(hub.file('main', 'evals/baseline.json'));
  expect(baseline).toMatchObject({ scripted: false, models: { desk: ['smollm2-135m'] } });

  // Any new wording moves a small model's pass rates, so the harmless change is one that the model cannot see.
  const noted = await propose({ 'agent/notes.md': 'Ask Rosa before you change a fact.' }, { branch: 'notes' });
  const harmless = await check(noted, options);
  expect(harmless, harmless.log).toMatchObject({ code: 0, outputs: { verdict: 'pass', flips: '0' } });
  expect(harmless.report.total).toBeGreaterThanOrEqual(12);

  const shortened = await propose(
    { [promptFile]: prompt.replace('The manager is Rosa.\n', '') },
    { branch: 'shorter' },
  );
  const harmful = await check(shortened, options);
  expect(harmful, harmful.log).toMatchObject({ code: 1, outputs: { verdict: 'fail' } });
  expect(harmful.report.rows).toContainEqual(expect.objectContaining({ id: 'manager', change: 'flip', cause: 'pr' }));
  const [{ body }] = await hub.comments(shortened);
  expect(body).toContain(promptFile);
});
