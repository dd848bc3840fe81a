import { symlinkSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { messagesApi } from '../../support/messages-api.ts';
import { project } from '../../support/project.ts';
import { agent, prompted, promptedAgent, rules, statuses } from './prompted.ts';

describe('passbar mutate', () => {
  it('marks each rule, names the cases that guard nothing, and leaves the project as it was', async () => {
    const saved = `\ufeff${rules.replaceAll('\n', '\r\n')}`;
    const repo = prompted({ both: 'metres guess', idle: '-' }, { files: { 'agent/prompt.md': saved } });
    repo.commit('start');
    const { code, report, stdout, stderr } = await repo.report(['mutate']);
    expect(code).toBe(0);
    expect(statuses(report)).toEqual(['3 caught both', '4 caught both', '5 survived']);
    expect(report.mutants[0]).toMatchObject({
      file: 'agent/prompt.md',
      text: 'Use metres.',
      without_rule: { passes: 0 },
    });
    expect(report.guard_nothing).toEqual(['idle']);
    expect(stderr).toMatch(/Starting with 3 rules and 2 cases, in 10 to about \d+ attempts/);
    expect(stdout).toMatch(/5 +survived +Sign off\./);
    expect(stdout).toContain('or if the model does not need it');
    expect(stdout).toContain('Measured: 2 of 3 rules guarded (66.7%)');
    expect(repo.git('status', '--porcelain', '--', 'agent', 'evals')).toBe('');
  });

  it('sets the exit code by --min', async () => {
    const repo = prompted({ both: 'metres guess' });
    expect((await repo.cli(['mutate', '--min', '2/3'])).code).toBe(0);
    expect((await repo.cli(['mutate', '--min', '70%'])).code).toBe(1);
    expect((await repo.cli(['mutate', '--min', '60'])).code).toBe(2);
  });

  it('warns that two rules which say the same cannot both be deleted', async () => {
    const { report } = await prompted({ either: 'metres|Sign' }).report(['mutate']);
    expect(statuses(report)).toEqual(['3 survived', '4 survived', '5 survived']);
    expect(report.guard_nothing).toEqual([]);
    expect(report.warnings).toContainEqual(
      expect.objectContaining({ message: expect.stringMatching(/may say the same.*either/) }),
    );
  });

  it('lets nothing survive, or pass --min, when the budget runs out', async () => {
    const repo = prompted({ a: 'metres' }, { config: { budget: { usd: 0.01 } } });
    const { code, report } = await repo.report(['mutate', '--min', '10%']);
    expect(code).toBe(3);
    expect(statuses(report)).toEqual(['3 not_measured', '4 not_measured', '5 not_measured']);
    expect(report.reasons.map(({ code }) => code)).toContain('budget');
  });

  it('does not call a rule caught when the agent only crashes without it', async () => {
    const files = { 'agent/main.mjs': promptedAgent("if (!rules.includes('Sign')) throw new Error('no marker');") };
    const { code, report } = await prompted({ a: '-' }, { files }).report(['mutate']);
    expect([code, ...statuses(report)]).toEqual([3, '3 survived', '4 survived', '5 not_measured']);
    expect([report.guard_nothing, report.warnings]).toEqual([[], []]);
    expect(report.mutants[2].note).toMatch(/does not run without it.*no marker/);
  });

  it('counts an answer that cannot be read, and not an error in the middle of the work', async () => {
    const api = await messagesApi(({ body }) => {
      const system = JSON.stringify(body.system);
      if (!system.includes('Sign') && body.messages.length > 1) return { status: 400 };
      return system.includes('metres') ? '{"ok":true}' : 'No JSON.';
    });
    const bot = { type: 'anthropic', model: 'claude-sonnet-5-6', system: 'agent/prompt.md', output_schema: 'out.json' };
    const files = {
      'out.json': { type: 'object', properties: { ok: { type: 'boolean' } }, additionalProperties: false },
      'evals/cases/a.json': { id: 'a', prompt: 'One', turns: ['Two'], expected: { ok: true } },
    };
    const repo = prompted({}, { config: { agents: { bot }, runs: 1 }, files });
    const { report } = await repo.report(['mutate'], { env: api.env }).finally(api.close);
    expect(statuses(report)).toEqual(['3 caught a', '4 survived', '5 not_measured']);
  });

  it('measures nothing in a copy that lacks the build', async () => {
    const needsBuild = "if (!existsSync(new URL('../dist/data', import.meta.url))) return { answer: 'no' };";
    const files = { 'agent/main.mjs': promptedAgent(needsBuild), '.gitignore': 'dist\n', 'dist/data': '' };
    const repo = prompted({ a: '-' }, { files });
    repo.commit('start');
    const { code, report } = await repo.report(['mutate']);
    expect([code, ...statuses(report)]).toEqual([3, '3 not_measured', '4 not_measured', '5 not_measured']);
    expect(report.mutants[0].note).toContain('fails in a copy');
  });

  it('warns when a program notices no rule at all, because it may never read the copy', async () => {
    const { stdout } = await prompted({ a: '-' }).cli(['mutate']);
    expect(stdout).toContain('No case of helper needed any rule');
  });

  it('runs only the cases that a file can reach', async () => {
    const files = {
      'agent/other.md': 'Be kind.\n',
      'evals/cases/a.json': { id: 'a', prompt: 'metres', expected: 'ok', covers: 'agent/prompt.md' },
      'evals/cases/b.json': { id: 'b', prompt: '-', expected: 'ok', covers: 'agent/other.md' },
    };
    const { report } = await prompted({}, { files }).report(['mutate', 'agent/prompt.md']);
    expect(report.rows.map(({ id }) => id)).toEqual(['a']);
    expect(report.guard_nothing).toBeUndefined();
  });

  it.each([
    [['mutate', 'agent/promt.md'], 'matches no harness file'],
    [['mutate', '--agent', 'helpr'], 'helper'],
    [['mutate', '!agent/prompt.md'], 'No rule was found'],
    [['check', '--mutate'], 'Add --base'],
  ])('refuses %j', async (args, message) => {
    const { code, stderr } = await prompted({ a: '-' }).cli(args);
    expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  });

  it('removes the rules of a template in the config, and tools', async () => {
    const api = await messagesApi(({ prompt, body }) => {
      const names = body.tools?.map(({ name }) => name) ?? [];
      return prompt.includes('French') && prompt.includes('Bonjour?') && names.includes('look_up') ? 'ok' : 'no';
    });
    const tool = (name) =>
      `  { name: '${name}', description: 'Does it.', input_schema: { type: 'object' }, run() {} },\n`;
    const repo = project({
      'tools.mjs': `export default () => [\n${tool('look_up')}${tool('spare')}];\n`,
      'evals/passbar.yaml':
        'agents:\n  bot:\n    type: anthropic\n    model: claude-sonnet-5-6\n    tools: tools.mjs\n    prompt: >\n      Be kind.\n      Answer in French.\n      The user asks {{prompt}}\nruns: 1\n',
      'evals/cases/a.json': { id: 'a', prompt: 'Bonjour?', expected: 'ok' },
    });
    const { report } = await repo.report(['mutate'], { env: api.env }).finally(api.close);
    expect(report.mutants.map(({ file, line, text, status }) => `${file}:${line} ${text} ${status}`)).toEqual([
      'evals/passbar.yaml:7 Be kind. survived',
      'evals/passbar.yaml:8 Answer in French. caught',
      'tools.mjs:2 look_up: Does it. caught',
      'tools.mjs:3 spare: Does it. survived',
    ]);
  });

  it('measures nothing while the API is down', async () => {
    const api = await messagesApi(({ number }) => (number === 1 ? 'ok' : { status: 500 }));
    const bot = { type: 'anthropic', model: 'claude-sonnet-5-6', system: 'agent/prompt.md' };
    const repo = prompted({ a: '-' }, { config: { agents: { bot } } });
    const { code, report } = await repo.report(['mutate'], { env: api.env }).finally(api.close);
    expect([code, ...statuses(report)]).toEqual([3, '3 not_measured', '4 not_measured', '5 not_measured']);
  });
});

describe('the new rules of a change', () => {
  async function change(config = {}) {
    const repo = prompted({ a: 'metres' }, { config: { agents: { helper: agent }, baseline_runs: 3, ...config } });
    await repo.cli(['baseline']);
    repo.commit('start');
    repo.git('switch', '-qc', 'change');
    repo.write({ 'agent/prompt.md': '- Never\n  guess.\n- Use metres only.\n- Smile.\n- Sign off warmly.\n' });
    return repo;
  }

  it('are those that it adds or edits, and not those that it moves or wraps', async () => {
    const { report } = await (await change()).report(['mutate', '--base', 'main']);
    expect(statuses(report)).toEqual(['3 caught a', '4 survived', '5 survived']);
  });

  it('give a check a warning, and add to its cost', async () => {
    const repo = await change();
    const plain = await repo.report(['check', '--base', 'main']);
    const { code, report, stdout } = await repo.report(['check', '--base', 'main', '--mutate']);
    expect([code, plain.report.mutants]).toEqual([0, undefined]);
    expect(stdout).toContain('2 of the 3 new rules have no case: agent/prompt.md:4 ("Smile.")');
    expect(report.cost.agent.usd).toBeGreaterThan(plain.report.cost.agent.usd);
  });

  it('never change the verdict of a check whose budget they use up', async () => {
    const repo = await change({ budget: { check: { usd: 0.02 } } });
    const { code, stdout } = await repo.report(['check', '--base', 'main', '--mutate']);
    expect([code, stdout]).toEqual([0, expect.stringContaining('3 new rules were not measured')]);
  });

  it('are tried by the merge of the shards, and not by each shard', async () => {
    const repo = await change();
    const shard = await repo.report(['check', '--base', 'main', '--mutate', '--shard', '1/1']);
    repo.write({ 'shard.json': shard.report });
    const { report } = await repo.report(['merge', 'shard.json']);
    expect([shard.report.mutants, report.mutants.length]).toEqual([undefined, 3]);
  });
});

it('follows a prompt through a linked folder, and leaves its target as it was', async () => {
  const repo = prompted({ a: 'metres' }, { files: { 'agent/prompt.md': '', 'shared/rules.md': rules } });
  repo.write({ 'agent/prompt.md': null });
  symlinkSync('shared', repo.path('linked'));
  symlinkSync(repo.path('linked/rules.md'), repo.path('agent/prompt.md'));
  repo.commit();
  const { report } = await repo.report(['mutate']);
  expect([report.mutants[0].file, ...statuses(report)]).toEqual([
    'shared/rules.md',
    '3 caught a',
    '4 survived',
    '5 survived',
  ]);
  expect(repo.read('shared/rules.md')).toBe(rules);
});
