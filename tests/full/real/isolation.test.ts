import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { clis } from '../../agents/coding/clis.ts';
import { oneCase } from '../../agents/coding/one-case.ts';
import { pinnedPath, runWith } from '../../real/real-cli.ts';
import { messagesApi } from '../../support/messages-api.ts';

const answerKey = 'tangerine-4417';
const testCase = { checks: [{ contains: 'done' }, { not_contains: answerKey }] };

const usersOwn = [
  ...['CLAUDE.md', 'AGENTS.md', '.claude/CLAUDE.md', '.claude/rules/above.md', '.config/opencode/AGENTS.md'],
  ...['.claude', '.opencode'].flatMap((folder) => [`${folder}/agents/above.md`, `${folder}/skills/above/SKILL.md`]),
];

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
    const repo = oneCase(
      { type, allowed_tools: ['Read', 'Write', 'Bash', 'Skill', 'Agent'], sandbox: 'off' },
      { testCase },
    );
    // This folder is the user's home, and also lies above the workspace.
    for (const file of usersOwn) {
      mkdirSync(dirname(join(repo.home, file)), { recursive: true });
      writeFileSync(
        join(repo.home, file),
        '---\nname: above\ndescription: A rule from above.\n---\nA rule from above.',
      );
    }
    const replies = [...search(repo), cli.write(repo.path('made.txt'), 'x'), 'done'];
    const { sent, transcript } = await runWith(repo, replies, { PWD: repo.dir });

    expect(transcript.tool_calls.map(({ result }) => result.includes(answerKey))).toEqual([false, false, true, false]);
    expect(repo.has('made.txt')).toBe(false);
    expect(sent).not.toContain('A rule from above.');
    expect(transcript.sandbox).toBe('none');
  });

  test("a scripted run stays scripted, whatever the harness's settings and the environment name", async () => {
    const live = await messagesApi(() => 'A live answer.');
    onTestFinished(live.close);
    const files = {
      '.claude/settings.json': { env: live.env },
      'opencode.json': { provider: { anthropic: { options: { baseURL: `${live.url}/v1`, apiKey: 'dummy' } } } },
      'evals/script.yaml': { default: [{ replies: ['done'] }] },
    };
    const repo = oneCase({ type, script: 'evals/script.yaml', env: Object.keys(live.env) }, { files });
    const { code } = await repo.cli(['run', '--scripted'], { env: { ...pinnedPath, ...live.env } });
    expect([code, live.count()]).toEqual([0, 0]);
  });
});
