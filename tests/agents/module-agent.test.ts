import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { messagesApi } from '../support/messages-api.ts';
import { repoRoot } from '../support/project.ts';
import { okCases } from './anthropic-project.ts';
import { moduleProject } from './module-project.ts';

test.each([
  ['agent.mjs', 'export default'],
  ['agent.cjs', 'module.exports ='],
  ['my agent.ts', 'enum Kind { Any }\nexport default'],
])('%s is given the attempt and runs in the project root', async (file, exporting) => {
  const body =
    '({ prompt, caseId, attempt, signal }) => [prompt, caseId, attempt, signal.aborted, process.cwd()].join()';
  const cases = [{ id: 'one', prompt: '{{x}} $&', checks: [{ contains: 'one' }] }];
  const repo = moduleProject(`${exporting} ${body};`, { file, cases, config: { runs: 2 } });
  const { rows } = await repo.run();
  expect(rows.one.attempts.map(({ answer }) => answer)).toEqual(
    [1, 2].map((n) => `{{x}} $&,one,${n},false,${repo.dir}`),
  );
  expect(rows.one.attempts[0]).toMatchObject({ tokens: 0, usd: null });
});

test('a TypeScript module imports its neighbours as tsc would', async () => {
  const source = "import { o } from '@/o.js'; import { k } from './lib/k'; export default () => o + k;";
  const files = {
    'tsconfig.json': { compilerOptions: { paths: { '@/*': ['./lib/*'] } } },
    'lib/o.ts': 'export const o: string = await Promise.resolve("o");',
    'lib/k.ts': 'export const k: string = "k";',
  };
  const { rows } = await moduleProject(source, { file: 'agent.ts', files }).run();
  expect(rows.one.attempts[0]).toMatchObject({ reason: '', answer: 'ok' });
});

test('a tsconfig.json that extends a package which is not installed does no harm', async () => {
  const files = { 'tsconfig.json': { extends: '@tsconfig/node20/tsconfig.json' } };
  const { code } = await moduleProject('export default (): string => "ok";', { file: 'agent.ts', files }).run();
  expect(code).toBe(0);
});

test('what a module prints on a hold-out is dropped, even after the attempt', async () => {
  const source = `import { writeSync } from 'node:fs';
  const seen = [];
  export default ({ prompt }) => {
    writeSync(2, seen.concat(prompt).join() + '\\n');
    seen.push(prompt);
    return 'ok';
  };`;
  const files = { 'evals/holdouts/a.json': okCases('kept-secret') };
  const repo = moduleProject(source, { files, cases: okCases('in-the-open'), config: { baseline_runs: 2 } });
  const { code, stdout, stderr } = await repo.cli(['baseline']);
  expect([code, Object.keys(repo.json('evals/baseline.json').holdouts).length]).toEqual([0, 1]);
  expect(stderr).toContain('in-the-open');
  expect(stdout + stderr).not.toContain('kept-secret');
});

test('a module sees neither the GitHub token nor the hold-out key, and what it prints stays off stdout', async () => {
  const repo = moduleProject(`export default () => {
    console.log('thinking aloud');
    return ['GITHUB_TOKEN', 'PASSBAR_HOLDOUT_KEY', 'GITHUB_ENV', 'REGION'].filter((name) => process.env[name]).join();
  };`);
  const env = { GITHUB_TOKEN: 'dummy-token', PASSBAR_HOLDOUT_KEY: 'dummy-key', GITHUB_ENV: 'file', REGION: 'north' };
  const { rows, stdout, stderr } = await repo.run(env);
  expect(rows.one.attempts[0].answer).toBe('REGION');
  expect(stderr).toContain('thinking aloud');
  expect(stdout).not.toContain('thinking aloud');
});

test('a crash that an earlier attempt left behind is not blamed on the next', async () => {
  const source = `export default async ({ caseId }) => {
    if (caseId === 'earlier') process.once('next', () => setImmediate(() => process.exit(1)));
    else if (process.emit('next')) await new Promise(() => {});
    return 'ok';
  };`;
  const { code, rows } = await moduleProject(source, {
    cases: okCases('earlier', 'next'),
    config: { concurrency: 1 },
  }).run();
  expect([code, rows.next.errors]).toEqual([0, 0]);
});

test("a scripted module's own SDK client reaches the script, and not the live key", async () => {
  const sdk = pathToFileURL(join(repoRoot, 'node_modules/@anthropic-ai/sdk/index.mjs'));
  const source = `import Anthropic from '${sdk}';
  const client = new Anthropic();
  export default async ({ prompt }) => {
    const reply = await client.messages.create({ model: 'any', max_tokens: 9, messages: [{ role: 'user', content: prompt }] });
    return reply.content[0].text;
  };`;
  const script = { cases: { good: [{ replies: ['ok'] }], bad: [{ replies: ['no'] }] } };
  const options = { agent: { script: 's.json' }, files: { 's.json': script }, cases: okCases('good', 'bad') };
  const unscripted = await messagesApi(() => 'live');
  onTestFinished(unscripted.close);
  const { rows } = await moduleProject(source, options).run(unscripted.env, ['--scripted']);
  expect([rows.good.status, rows.bad.status, unscripted.requests]).toEqual(['pass', 'fail', []]);
});

test('as the judge, a module gets the instructions and the answer in its prompt', async () => {
  const judge = `export default ({ prompt, judging }) => {
    const answer = prompt.includes(judging.instructions) && prompt.includes('Good morning') ? 'yes' : 'no';
    return { output: { answers: [{ evidence: 'It was looked for.', answer }] } };
  };`;
  const { code } = await moduleProject('export default () => "Good morning";', {
    config: { judge: { type: 'module', module: 'judge.mjs' } },
    files: { 'judge.mjs': judge },
    cases: [{ id: 'one', prompt: 'Greet me.', must_mention: ['a greeting'] }],
  }).run();
  expect(code).toBe(0);
});
