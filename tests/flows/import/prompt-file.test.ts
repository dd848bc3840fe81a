import { expect, onTestFinished, test } from 'vitest';
import { messagesApi } from '../../support/messages-api.ts';
import { project } from '../../support/project.ts';
import { codes, row, toy, toyAgent } from '../../support/toy.ts';

const chat = (system) => [
  { role: 'system', content: system },
  { role: 'user', content: '{{q}}' },
];

test.each([
  ['prompt.txt', 'Be polite. {{q}}\n', 'Be rude. {{q}}\n'],
  ['chat.json', chat('Be polite.'), chat('Be rude.')],
])('an edit that breaks the imported %s is red, and the file is blamed', async (file, good, bad) => {
  const { env, close } = await messagesApi(({ system, prompt }) => (/polite.*Hi/.test(system + prompt) ? 'ok' : 'no'));
  onTestFinished(close);
  const repo = project({
    [file]: good,
    'promptfooconfig.yaml': {
      prompts: [`file://${file}`],
      providers: ['anthropic:messages:claude-sonnet-5-6'],
      tests: [{ description: 'a', vars: { q: 'Hi' }, assert: [{ type: 'equals', value: 'ok' }] }],
    },
  });
  expect((await repo.cli(['import', 'promptfooconfig.yaml'])).stdout).not.toContain('copied');
  expect((await repo.cli(['baseline'], { env })).code).toBe(0);
  repo.commit();
  repo.write({ [file]: bad, 'README.md': 'More.' });
  const { report } = await repo.report(['check', '--base', 'main'], { env });
  expect([codes(report)[0], row(report, 'a').attribution.file.path]).toEqual(['flip a', file]);
});

test.each([
  [{ prompt_file: 'gone.md' }, 'gone.md'],
  [{ prompt_file: 'empty.md' }, 'not a prompt template'],
  [{ prompt_file: 'chat.json' }, 'a system prompt of its own'],
  [{ prompt_file: 'fine.md', prompt: '{{prompt}}' }, 'both `prompt` and `prompt_file`'],
])('an agent with %j is refused', async (keys, message) => {
  const files = { 'empty.md': '', 'chat.json': chat('Be polite.'), 'fine.md': '{{prompt}}' };
  const repo = toy({ files, config: { agents: { toy: { ...toyAgent, ...keys } } } });
  const { code, stdout, stderr } = await repo.cli(['validate']);
  expect([code, stdout + stderr]).toEqual([2, expect.stringContaining(message)]);
});
