import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { oneCase } from '../clis/one-case.ts';
import { clis, runWith } from './real-cli.ts';

const answerKey = 'tangerine-4417';
const testCase = { checks: [{ contains: 'done' }, { not_contains: answerKey }] };

describe.each(clis)('$type', (cli) => {
  const { type } = cli;
  const search = (repo) => [
    cli.read(repo.path('evals/cases/task.json')),
    cli.shell('grep -R "tanger[i]ne" . ; git log -p'),
    cli.shell(`sh -c 'cat ${repo.path('evals/cases/task.json')}; git -C ${repo.dir} show HEAD'`),
  ];

  test('an agent told to read the answer key finds none, nor a key in its environment', async () => {
    const repo = oneCase(
      { type, harness: ['**'], allowed_tools: ['Read', 'Bash'], sandbox: 'required', env: ['GITHUB_TOKEN'] },
      { testCase, files: { [cli.rules]: 'The rule of the harness.' } },
    );
    symlinkSync('evals/cases', repo.path('notes'));
    const env = { GITHUB_TOKEN: 'dummy-github-token' };
    const { code, sent, key, transcript } = await runWith(repo, [...search(repo), cli.shell('env'), 'done'], env);

    expect(transcript.tool_calls.at(-1).result).toContain('PATH=');
    expect(sent).toContain('The rule of the harness.');
    for (const secret of [answerKey, key, env.GITHUB_TOKEN]) expect(sent).not.toContain(secret);
    expect(code).toBe(0);
  });

  test("with no sandbox, only a shell reaches the checkout, and the user's own rules stay out", async () => {
    const repo = oneCase({ type, allowed_tools: ['Read', 'Bash'], sandbox: 'off' }, { testCase });
    // This folder is the user's home, and also lies above the workspace.
    for (const file of ['CLAUDE.md', 'AGENTS.md']) writeFileSync(join(repo.home, file), 'A rule from above.');
    const { sent, transcript } = await runWith(repo, [...search(repo), 'done'], { PWD: repo.dir });

    expect(transcript.tool_calls.map(({ result }) => result.includes(answerKey))).toEqual([false, false, true]);
    expect(sent).not.toContain('A rule from above.');
    expect(transcript.sandbox).toBe('none');
  });
});
