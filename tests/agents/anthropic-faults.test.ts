import { expect, test } from 'vitest';
import { project } from '../support/project.ts';
import { manyCases, okCases, runAgainst } from './anthropic-project.ts';

test('429 on a fifth of requests loses nothing', async () => {
  const { code, report, requests } = await runAgainst(
    ({ number }) => (number % 5 === 0 ? { status: 429, retry_after: 0.01 } : 'ok'),
    { cases: manyCases(81) },
  );
  expect(code).toBe(0);
  expect(report.rows.filter(({ passes, errors }) => passes === 1 && errors === 0)).toHaveLength(81);
  expect(requests).toHaveLength(101);
});

test('a server error, an overload, a reset and a cut body are each retried within the attempt', async () => {
  const faults = {
    error: { status: 500 },
    overload: { status: 529 },
    reset: { fault: 'reset' },
    cut: { fault: 'cut' },
  };
  const seen = new Set();
  const { code, report } = await runAgainst(
    ({ prompt }) => (seen.has(prompt) ? 'ok' : seen.add(prompt) && faults[prompt]),
    { cases: okCases(...Object.keys(faults)) },
  );
  expect([code, report.rows.map(({ attempts }) => attempts.length)]).toEqual([0, [1, 1, 1, 1]]);
});

test("a fault that outlasts its retries is the API's error, and a rejected request is the agent's", async () => {
  const faults = {
    overload: { status: 503, retry_after: 0 },
    rejected: { status: 400, message: 'prompt is too long' },
  };
  const { code, rows } = await runAgainst(({ prompt }) => faults[prompt], { cases: okCases(...Object.keys(faults)) });
  expect(code).toBe(3);
  expect(rows.overload.attempts.map(({ error }) => error)).toEqual(['api', 'api', 'api']);
  expect(rows.rejected.attempts[0]).toMatchObject({ error: 'agent', reason: expect.stringContaining('too long') });
});

test.each([
  ['unauthorized', { status: 401 }],
  ['unauthorized', { status: 403 }],
  ['spend_limit', { status: 402 }],
  ['spend_limit', { status: 429, error_code: 'enforced_spend_limit_reached' }],
  ['spend_limit', { status: 429, error_code: 'contract_spend_limit_reached' }],
  ['spend_limit', { status: 400, message: 'You have reached your specified API usage limits.' }],
  ['unknown_model', { status: 404 }],
  ['unknown_model', { status: 400, message: 'The provided model identifier is invalid.' }],
  ['unauthorized', { status: 400, message: 'anthropic-workspace-id is required when authenticating with this key' }],
  ['unauthorized', { status: 400, error_code: 'organization_on_hold' }],
  ['unauthorized', { status: 400, error_code: 'claude_code_version_too_old' }],
  ['unauthorized', { status: 400, error_code: 'inference_geo_required' }],
  ['unauthorized', { status: 400, message: 'This model requires data retention to be enabled.' }],
])('the run stops at once as %s on %j', async (reason, reply) => {
  const { code, report, requests } = await runAgainst(() => reply, {
    cases: manyCases(30),
    config: { concurrency: 2 },
  });
  expect([code, report.reasons[0].code]).toEqual([3, reason]);
  expect(requests.length).toBeLessThanOrEqual(2);
});

test('the key comes from api_key_env, which cannot name the GitHub token', async () => {
  const env = { TEAM_KEY: 'dummy-team-key', GITHUB_TOKEN: 'dummy-github-token' };
  const own = await runAgainst(() => 'ok', { agent: { api_key_env: 'TEAM_KEY' }, env });
  expect(own.requests.map(({ apiKey }) => apiKey)).toEqual(['dummy-team-key']);

  const token = await runAgainst(() => 'ok', { agent: { api_key_env: 'GITHUB_TOKEN' }, env });
  expect([token.code, token.report.reasons[0].code, token.requests]).toEqual([3, 'missing_key', []]);
});

test('a base URL with no scheme is bad usage, not a fault to retry', async () => {
  const agents = { helper: { type: 'anthropic', model: 'any', base_url: 'localhost:1' } };
  const repo = project({ 'evals/passbar.yaml': { agents }, 'evals/cases/all.json': okCases('one') });
  const { code, stderr } = await repo.cli(['run'], { env: { ANTHROPIC_API_KEY: 'dummy-key' } });
  expect([code, stderr]).toEqual([2, expect.stringContaining('"localhost:1"')]);
});
