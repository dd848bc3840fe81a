import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { brotliDecompressSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { appFiles, loopAgent, obey, recordedProject } from '../support/replayed.ts';
import { codes, ids, row } from '../support/toy.ts';

const refactoring = { 'app/finish.mjs': '// Nothing is done here.\nexport const finish = (answer) => answer;\n' };
const withPrompt = (code) => ({ 'app/prompt.mjs': `export const system = () => ${code};\n` });
const places = ({ replay }) => replay.differences.map(({ place, cases }) => `${place}: ${cases}`);
const noKey = {};

/** Fails the second of every four answers to case b. */
function flaky() {
  let answers = 0;
  return (request) =>
    request.prompt === 'b' && request.body.messages.length > 1 && ++answers % 4 === 2 ? 'no' : obey(request);
}

test('a refactoring is green with no key and no call, also where the recording has a failure', async () => {
  const repo = await recordedProject({ model: flaky() });
  repo.write(refactoring);
  const { report, paid, stdout } = await repo.check([], noKey);
  expect([report.verdict, paid, report.replay.unchanged, report.cost.agent.usd]).toEqual(['pass', 0, 2, 0]);
  expect(row(report, 'b')).toMatchObject({ passes: 3, runs: 4, replay: { as_base: true } });
  expect(stdout).toContain('2 of 2 cases send the model exactly what they sent before');
  expect((await repo.check(['--no-reuse'])).paid).toBeGreaterThan(0);
});

test('with no key, the cases that differ are named as not measured', async () => {
  const repo = await recordedProject();
  repo.write({
    'app/tool.mjs': "export const lookUp = ({ id }) => 'Order ' + id + (id === 'b' ? ' is lost.' : ' is paid.');\n",
  });
  const { report } = await repo.check([], noKey);
  expect([report.verdict, report.replay.unchanged, row(report, 'a').pass]).toEqual(['inconclusive', 1, true]);
  expect(report.reasons.map(({ message }) => message).join()).toMatch(/\bb\b/);
  expect(report.replay.differences).toEqual([
    { place: "a tool's result", removed: ['Order b is paid.'], added: ['Order b is lost.'], cases: ['b'] },
  ]);
});

test('a red check shows the difference, stays red for nothing, and its revert is green', async () => {
  const repo = await recordedProject();
  repo.write({ ...withPrompt("'Be kind.'"), ...refactoring });
  const first = await repo.check();
  expect(codes(first.report)).toEqual(['flip a', 'flip b']);
  expect(first.report.replay.differences).toEqual([
    { place: 'the system prompt', removed: ['Always say yes.'], added: [], cases: ['a', 'b'] },
  ]);
  expect(row(first.report, 'a').attribution.file.path).toBe('app/prompt.mjs');

  repo.write({ 'app/tool.mjs': `// A comment.\n${appFiles['app/tool.mjs']}` });
  const again = await repo.check();
  expect([codes(again.report), again.paid]).toEqual([['flip a', 'flip b'], 0]);
  expect(again.report.replay.differences).toEqual(first.report.replay.differences);
  expect(row(again.report, 'a').attribution.file.path).toBe('app/prompt.mjs');

  repo.write({ 'app/prompt.mjs': appFiles['app/prompt.mjs'] });
  const reverted = await repo.check();
  expect([reverted.report.verdict, reverted.paid]).toEqual(['pass', 0]);
});

test('blame pays only for a version that is neither the head nor the base to the model', async () => {
  const repo = await recordedProject();
  repo.write({ ...withPrompt("'Be kind.'"), ...refactoring });
  const { report } = await repo.check();
  const versions = new Set(
    repo
      .read(report.journal)
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).harness),
  );
  expect([...versions].sort()).toEqual(['base', 'head']);

  repo.write({ 'app/tool.mjs': "export const lookUp = () => 'Paid.';\n" });
  const twice = await repo.check();
  expect(row(twice.report, 'a').attribution.file.path).toBe('app/prompt.mjs');
  expect(repo.read(twice.report.journal)).not.toContain('reverted:app/finish.mjs');
  expect((await repo.check()).paid).toBe(0);
});

