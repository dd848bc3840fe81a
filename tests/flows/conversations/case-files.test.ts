import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { loadSuite } from '../../../src/suite/load.ts';
import { publishedSchemas } from '../../../src/suite/published-schemas.ts';
import { everythingIn, marker, sealAll } from '../drift/watched-shop.ts';
import { chat, png } from './chat-project.ts';

const checks = [{ contains: 'reply' }];
const whole = {
  prompt: 'first',
  messages: [{ role: 'assistant', text: 'Welcome.' }],
  attachments: ['evals/fixtures/receipt.png'],
  prompt_checks: checks,
  turns: ['007', { prompt: 'third', checks, attachments: ['evals/fixtures/receipt.png'] }],
  user: { goal: 'Get a refund.', max_turns: 5 },
  checks,
};
const user = `({ turn }) => turn === 4 ? 'more' : ''`;
const readFingerprints = async (repo) => (await loadSuite(repo.dir, 'evals')).cases.map((each) => each.fingerprint);

const noTools = { agents: { shop: { type: 'anthropic', model: 'claude-sonnet-5-6' } } };

test.each([
  [{ user: { goal: 'x' } }, 'no agent to play it'],
  [{ user: { max_turns: 3 } }, 'goal'],
  [{ messages: [{ role: 'system', text: 'x' }] }, 'role'],
  [{ turns: [' '] }, 'says nothing'],
  [{ turns: [{ checks }] }, 'prompt'],
  [{ turns: [{ prompt: 'x', check: checks }] }, 'Did you mean `checks`'],
  [{ turns: [{ prompt: 'x', checks: [{ contains: '' }] }] }, 'checks nothing'],
  [{ turns: [{ prompt: 'x', checks: [{ run: 'true' }] }] }, 'only after the last turn'],
  [{ prompt_checks: checks }, 'only one'],
  [{ attachments: ['evals/fixtures/reciept.png'] }, 'Did you mean evals/fixtures/receipt.png'],
  [{ attachments: ['lfs.png'] }, 'is not a PNG'],
  [{ checks: [{ state: {} }] }, 'checks nothing'],
  [{ checks: [{ state: { a: 1 } }] }, 'cannot report a `state`', noTools],
  [{ turns: [{ prompt: 'x', checks: [{ state: { a: 1 } }] }] }, 'cannot report a `state`', noTools],
])('validate refuses %j', async (keys, message, config = {}) => {
  const files = { 'lfs.png': 'version https://git-lfs.github.com/spec/v1\n' };
  const { code, stderr } = await chat({ checks, ...keys }, { config, files }).cli(['validate']);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/talk\.json:\d+/)]);
  expect(stderr).toContain(message);
});

test('YAML, JSON and CSV give the same case, which the editor schema accepts', async () => {
  const cell = (value) => `"${JSON.stringify(value).replaceAll('"', '""')}"`;
  const csv = `id,prompt,messages,attachments,prompt_checks,turns,user.goal,user.max_turns,contains
csv,first,${cell(whole.messages)},evals/fixtures/receipt.png,${cell(checks)},${cell(whole.turns)},Get a refund.,5,reply\r\n`;
  const yaml = stringify({ id: 'yaml', ...whole }).replace('"007"', '007');
  const repo = chat(whole, { user, files: { 'evals/cases/a.csv': csv, 'evals/cases/b.yaml': yaml } });
  const [first, ...others] = await readFingerprints(repo);
  expect(others).toEqual([first, first]);

  const accepts = new Ajv({ strict: false }).compile(publishedSchemas['cases.schema.json']);
  expect(accepts({ id: 'a', ...whole })).toBe(true);
  expect(accepts({ id: 'a', turns: [{ prompt: 'x', checks: [{ contain: 'x' }] }] })).toBe(false);
});

test('a cell has one turn on each line, and a column for a part of the state', async () => {
  const files = { 'evals/cases/a.csv': 'id,prompt,turns,state.refunds\ncsv,first,"It is SO-7.\nYes, go ahead.",1\n' };
  const repo = chat({ turns: ['It is SO-7.', 'Yes, go ahead.'], checks: [{ state: { refunds: 1 } }] }, { files });
  expect(new Set(await readFingerprints(repo)).size).toBe(1);
});

test('every part of a conversation is in the fingerprint, and an empty part is not', async () => {
  const repo = chat(whole, { user });
  const seen = await readFingerprints(repo);
  const edits = [
    { messages: [] },
    { attachments: [] },
    { prompt_checks: [] },
    { turns: ['007', { ...whole.turns[1], checks: [] }] },
    { turns: ['007', { ...whole.turns[1], attachments: [] }] },
    { user: { ...whole.user, goal: 'Give up.' } },
    { user: { ...whole.user, max_turns: 6 } },
  ];
  for (const edit of edits) seen.push(...(await readFingerprints(repo.setCase({ ...whole, ...edit }))));
  repo.setCase(whole).write({ 'evals/fixtures/receipt.png': Buffer.concat([png, png]) });
  seen.push(...(await readFingerprints(repo)));
  expect(new Set(seen).size).toBe(edits.length + 2);

  const plain = await readFingerprints(repo.setCase({ checks }));
  expect(await readFingerprints(repo.setCase({ checks, messages: [], turns: [], attachments: [] }))).toEqual(plain);
});

test('`case add --from` keeps the whole conversation', async () => {
  const repo = chat(whole, { user });
  await repo.run();
  expect(await repo.cli(['case', 'add', 'again', '--from', 'talk', '--not-contains', 'voucher'])).toMatchObject({
    code: 0,
  });
  expect(parse(repo.read('evals/cases/again.yaml'))).toMatchObject({
    ...whole,
    checks: [...checks, { not_contains: 'voucher' }],
  });

  repo.write({ 'evals/cases/talk.json': null });
  await repo.cli(['case', 'add', 'replay', '--from', 'talk', '--contains', 'sorry']);
  const replay = parse(repo.read('evals/cases/replay.yaml'));
  expect(replay).toMatchObject({ messages: whole.messages, turns: ['007', { prompt: 'third' }, 'more'] });
});

test('a sealed conversation runs with its attachments, and nothing of it is shown or stored', async () => {
  const picture = `evals/fixtures/${marker}.png`;
  const secret = `id: a
prompt: ${marker}
turns: [{ prompt: ${marker}, attachments: ${picture}, checks: [{ contains: 007 }] }]
user: { goal: ${marker} }
checks: [{ not_contains: ${marker} }]`;
  const agent = `({ attachments: [file], prompt, attempt }) => file ? '007 ' + file.data : attempt === 1 ? prompt : 'ok'`;
  const files = { 'evals/holdouts/a.yaml': secret, [picture]: png };
  const repo = chat(
    { expected: 'ok', prompt: 'ok' },
    { agent, user: `({ turn, goal }) => turn === 3 ? goal : ''`, files },
  );
  const key = await sealAll(repo);
  const { stdout, stderr, report } = await repo.report(['baseline'], { env: { PASSBAR_HOLDOUT_KEY: key } });
  expect(report.holdouts).toMatchObject({ passes: 2, runs: 3 });
  expect(JSON.stringify(repo.requests('agent'))).toContain(png.toString('base64'));
  expect(stdout + stderr + JSON.stringify(report) + everythingIn(repo.dir)).not.toContain(marker);
});

test('a latency limit may be longer than the time-out of one turn', async () => {
  const validate = (latency) => chat({ turns: ['second'], checks: [{ latency }] }).cli(['validate']);
  expect([(await validate(400)).code, (await validate(600)).code]).toEqual([0, 2]);
});
