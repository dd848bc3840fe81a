import { expect, test } from 'vitest';
import { project } from '../../support/project.ts';
import { oneCase } from './one-case.ts';

test.each([
  ['gemini', { subagent: 'reviewer' }, {}, 'cannot run a `subagent` directly'],
  ['gemini', {}, { attachments: ['a.png'] }, 'cannot take `attachments`'],
  ['gemini', { allowed_tools: ['Read(src/**)'] }, {}, 'cannot keep to `Read(src/**)`'],
  ['gemini', {}, { allowed_tools: ['Bash(git * main)'] }, 'Give only the start of a command'],
  ['copilot', {}, { allowed_tools: ['Write(src/**)'] }, 'Name one file'],
  ['copilot', { allowed_tools: ['WebFetch'] }, {}, 'has no such tool'],
])('validate refuses %s with %j and a case with %j', async (type, agent, testCase, message) => {
  const files = { 'a.png': Buffer.from('\x89PNG\r\n\x1a\n', 'latin1') };
  const { code, stdout, stderr } = await oneCase({ type, ...agent }, { testCase, files }).cli(['validate']);
  expect([code, stdout + stderr]).toEqual([2, expect.stringContaining(message)]);
});

test('init finds Gemini CLI and Copilot CLI, installs them and passes their keys', async () => {
  const repo = project({ 'GEMINI.md': 'Be brief.', '.github/copilot-instructions.md': 'Be brief.' });
  repo.commit();
  await repo.cli(['init']);
  expect(repo.read('evals/passbar.yaml').match(/(?<=^ +type: )\S+/gm)).toEqual(['gemini', 'copilot']);
  const workflows = repo.git('grep', '--untracked', '-h', '', '--', '.github/workflows');
  for (const part of ['@google/gemini-cli@', '@github/copilot@', 'secrets.GEMINI_API_KEY'])
    expect(workflows).toContain(part);
  expect((await repo.cli(['validate'])).code).toBe(0);
});