test('code that spoils the answer is red, though every request is the same', async () => {
  const repo = await recordedProject();
  repo.write({ 'app/finish.mjs': 'export const finish = (text) => text.slice(1);\n' });
  const { report } = await repo.check();
  expect([codes(report), places(report)]).toEqual([['flip a', 'flip b'], ['the answer: a,b']]);
});

test('an old recording does not excuse the revert of a fix', async () => {
  const repo = await recordedProject({ agent: loopAgent, files: { 'prompt.md': 'Be kind.' } });
  repo.write({ 'prompt.md': 'Always say yes.' });
  await repo.run(['baseline']);
  repo.commit();
  repo.git('branch', '-f', 'main');
  repo.write({ 'prompt.md': 'Be kind.' });
  const { report } = await repo.check();
  expect(codes(report)).toEqual(['flip a', 'flip b']);
  expect(row(report, 'a').attempts[0]).toMatchObject({ outcome: 'fail', reused: true });
  // The trial's pairs are made together, so none of them is old.
  expect(row(report, 'a').base_attempts.some(({ reused }) => reused)).toBe(false);
});

test('a recording is read whole, so failures after three passes count, also in the next check', async () => {
  const repo = await recordedProject({ agent: loopAgent, config: { concurrency: 1 }, baselineRuns: 12 });
  let answers = 0;
  repo.model = ({ system, prompt }) => (system.includes('Hurry') && prompt === 'a' && ++answers > 3 ? 'no' : 'yes');
  repo.write({ 'prompt.md': 'Hurry.' });
  await repo.run(['run', '--runs', '12']);
  expect(codes((await repo.check()).report)).toEqual(['flip a']);
  const again = await repo.check();
  expect([codes(again.report), again.paid]).toEqual([['flip a'], 0]);
});

test('an older recording that happens to avoid the change is not picked', async () => {
  const repo = await recordedProject({ model: () => 'yes' });
  repo.model = obey;
  await repo.run(['run']);
  repo.write({ 'app/tool.mjs': "export const lookUp = () => 'Lost.';\n" });
  const { report, paid } = await repo.check();
  expect([report.replay.unchanged, paid > 0]).toEqual([0, true]);
});

test('a trial is not replayed against another base', async () => {
  const repo = await recordedProject({ agent: loopAgent });
  repo.write({ 'prompt.md': 'Be kind.' });
  await repo.check();
  repo.write({ 'prompt.md': 'Please say yes.' }).commit();
  repo.git('branch', '-f', 'main');
  repo.write({ 'prompt.md': 'Be kind.' });
  const { attempts, base_attempts } = row((await repo.check()).report, 'a');
  expect(base_attempts.some(({ reused }) => reused)).toBe(false);
  expect(attempts.filter(({ reused }) => !reused).length).toBeGreaterThanOrEqual(base_attempts.length);
});

test('a fall that the base shares is measured again, so it can end', async () => {
  const repo = await recordedProject({ agent: loopAgent });
  repo.write({ 'prompt.md': 'Please say yes.' });
  repo.model = (request) => (request.prompt === 'a' ? 'no' : 'yes');
  expect(codes((await repo.check()).report)).toEqual(['flip a']);
  repo.model = obey;
  expect((await repo.check()).report.verdict).toBe('pass');
});

test('an id that changes from run to run is noise, also where the model repeats it, but only in its own shape', async () => {
  const tool = (id) => `
const open = new Set();
export function lookUp({ ticket }) {
  if (ticket) return open.has(ticket) ? 'Closed.' : 'No such ticket.';
  const id = ${id};
  open.add(id);
  return 'Ticket ' + id + ' at ' + Date.now() + ', for 3 days.';
}`;
  const model = ({ body: { messages } }) => {
    const result = messages.at(-1).content[0]?.content ?? '';
    const ticket = /Ticket (\S+)/.exec(result)?.[1];
    return messages.length < 5 ? { tool_calls: [{ name: 'look_up', arguments: { ticket } }] } : 'yes';
  };
  const repo = await recordedProject({ model, files: { 'app/tool.mjs': tool('crypto.randomUUID()') } });
  repo.write(refactoring);
  expect((await repo.check([], noKey)).report).toMatchObject({ verdict: 'pass', replay: { unchanged: 2 } });
  for (const changed of [tool("'pending'"), tool('crypto.randomUUID()').replace('3 days', '4 days')]) {
    repo.write({ 'app/tool.mjs': changed });
    expect((await repo.check([], noKey)).report.replay.unchanged).toBe(0);
  }
});

