import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { tempDir } from '../../support/project.ts';
import { clis } from './clis.ts';
import { answering, fakeCli, pathWith } from './fake-cli.ts';
import { oneCase, runOnce } from './one-case.ts';

const [claude] = clis;

async function expectStop(repo, env, code, words) {
  const result = await runOnce(repo, env);
  expect(result.report.reasons[0]).toMatchObject({ code, message: expect.stringContaining(words) });
  expect(result).toMatchObject({ code: 3, attempt: undefined });
}

describe.each(clis)('$type', (cli) => {
  const { type, program, npmPackage, version } = cli;
  const env = () => fakeCli(cli, 'exit 1');

  test('a missing CLI gives the install command', async () => {
    const PATH = tempDir();
    symlinkSync(execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim(), join(PATH, 'git'));
    await expectStop(
      oneCase({ type }),
      { ...env(), PATH },
      'missing_cli',
      `\`npm install --global ${npmPackage} --allow-scripts=${npmPackage}\``,
    );
  });

  test('another version than cli_version is named, with the command for the right one', async () => {
    const words = `found ${version}. Install it: \`npm install --global ${npmPackage}@1.0.0 --allow-scripts=${npmPackage}\``;
    await expectStop(oneCase({ type, cli_version: '1.0.0' }), env(), 'missing_cli', words);
  });

  test('a CLI that gives no version is quoted', async () => {
    const PATH = pathWith(program, 'echo "No native binary." >&2; exit 1');
    await expectStop(oneCase({ type }), { ...env(), PATH }, 'missing_cli', 'No native binary.');
  });

  test('a missing key is named', async () => {
    await expectStop(oneCase({ type }), { PATH: env().PATH }, 'missing_key', 'ANTHROPIC_API_KEY');
  });
});

test("opencode asks for the key of its model's provider", async () => {
  const repo = oneCase({ type: 'opencode', model: 'openai/gpt-5' });
  await expectStop(repo, fakeCli(clis[1], 'exit 1'), 'missing_key', 'OPENAI_API_KEY');
});

describe('where bubblewrap does not work', () => {
  function env(cli = claude) {
    const { PATH, ...key } = fakeCli(cli, answering('echo done'));
    return { ...key, PATH: `${pathWith('bwrap', 'echo "No namespaces." >&2; exit 1').split(':')[0]}:${PATH}` };
  }

  test('`required` stops the run', async () => {
    const repo = oneCase({ type: claude.type }, { config: { sandbox: 'required' } });
    await expectStop(repo, env(), 'no_sandbox', 'No namespaces.');
  });

  test.each([
    [clis[0], 'Bash(ls)'],
    [clis[1], '*'],
  ])('`auto` refuses a case that allows a shell: %#', async (cli, tool) => {
    const repo = oneCase({ type: cli.type }, { testCase: { allowed_tools: [tool] } });
    await expectStop(repo, env(cli), 'no_sandbox', '`sandbox: off`');
  });

  test('`auto` goes on, and the report says so beside the version', async () => {
    const { code, stdout } = await runOnce(oneCase({ type: claude.type, cli_version: claude.version }), env());
    expect(stdout).toMatch(/Sandbox.*none \(the agent could read the suite\)/);
    expect(stdout).toContain(`coder: ${claude.version}`);
    expect(code).toBe(0);
  });
});

test('the CLI gets a fresh home, one credential, and of the rest only what `env` names', async () => {
  const repo = oneCase({ type: claude.type, env: ['REGION', 'GITHUB_TOKEN'] });
  const { transcript } = await runOnce(repo, {
    ...fakeCli(claude, answering('env')),
    ...{
      REGION: 'north',
      GITHUB_TOKEN: 'a',
      CLAUDE_CODE_OAUTH_TOKEN: 'b',
      CLAUDE_CONFIG_DIR: 'c',
      XDG_CONFIG_HOME: 'd',
    },
  });
  const seen = Object.fromEntries(transcript.answer.split('\n').map((line) => line.split('=')));
  expect(
    Object.keys(seen)
      .filter((name) => /TOKEN|KEY|CONFIG|REGION/.test(name) && seen[name])
      .sort(),
  ).toEqual(['ANTHROPIC_API_KEY', 'REGION']);
  expect(seen.HOME).not.toBe(repo.home);
  expect(seen).toMatchObject({ TMPDIR: seen.HOME, CLAUDE_CODE_TMPDIR: seen.HOME, XDG_RUNTIME_DIR: seen.HOME });
});

test('no agent may be named `judge`, for whom OpenCode would not read the harness', async () => {
  const { code, stderr } = await oneCase({}, { config: { agents: { judge: { type: 'opencode' } } } }).cli(['run']);
  expect(stderr).toContain('An agent is named `judge`');
  expect(code).toBe(2);
});

test('Unicode line separators split neither an event nor a line of the journal', async () => {
  const repo = oneCase({ type: claude.type });
  const env = fakeCli(claude, answering("printf 'one\u2028two\u2029three'"));
  expect((await runOnce(repo, env)).attempt.answer).toBe('one\u2028two\u2029three');
  expect((await repo.report(['run', '--reuse'], { env })).report.reused).toBe(1);
});
