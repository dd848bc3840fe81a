import { expect, test } from 'vitest';
import { defaultRules } from '../../src/core/policy.ts';
import { peekConfig } from '../../src/suite/config/config.ts';
import { loadSuite } from '../../src/suite/load.ts';
import { project } from '../support/project.ts';
import { config, load, oneCase, problemsOf, refusal } from './suites.ts';

const withConfig = (text, files = {}) => load(oneCase, { 'evals/passbar.yaml': text, ...files });

test('only `agents` is required', async () => {
  expect((await load()).config).toMatchObject({
    rules: defaultRules,
    concurrency: 16,
    timeout: 300,
    prices: {},
  });
});

test('bars are read in all three spellings, with their reasons', async () => {
  const suite = await withConfig(`${config}bars:
  overall: 33/36
  default: 0.80
  categories:
    __proto__: 91.7 %
    injection: { bar: 100%, why: One miss is too many. }
`);
  const { bars } = suite.config.rules;
  expect([bars.overall, bars.default]).toEqual([33 / 36, 0.8]);
  expect(Object.entries(bars.categories)).toEqual([
    ['__proto__', 0.917],
    ['injection', 1],
  ]);
  expect(suite.config.why).toEqual({ injection: 'One miss is too many.' });
});

test("a mode's budget overrides the general one key by key", async () => {
  const { budget } = (await withConfig(`${config}budget: { usd: 10, minutes: 30, drift: { usd: 25 } }`)).config;
  expect(budget.drift).toEqual({ usd: 25, minutes: 30 });
  expect(budget.check).toEqual({ usd: 10, minutes: 30 });
});

test.each([
  ['required', { required: true, agreement: 0.9, false_passes: 0 }],
  ['optional', { required: false, agreement: 0.9, false_passes: 0 }],
  ['{ required: yes, agreement: 95%, false_passes: 1 }', { required: true, agreement: 0.95, false_passes: 1 }],
])('calibration: %s', async (written, meant) => {
  expect((await withConfig(`${config}calibration: ${written}`)).config.rules.calibration).toEqual(meant);
});

test('a top-level sandbox is the default of coding CLIs only, and a version stays as typed', async () => {
  const suite = await load(
    { ...oneCase, agent: 'echo' },
    {
      'evals/passbar.yaml': `${config}  a: { type: claude-code, cli_version: 2.10 }\n  b: { type: opencode, sandbox: off }\nsandbox: required`,
    },
  );
  expect(suite.config.agents).toEqual({
    echo: { type: 'command', command: ['cat'] },
    a: { type: 'claude-code', cli_version: '2.10', sandbox: 'required' },
    b: { type: 'opencode', sandbox: 'off' },
  });
});

test.each([
  ['concurency: 4', /:3: Unknown key `concurency`.*Did you mean `concurrency`/s],
  ['baselineRuns: 4', /Did you mean `baseline_runs`/],
  ['runs: 0', /`runs` is 0.*at least 1/s],
  ['runs: three', /`runs` is "three", but must be a whole number/],
  ['timeout: .inf', /`timeout` is Infinity/],
  ['pr: smok', /Did you mean `smoke`/],
  ['calibration: requierd', /Did you mean `required`/],
  ['bars: { overall: 80 }', /`bars.overall` is 80.*Did you mean 80%/s],
  ['bars: { overall: 37/36 }', /not a share/],
  ['bars: { overall: 0/0 }', /not a share/],
  ['bars: { default: "0,8" }', /"0,8".*0\.8, 80% or 33\/36/s],
  ['bars: { tone: 70% }', /Unknown key `tone` in `bars`.*categories/s],
  ['bars: { categories: { tone: { why: x } } }', /`bars.categories.tone.bar` is missing/],
  ['bars: { categories: { tone: [1] } }', /`bars.categories.tone` is \[1\], but must be/],
  ['prices: { m: { input: 1 } }', /`prices.m.output` is missing/],
  ['judge: claude-opus-5-6', /`judge` has no `type`/],
  ['  b: { type: antropic }', /Did you mean `anthropic`/],
  ['  b: { type: constructor }', /not a type of agent/],
  ['  b: { type: anthropic }', /`agents.b.model` is missing/],
  ['  b: { type: command, command: python3 agent.py }', /must be a list/],
  ['  b: { type: module, module: agnet.ts }', /:3: The file "agnet.ts" does not exist.*Did you mean agent.ts/s],
  ['  b: { type: claude-code, output_schema: bad.json }', /^bad.json: This is not a valid JSON Schema/],
  ['runs: 2\nruns: 3', /:4: This is not valid YAML: Map keys must be unique/],
  ['  b:\n    harness: [**/x]', /:4: This is not valid YAML.*quotes/s],
])('a config with %j is refused', async (line, message) => {
  const files = { 'evals/passbar.yaml': config + line, 'agent.ts': '', 'bad.json': { type: 'objekt' } };
  expect(await problemsOf({ ...oneCase, agent: 'echo' }, files)).toEqual([expect.stringMatching(message)]);
});

test('with no config, the message says how to get one', async () => {
  expect(await refusal(loadSuite(project().dir, 'evals'))).toEqual([expect.stringContaining('passbar init')]);
  const misnamed = project({ 'evals/passbar.yml': config });
  expect((await refusal(loadSuite(misnamed.dir, 'evals')))[0]).toContain(
    'Move evals/passbar.yml to evals/passbar.yaml',
  );
});

test('a bar with no case and a glob with no file are warnings', async () => {
  const { warnings } = await load(
    { ...oneCase, category: 'injection', covers: 'promts/**' },
    {
      'evals/passbar.yaml': `agents:\n  a:\n    type: claude-code\n    harness:\n      - CLAUDE.md\n      - agnet/**\nbars:\n  categories: { injecton: 100% }`,
      'CLAUDE.md': '',
    },
  );
  expect(warnings).toMatchObject([
    { line: 6, message: expect.stringContaining('"agnet/**"') },
    { line: 8, fix: 'Did you mean `injection`?' },
    { file: 'evals/cases/a.json', message: expect.stringContaining('"promts/**"') },
  ]);
});

test("another commit's agents are read leniently", () => {
  expect(
    peekConfig('agents:\n  a: { type: module, module: ./a.ts, retired_key: 1 }\nruns: many')?.agents ?? {},
  ).toEqual({
    a: { type: 'module', module: 'a.ts' },
  });
  for (const text of ['', 'agents: [', 'agents: 3', '- a']) expect(peekConfig(text)?.agents ?? {}).toEqual({});
});

test('a preset gives `runs` and `confirm` their defaults, and limits are ratios', async () => {
  const { rules } = (
    await withConfig(`${config}preset: thorough\nconfirm: 9\nlimits: { cost: 1.5x, tokens: 2, latency: "3 ×" }`)
  ).config;
  expect(rules).toMatchObject({ runs: 5, confirm: 9, limits: { cost: 1.5, tokens: 2, latency: 3 } });
  for (const limit of ['50%', '1x', '$2'])
    await expect(withConfig(`${config}limits: { cost: ${limit} }`)).rejects.toThrow('as in 1.5x');
});