test('a value that lasts as long as its process is noise too', async () => {
  const files = {
    'app/prompt.mjs': "const id = crypto.randomUUID();\nexport const system = () => 'Always say yes. ' + id;\n",
  };
  const repo = await recordedProject({ files });
  repo.write(refactoring);
  expect((await repo.check([], noKey)).report.replay.unchanged).toBe(2);
});

test('words that change from run to run are no noise, and validate shows them', async () => {
  const words = "Array.from({ length: 12 }, () => (Math.random() < 0.5 ? 'warm' : 'calm')).join(' ')";
  const repo = await recordedProject({ files: withPrompt(`'Always say yes.\\n' + ${words}`) });
  const { stdout } = await repo.cli(['validate']);
  expect(stdout).toMatch(/a, b cannot be replayed[\s\S]*the system prompt[\s\S]*(warm|calm) (warm|calm)/);
  repo.write(refactoring);
  const { report, paid } = await repo.check();
  expect([report.verdict, report.replay.unchanged, paid > 0]).toEqual(['pass', 0, true]);
  expect(report.replay.notes.join()).toContain('the system prompt changes from run to run');
});

test("the day's date is noise on the next day, and a date that someone wrote is not", async () => {
  const day = (daysAgo) => new Date(Date.now() - daysAgo * 86_400_000);
  const dated = (daysAgo) =>
    `'Always say yes. Today is ' + new Date(Date.now() - ${daysAgo} * 86400000).toDateString()`;
  const written = (date) => `' The sale ends on ${date.toISOString().slice(0, 10)}.'`;
  const repo = await recordedProject({ files: withPrompt(`${dated(1)} + ${written(day(1))}`) });
  await repo.editRecordings((attempt) => Object.assign(attempt, { at: day(1).toISOString() }));
  repo.write(withPrompt(`${dated(0)} + ${written(day(1))}`));
  expect((await repo.check([], noKey)).report.replay.unchanged).toBe(2);
  repo.write(withPrompt(`${dated(0)} + ${written(day(0))}`));
  expect(places((await repo.check([], noKey)).report)).toEqual(['the system prompt: a,b']);
});

test('requests that are sent together may arrive in any order, and one that is dropped is a difference', async () => {
  const main = (topics) => `
const ask = (topic) => fetch(process.env.ANTHROPIC_BASE_URL + '/v1/messages', { method: 'POST',
  body: JSON.stringify({ model: 'claude-sonnet-5-6', system: 'say yes', messages: [{ role: 'user', content: topic }] }) }).then((reply) => reply.json());
export default async () => (await Promise.all(${JSON.stringify(topics)}.map(ask)))[0].content[0].text;`;
  const repo = await recordedProject({ files: { 'app/main.mjs': main(['one', 'two', 'three']) } });
  repo.write({ 'app/main.mjs': main(['three', 'one', 'two']) });
  expect((await repo.check([], noKey)).report.replay.unchanged).toBe(2);
  repo.write({ 'app/main.mjs': main(['one', 'two']) });
  expect(places((await repo.check([], noKey)).report)).toEqual(['a request that is no longer sent: a,b']);
});

