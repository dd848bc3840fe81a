import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { buildPrompt } from '../../../src/suite/cases/prompt.ts';
import { withPromptFile } from '../../../src/suite/config/prompt-file.ts';
import { config } from '../../suite/suites.ts';
import { tempDir } from '../../support/project.ts';
import { byPrompt, runImport } from './imported.ts';

const listAsked = ({ root, cases, config: { agents } }) =>
  cases.map((one) => [
    buildPrompt(withPromptFile(root, agents[one.agent]), one),
    ...one.checks.map((check) => check.contains ?? check.equals),
  ]);

const files = {
  'pf/promptfooconfig.yaml': `prompts: [file://prompt.txt]
providers:
  - { id: 'anthropic:messages:claude-sonnet-5-6', config: { max_tokens: 200, apiKey: not-to-be-copied } }
  - openai:gpt-4o
assertionTemplates:
  polite: { type: contains, value: please }
defaultTest:
  vars: { tone: plain }
  assert: [{ $ref: '#/assertionTemplates/polite' }]
tests:
  - vars: { text: [one, two] }
    assert: [{ type: contains, value: '{{ text | upper }}' }]
  - vars: { text: file://texts/*.md, tone: 'very {{mood}}', mood: sad }
    options: { disableDefaultAsserts: true }
    assert: [{ type: equals, value: file://answer.txt }]
  - file://more/*.csv
  - https://docs.google.com/spreadsheets/d/1
scenarios:
  - config: [{ vars: { tone: rude } }, { vars: { tone: kind } }]
    tests: [{ vars: { text: hello } }]
`,
  'pf/prompt.txt': 'Say {{text}} in a {{ tone }} way\n',
  'pf/answer.txt': 'Yes\n',
  'pf/texts/a.md': 'keep {{this}}\n',
  'pf/more/t.csv': '\uFEFFtext;__expected1;__expected2;__metadata:category\r\n007;"contains: a;b";Lisbon: yes;zip\r\n',
};

const asked = [
  ['Say one in a plain way', 'please', 'ONE'],
  ['Say two in a plain way', 'please', 'TWO'],
  ['Say keep {{this}} in a very sad way', 'Yes'],
  ['Say 007 in a plain way', 'please', 'a;b', 'Lisbon: yes'],
  ['Say hello in a rude way', 'please'],
  ['Say hello in a kind way', 'please'],
];

test('a config becomes a new suite, with its prompt as the template of its first provider', async () => {
  const result = await runImport(files, ['pf']);
  expect(listAsked(result)).toEqual(asked);
  expect(result.cases[3]).toMatchObject({ category: 'zip', inputs: { text: '007' }, origin: 'pf/more/t.csv:2' });
  expect(result.config.agents).toEqual({
    assistant: {
      type: 'anthropic',
      model: 'claude-sonnet-5-6',
      max_tokens: 200,
      prompt_file: 'pf/prompt.txt',
    },
  });
  expect(result.stdout).toMatch(/downloads nothing.*\n.*promptfooconfig.yaml:17/);
  expect(result.stdout).toMatch(/Only the first provider.*\n.*promptfooconfig.yaml:4/);

  result.user.commit();
  const again = await result.user.cli(['import', 'pf', '--scripted']);
  expect([again.code, result.user.git('status', '--porcelain')]).toEqual([0, '']);
  expect(again.stdout).toMatch(/6 cases already in the suite.*--scripted/s);
  expect(again.stdout).not.toContain('differs from its source');
});

test('a suite keeps its config, and its agent is sent the rendered prompt', async () => {
  const result = await runImport({ ...files, 'evals/passbar.yaml': config }, ['pf/promptfooconfig.yaml']);
  expect([listAsked(result), result.user.read('evals/passbar.yaml')]).toEqual([asked, config]);
});

test('each prompt gets its own agent, and a chat prompt gives a system file and messages', async () => {
  const chat = [
    { role: 'system', content: 'Be brief.' },
    { role: 'user', content: 'Hi' },
    { role: 'assistant', content: 'Hello' },
    { role: 'user', content: 'Q: {{q}}' },
  ];
  const assert = [{ type: 'contains', value: 'a' }];
  const promptfoo = {
    prompts: ['file://chat.json', { label: 'loop', raw: '{% for n in list %}{{n}} {% endfor %}{{q}}' }],
    providers: ['openai:chat:own-model'],
    tests: [
      { vars: { q: 'say "x"', list: [1, 2] }, assert },
      { vars: { q: 'second' }, prompts: ['loop'], assert },
      { vars: { q: 'third' }, providers: ['other'], assert },
    ],
  };
  const result = await runImport({ 'chat.json': chat, 'promptfooconfig.json': promptfoo }, ['.']);
  expect(listAsked(result).map(([prompt]) => prompt)).toEqual(['Q: say "x"', '1 2 say "x"', 'second']);
  expect(result.cases.map(({ agent, messages }) => [agent, messages?.length])).toEqual([
    ['chat', 2],
    ['loop', undefined],
    ['loop', undefined],
  ]);
  expect(result.user.read(result.config.agents.chat.system)).toBe('Be brief.\n');
  expect(result.stdout).toContain('for another provider');
  // The price of this model is unknown, so a limit in dollars would make every run inconclusive.
  expect(result.config.budget.run).toEqual({ minutes: 30 });
});

