import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { validateDraft } from '../../../src/flows/suggest/draft.ts';
import { loadSuite } from '../../../src/suite/load.ts';
import { messagesApi } from '../../support/messages-api.ts';
import { prompted } from './prompted.ts';

const judge = { type: 'anthropic', model: 'claude-opus-5-6' };
const draft = (id, prompt, more = {}) => ({ id, prompt, checks: [{ equals: 'ok' }], ...more });

/** `write` gives the drafts for a rule's text, and is also given the whole request. */
async function suggest(repo, write, args = []) {
  const api = await messagesApi(({ prompt }) => {
    const cases = write(JSON.parse(prompt.split('\n').at(-1)), prompt);
    return Array.isArray(cases) ? { json: { cases } } : cases;
  });
  return { ...(await repo.cli(['suggest', ...args], { env: api.env }).finally(api.close)), asked: api.count() };
}

describe('passbar suggest', () => {
  it('keeps only the drafts that pass with the rule and fail without it, in a new file outside the gate', async () => {
    const repo = prompted({ a: 'metres Sign' }, { config: { judge }, files: { 'evals/suggested.yaml': 'mine' } });
    const drafts = [draft('always', '-'), draft('never', 'absent'), draft('a', 'guess')];
    const { code, stdout, asked } = await suggest(repo, () => drafts);
    expect([code, asked]).toEqual([0, 1]);
    expect(stdout).toContain('always: It passed 2 of 2 without the rule.');
    expect(stdout).toContain('never: It passed only 0 of 2 with the rule');
    expect(stdout).toMatch(/\$0\.\d+ for the drafts and \$0\.\d+ for the proofs/);
    expect(stdout).toContain('mv evals/suggested-2.yaml evals/cases/suggested-2.yaml');
    expect(repo.read('evals/suggested.yaml')).toBe('mine');
    expect(parse(repo.read('evals/suggested-2.yaml'))).toEqual([
      {
        ...draft('a-2', 'guess'),
        agent: 'helper',
        origin:
          'model-written by claude-opus-5-6, to guard agent/prompt.md:4 ("Never guess."). Passed 10 of 10 with the rule and 0 of 10 without it.',
      },
    ]);
    expect((await loadSuite(repo.dir, 'evals')).cases).toHaveLength(1);
  });

  it('takes a harness from no case to every rule guarded', async () => {
    const repo = prompted({}, { config: { judge } });
    const { code } = await suggest(repo, (rule) => [draft(rule, rule)], ['--out', 'evals/cases/new.yaml']);
    expect(code).toBe(0);
    expect((await repo.cli(['mutate', '--min', '100%'])).code).toBe(0);
  });

  it('tells the writer why its drafts were discarded, once', async () => {
    const repo = prompted({}, { config: { judge } });
    const write = (_rule, request) => [request.includes('without the rule') ? draft('b', 'metres') : draft('a', '-')];
    const { stdout, asked } = await suggest(repo, write, ['--max', '1']);
    expect([asked, stdout]).toEqual([2, expect.stringMatching(/proved +b:.*--max left out 2/s)]);
  });

  it('reads the unguarded rules from a report', async () => {
    const repo = prompted({ a: 'metres Sign' }, { config: { judge } });
    await repo.cli(['mutate', '--out', 'rules.json']);
    const { stdout, asked } = await suggest(repo, () => [], ['--from', 'rules.json']);
    expect([asked, stdout]).toEqual([1, expect.stringMatching(/Never guess.*no draft.*Ran 0 attempts/s)]);
  });

  it('tells apart two rules that have the same words', async () => {
    const files = { 'agent/prompt.md': '- Same.\n- Same.\n' };
    const repo = prompted({ a: '-' }, { config: { judge, runs: 1 }, files });
    const { report } = await repo.report(['mutate']);
    report.mutants[0].status = 'caught';
    repo.write({ 'rules.json': report });
    const { stdout } = await suggest(repo, () => [], ['--from', 'rules.json']);
    expect(stdout.match(/prompt.md:\d/g)).toEqual(['prompt.md:2']);
  });

  it.each([
    ['a reply that is no JSON', {}, () => 'Sorry.', 'no list of cases'],
    ['a refused key', {}, () => ({ status: 401 }), 'ANTHROPIC_API_KEY'],
    ['a budget that the drafts use up', { budget: { usd: 0.0001 } }, (rule) => [draft(rule, rule)], 'budget'],
  ])('is inconclusive, and writes nothing, after %s', async (_name, config, write, message) => {
    const repo = prompted({}, { config: { judge, ...config } });
    const { code, stdout } = await suggest(repo, write);
    expect([code, stdout]).toEqual([3, expect.stringContaining(message)]);
    expect(existsSync(join(repo.dir, 'evals/suggested.yaml'))).toBe(false);
  });

  it.each([
    [{ judge }, ['--out', 'evals/passbar.yaml'], 'This file exists'],
    [{}, [], 'Add a `judge`'],
  ])('refuses before it spends anything: %j %j', async (config, args, message) => {
    const { code, stderr, asked } = await suggest(prompted({}, { config }), () => [], args);
    expect([code, asked, stderr]).toEqual([2, 0, expect.stringContaining(message)]);
  });
});

describe('a draft', () => {
  const read = async (more) => {
    const repo = prompted({ a: '-' }, { files: { 'evals/secret.txt': 'secret' } });
    const suite = await loadSuite(repo.dir, 'evals');
    return Promise.all(more.map((keys) => validateDraft(suite, draft('b', 'Hi', keys), { id: 'b', agent: 'helper' })));
  };

  it('may not run code, read a file or loosen its agent, also in a turn', async () => {
    const checks = [
      { run: 'true' },
      { file: { path: 'x' } },
      { json_schema: 'evals/x.json' },
      { contains: 'a', run: 'true' },
    ];
    const forbidden = [
      ...[
        'setup',
        'verify',
        'workspace',
        'rubric',
        'attachments',
        'mocks',
        'allowed_tools',
        'user',
        'agent',
        'constructor',
      ].map((key) => ({ [key]: 'evals/secret.txt' })),
      ...checks.flatMap((check) => [
        { checks: [check] },
        { prompt_checks: [check], turns: ['More'] },
        { turns: [{ prompt: 'More', checks: [check] }] },
      ]),
      { prompt: { file: 'evals/secret.txt' } },
      { inputs: { extra: { file: 'evals/secret.txt' } } },
      { turns: [{ prompt: { file: 'evals/secret.txt' } }] },
      { turns: [{ prompt: 'More', attachments: 'evals/secret.txt' }] },
    ];
    expect(await read(forbidden)).toEqual(forbidden.map(() => expect.stringMatching(/may not have|is not plain text/)));
  });

  it('has its texts sent as they are, even when they spell a path', async () => {
    const path = 'evals/secret.txt';
    const [{ testCase }] = await read([{ prompt: path, input_diff: path, inputs: { extra: path }, turns: [path] }]);
    expect(JSON.stringify([testCase.inputs, testCase.turns])).not.toContain('"secret"');
    expect(testCase.files).toEqual([]);
  });

  it('must be a valid case', async () => {
    const results = await read([{ checks: [{ regex: '(' }] }, { checks: [] }, { must_mention: ['a refund'] }]);
    expect(results).toEqual(results.map(() => expect.stringContaining('It is not a valid case')));
  });
});