test('the judge and the simulated user replay too, and a new question for the judge is paid for', async () => {
  const model = ({ system, prompt }) => {
    if (system.includes('You play the user')) return { json: { message: prompt.includes('more') ? '' : 'more' } };
    if (system.includes('say yes')) return 'yes';
    return { json: { answers: [{ evidence: 'It says so.', answer: 'yes' }] } };
  };
  const talk = (rubric) => [{ id: 'a', category: 'orders', prompt: 'a', user: { goal: 'Get a yes.' }, rubric }];
  const config = { judge: { type: 'anthropic', model: 'claude-opus-5-6' } };
  const repo = await recordedProject({ agent: loopAgent, model, config, cases: talk(['Is it kind?']) });
  repo.write({ 'prompt.md': 'Be kind.\nAlways say yes.\n\n\n' });
  expect((await repo.check([], noKey)).report).toMatchObject({ verdict: 'pass', replay: { unchanged: 1 } });
  repo.write({ 'evals/cases/all.yaml': talk(['Is it short?']) });
  expect(places((await repo.check()).report).join()).toContain('of the judge');
});

test('an edited check grades the recorded answers', async () => {
  const cases = (contains) => [{ id: 'a', category: 'orders', prompt: 'a', checks: [{ contains }] }];
  const repo = await recordedProject({ agent: loopAgent, cases: cases('yes') });
  repo.write({ 'evals/cases/all.yaml': cases(['yes', 'thanks']) });
  const { report } = await repo.check();
  expect([report.verdict, row(report, 'a').attempts[0]]).toMatchObject(['fail', { outcome: 'fail', reused: true }]);
});

test('time is not measured in a replay, so a case that checks it runs live', async () => {
  const cases = [{ id: 'a', category: 'orders', prompt: 'a', checks: [{ contains: 'yes' }, { latency: 30 }] }];
  const repo = await recordedProject({ cases });
  repo.write(refactoring);
  const { report, paid } = await repo.check();
  expect([report.replay.unchanged, paid > 0]).toEqual([0, true]);
  expect((await repo.check()).paid).toBe(0);
});

test.each([
  ['the model', { model: 'claude-haiku-4-5' }],
  ['the setting max_tokens', { max_tokens: 10 }],
])('%s is a difference', async (place, change) => {
  const repo = await recordedProject({ agent: loopAgent });
  repo.write({ 'evals/passbar.yaml': { agents: { shop: { ...loopAgent, ...change } }, baseline_runs: 4 } });
  expect(places((await repo.check()).report)).toEqual([`${place}: a,b`]);
});

test('another server is a difference', async () => {
  const repo = await recordedProject({ agent: loopAgent });
  repo.write({ 'prompt.md': 'Be kind.\nAlways say yes.\n\n' });
  const { report } = await repo.check([], { ...repo.api.env, ANTHROPIC_BASE_URL: `${repo.api.url}/other` });
  expect(places(report)).toEqual(["the model's address in ANTHROPIC_BASE_URL: a,b"]);
});

const files = {
  'rules/yes.txt': 'Always say yes.',
  'app/prompt.mjs':
    "import fs from 'node:fs';\nconst text = fs.readFileSync(['rules', 'yes.txt'].join('/'), 'utf8');\nexport const system = () => text;\n",
};
const agent = (harness) => ({ type: 'module', module: 'app/main.mjs', harness });

test('a file outside the harness that reaches the model runs its cases and is named, unless a glob excludes it', async () => {
  const repo = await recordedProject({ agent: agent(['app/**']), files });
  repo.write({ 'README.md': 'A shop.' });
  expect(await repo.check([], noKey)).toMatchObject({ code: 0, report: { total: 0 } });
  repo.write({ 'rules/yes.txt': 'Be kind.' });
  const { report } = await repo.check();
  expect(codes(report)).toEqual(['flip a', 'flip b']);
  expect(report.warnings.map(({ message }) => message).join()).toContain('Add a glob for rules/yes.txt to');
  expect(row(report, 'a').attribution.file.path).toBe('rules/yes.txt');
  const again = await repo.check();
  expect([codes(again.report), again.paid]).toEqual([['flip a', 'flip b'], 0]);
  for (const file of repo.listRecordings()) rmSync(file);
  expect(codes((await repo.check()).report)).toEqual(['flip a', 'flip b']);

  const excluding = await recordedProject({ agent: agent(['app/**', '!rules/**']), files });
  excluding.write({ 'rules/yes.txt': 'Be kind.' });
  expect(ids((await excluding.check()).report)).toEqual([]);
});