test('no code runs, and no secret or outside file reaches a case', async () => {
  const marker = `${tempDir()}/ran`;
  const code = `process.getBuiltinModule('fs').writeFileSync('${marker}', '')`;
  const unsafe = [
    `{{ range.constructor("${code}")() }}`,
    `{% set k = "constr" ~ "uctor" %}{{ "a"[k] }}`,
    '{{ "a".constructor }}',
    '{% for "a", "b" in [1] %}{% endfor %}',
    '{{ a";b }}',
    '{% include "prompt.txt" %}',
    '{{ env.SHOP_TOKEN }}',
    'file://value.js',
    'file://.env',
    'file://../outside.txt',
  ];
  const tests = [
    ...unsafe.map((value, index) => ({ vars: { q: `q${index}` }, assert: [{ type: 'contains', value }] })),
    ...['file://value.js', '{{ env.SHOP_TOKEN }}'].map((q) => ({
      vars: { q },
      assert: [{ type: 'contains', value: 'a' }],
    })),
    { vars: { q: 'leak' }, assert: [{ type: 'not-contains', value: 'dummy-token-123456' }] },
    { vars: { q: 'Use dummy-token-123456' }, assert: [{ type: 'contains', value: 'a' }] },
  ];
  const { cases, user, stdout } = await runImport(
    {
      'promptfooconfig.json': { prompts: ['{{q}}'], tests },
      'value.js': code,
      '.env': 'A=hidden-value',
      'prompt.txt': 'x',
    },
    ['promptfooconfig.json'],
    { env: { SHOP_TOKEN: 'dummy-token-123456' } },
  );
  expect([Object.keys(byPrompt(cases)), existsSync(marker)]).toEqual([['Use [redacted]'], false]);
  expect(user.read('evals/cases/promptfoo.yaml')).not.toMatch(/dummy-token|hidden-value/);
  for (const reason of [
    'could run code',
    'environment variable',
    'is code',
    'may contain keys',
    'outside the project',
  ]) {
    expect(stdout).toContain(reason);
  }
});

test('a table of tests can be imported alone, and a prompt that is code leaves its tests', async () => {
  const table = { 't.csv': 'q,__expected,\nCapital?,icontains: Lisbon,\n' };
  expect(listAsked(await runImport(table, ['t.csv']))).toEqual([['Capital?', 'Lisbon']]);
  const result = await runImport({ ...table, 'p.yaml': 'prompts: [p.py:ask]\ntests: t.csv\n' }, ['p.yaml']);
  expect([listAsked(result), result.stdout]).toEqual([
    [['Capital?', 'Lisbon']],
    expect.stringContaining('p.py:ask is code'),
  ]);
});

test('a file of tests that does not parse stops the import, and nothing is written', async () => {
  const broken = { 'promptfooconfig.yaml': "prompts: ['{{q}}']\ntests: file://t.yaml\n", 't.yaml': '- vars: {\n' };
  const { code, stderr, user } = await runImport(broken, ['promptfooconfig.yaml']);
  expect([code, stderr, user.has('evals')]).toEqual([2, expect.stringContaining('t.yaml:1:'), false]);
});

const oneTest = { prompts: ['Sell pens.'], tests: [{ assert: [{ type: 'contains', value: 'pen' }] }] };
const importConfig = (more) => runImport({ 'promptfooconfig.json': { ...oneTest, ...more } }, ['.']);

test.each([
  ['openai:gpt-4o', { api: 'chat', request: { temperature: 0 } }],
  ['openai:responses:gpt-5', { api: 'responses' }],
])("%s keeps its API and promptfoo's temperature", async (id, settings) => {
  const { type, model, ...rest } = (await importConfig({ providers: [id] })).config.agents.assistant;
  expect(rest).toEqual(settings);
});

test("a provider's tools count as lost", async () => {
  const { cases, stdout } = await importConfig({ providers: [{ id: 'openai:gpt-4o', config: { tools: [{}] } }] });
  expect([cases[0].tags, stdout]).toEqual([['incomplete'], expect.stringMatching(/1 of 2 assertions.*`tools`/s)]);
});

test('a simulated user comes across, and the prompt is the system message', async () => {
  const provider = { id: 'promptfoo:simulated-user', config: { maxTurns: 4 } };
  const { cases, config, user } = await importConfig({ defaultTest: { provider, vars: { instructions: 'Buy one.' } } });
  expect(cases).toMatchObject([{ user: { goal: 'Buy one.', maxTurns: 5 } }]);
  expect(user.read(config.agents.assistant.system)).toBe('Sell pens.\n');
});
