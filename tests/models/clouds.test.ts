import { join } from 'node:path';
import { expect, test } from 'vitest';
import { completeReply } from '../../src/models/scripted/replies.ts';
import { anthropicMessages } from '../../src/models/wire/anthropic-messages.ts';
import { runAgent } from '../agents/anthropic-project.ts';
import { httpServer } from '../support/http-server.ts';
import { project } from '../support/project.ts';

const model = 'claude-sonnet-5-6';
const message = { json: anthropicMessages.writeReply(completeReply({ text: 'ok' }, { model, messages: [] })) };

/** Every test gives dummy credentials. These variables make sure that no SDK asks a metadata server for others. */
const noMetadata = { AWS_EC2_METADATA_DISABLED: 'true', METADATA_SERVER_DETECTION: 'none' };
const awsKeys = {
  AWS_REGION: 'eu-west-1',
  AWS_ACCESS_KEY_ID: 'dummy-id',
  AWS_SECRET_ACCESS_KEY: 'dummy-secret',
  AWS_SESSION_TOKEN: 'dummy-session',
};
const google = { CLOUD_ML_REGION: 'global', GOOGLE_CLOUD_PROJECT: 'shop' };
const vertexPath = `/projects/shop/locations/global/publishers/anthropic/models/${model}:rawPredict`;
const signed = (service) => ({
  authorization: expect.stringMatching(`^AWS4-HMAC-SHA256 Credential=dummy-id/\\d+/eu-west-1/${service}/`),
  'x-amz-security-token': 'dummy-session',
});

async function runOn(keys, env, answer = () => message) {
  const { url, requests } = await httpServer(answer);
  const agent = { type: 'anthropic', model, base_url: url, headers: { 'x-team': 'shop' }, ...keys };
  const all = { ...noMetadata, ANTHROPIC_API_KEY: 'dummy-key-of-another-provider', ...env };
  return { ...(await runAgent(agent, { env: all })), requests };
}

test.each([
  [
    { provider: 'bedrock', model: `global.anthropic.${model}` },
    awsKeys,
    `/model/global.anthropic.${model}/invoke`,
    signed('bedrock'),
  ],
  [
    { provider: 'bedrock' },
    { AWS_REGION: 'eu-west-1', AWS_BEARER_TOKEN_BEDROCK: 'dummy' },
    `/model/${model}/invoke`,
    { authorization: 'Bearer dummy' },
  ],
  [{ provider: 'bedrock-mantle' }, awsKeys, '/v1/messages', signed('bedrock-mantle')],
  [
    { provider: 'vertex', api_key_env: 'ACCESS' },
    { ...google, ACCESS: 'dummy' },
    vertexPath,
    { authorization: 'Bearer dummy' },
  ],
  [{ provider: 'foundry' }, { ANTHROPIC_FOUNDRY_API_KEY: 'dummy' }, '/v1/messages', { 'x-api-key': 'dummy' }],
  [
    { provider: 'foundry' },
    { ANTHROPIC_FOUNDRY_AUTH_TOKEN: 'dummy' },
    '/v1/messages',
    { authorization: 'Bearer dummy' },
  ],
])('%j logs in, retries and knows the price', async (keys, env, path, headers) => {
  const throttled = { status: 429, headers: { 'retry-after': '0' }, json: { message: 'Too many requests' } };
  const { code, rows, requests } = await runOn(keys, env, ({ number }) => (number === 1 ? throttled : message));
  expect([code, rows.one.attempts.length]).toEqual([0, 1]);
  expect(rows.one.attempts[0].usd).toBeGreaterThan(0);
  expect(requests[1]).toMatchObject({ path, headers: { ...headers, 'x-team': 'shop' } });
  expect(JSON.stringify(requests)).not.toContain('another-provider');
});

test("Vertex takes the credentials file that Google's login step writes", async () => {
  const login = await httpServer(() => ({ json: { access_token: 'dummy-access', expires_in: 3600 } }));
  const folder = project({ token: 'dummy-identity' });
  const account = {
    type: 'external_account',
    audience: 'dummy-audience',
    subject_token_type: 'urn:ietf:params:oauth:token-type:jwt',
    token_url: login.url,
    credential_source: { file: join(folder.dir, 'token') },
  };
  const GOOGLE_APPLICATION_CREDENTIALS = folder.write({ 'account.json': account }).path('account.json');
  const { code, requests } = await runOn({ provider: 'vertex' }, { ...google, GOOGLE_APPLICATION_CREDENTIALS });
  expect([code, requests[0].headers.authorization]).toEqual([0, 'Bearer dummy-access']);
});

test.each([
  [{ provider: 'bedrock' }, { ...awsKeys, AWS_REGION: '' }, 'Set AWS_REGION'],
  [{ provider: 'vertex' }, { ...google, GOOGLE_APPLICATION_CREDENTIALS: 'gone.json' }, 'no cloud credentials'],
  [{ provider: 'foundry' }, {}, 'Set ANTHROPIC_FOUNDRY_API_KEY'],
])('%j stops at once when its login is incomplete', async (keys, env, text) => {
  const { code, report, requests } = await runOn(keys, env);
  expect([code, requests]).toEqual([3, []]);
  expect(report.reasons[0]).toMatchObject({ code: 'missing_key', message: expect.stringContaining(text) });
});

test('refused AWS credentials stop the run, and are redacted', async () => {
  const refusal = { status: 403, json: { message: 'The token dummy-session has expired' } };
  const { report } = await runOn({ provider: 'bedrock' }, awsKeys, () => refusal);
  expect(report.reasons[0].message).toMatch(/token \[redacted\] has expired.*Check the AWS credentials/);
});

test('a scripted run needs no cloud', async () => {
  const files = { 's.json': { default: [{ replies: ['ok'] }] } };
  const agent = { type: 'anthropic', provider: 'bedrock', model, script: 's.json' };
  expect((await runAgent(agent, { files, env: noMetadata, flags: ['--scripted'] })).code).toBe(0);
});

test.each([
  ['us.anthropic.claude-sonnet-4-20250514-v1:0', 'bedrock-2023-05-31'],
  ['global.anthropic.claude-opus-4-6-v1', 'bedrock-2023-05-31'],
  ['anthropic.claude-3-5-haiku-20241022-v1:0', 'bedrock-2023-05-31'],
  ['global.anthropic.claude-opus-4-7', '2026-10-21'],
  [model, '2026-10-21'],
])('Bedrock is asked for %s with the version %s', async (model, version) => {
  const { requests } = await runOn({ provider: 'bedrock', model }, awsKeys);
  expect(requests[0].body.anthropic_version).toBe(version);
});

test.each([
  [{ type: 'anthropic' }, '/v1/messages'],
  [{ type: 'anthropic', provider: 'bedrock' }, `/model/${model}/invoke`],
  [{ type: 'openai' }, '/chat/completions'],
])("%j keeps the query of `base_url`, and shows a failure's message", async (keys, path) => {
  const { url, requests } = await httpServer(() => ({ status: 400, json: [{ error: { message: 'Too odd.' } }] }));
  const env = { ...noMetadata, ...awsKeys, ANTHROPIC_API_KEY: 'dummy-key', OPENAI_API_KEY: 'dummy-key' };
  const { rows } = await runAgent({ ...keys, model, base_url: `${url}/team/?api-version=1` }, { env });
  expect(requests[0].path).toBe(`/team${path}?api-version=1`);
  expect(rows.one.attempts[0].reason).toMatch(/400 Too odd.$/);
});