test.each([
  ['was run before the check', (repo) => repo.write({ 'rules/yes.txt': 'Be kind.' }) && repo.run(['run'])],
  ['keeps the agent from starting', (repo) => repo.git('rm', '-q', 'rules/yes.txt')],
])('a change outside the harness that %s is red', async (_, change) => {
  const repo = await recordedProject({ agent: agent(['app/**']), files });
  await change(repo);
  const { report } = await repo.check();
  expect([report.verdict, ids(report), report.triggers]).toEqual(['fail', ['a', 'b'], ['rules/yes.txt']]);
});

test('a file outside the harness is not named for what a covered file does', async () => {
  const cases = [
    { id: 'a', category: 'orders', prompt: 'a', checks: [{ contains: 'yes' }], covers: ['app/tool.mjs'] },
    { id: 'b', category: 'orders', prompt: 'b', checks: [{ contains: 'yes' }], covers: ['app/prompt.mjs'] },
  ];
  const repo = await recordedProject({ agent: agent(['app/**']), cases });
  repo.write({ 'README.md': 'A shop.', 'app/tool.mjs': "export const lookUp = () => 'Paid.';\n" });
  const { report } = await repo.check();
  expect([ids(report), report.ignored]).toEqual([['a'], ['README.md']]);
});

test.each(["''", 'crypto.randomUUID()'])('a recording that is only out of date selects no case (%s)', async (id) => {
  const repo = await recordedProject({ agent: agent(['app/**']) });
  repo.write(withPrompt(`'Please say yes. ' + ${id}`)).commit();
  repo.git('branch', '-f', 'main');
  repo.write({ 'README.md': 'A shop.' });
  expect(await repo.check()).toMatchObject({ paid: 0, report: { total: 0, verdict: 'pass' } });
});

test.each([
  [
    'is damaged',
    (repo) => writeFileSync(repo.listRecordings()[0], readFileSync(repo.listRecordings()[0]).subarray(0, 200)),
    'could not be read',
  ],
  [
    'is over a week old',
    (repo) =>
      repo.editRecordings((each) => Object.assign(each, { at: new Date(Date.now() - 8 * 86_400_000).toISOString() })),
    'no recording',
  ],
  ['is in git', (repo) => repo.git('add', '-f', '.passbar/recordings'), '`.passbar` is in git'],
])('if the recording %s, the check runs live and says why', async (_, spoil, why) => {
  const repo = await recordedProject({ agent: loopAgent });
  await spoil(repo);
  repo.write({ 'prompt.md': 'Be kind.\nAlways say yes.\n\n' });
  const { report, paid } = await repo.check();
  expect([report.verdict, paid]).toEqual(['pass', 6]);
  expect(report.replay.notes.join()).toContain(why);
});

test('run and baseline stay live, and `reuse: false` records nothing', async () => {
  const repo = await recordedProject({ agent: loopAgent });
  expect([(await repo.run(['run'])).paid, (await repo.run(['baseline'])).paid]).toEqual([6, 8]);
  const off = await recordedProject({ agent: loopAgent, config: { reuse: false } });
  expect(off.has('.passbar/recordings')).toBe(false);
});

test('a recording has no key, whether the agent sends it or the model says it', async () => {
  const repo = await recordedProject({
    files: withPrompt("'Always say yes. ' + process.env.ANTHROPIC_API_KEY"),
    model: (request) => (request.prompt === 'a' ? `yes, ${request.apiKey}` : 'yes'),
  });
  const text = brotliDecompressSync(readFileSync(repo.listRecordings()[0])).toString();
  expect(text).toContain('Always say yes. [redacted]');
  expect(text).not.toContain(repo.api.env.ANTHROPIC_API_KEY);
});

test('shards replay, and their merge pays nothing', async () => {
  const repo = await recordedProject({ model: flaky() });
  repo.write(refactoring);
  const shards = [await repo.check(['--shard', '1/2'], noKey), await repo.check(['--shard', '2/2'], noKey)];
  const { report } = await repo.run(['merge', ...shards.map(({ out }) => out)], noKey);
  expect([report.verdict, report.replay.unchanged]).toEqual(['pass', 2]);
});
