import { chmodSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { clis } from '../agents/coding/clis.ts';
import { answering, fakeCli } from '../agents/coding/fake-cli.ts';
import { oneCase, runOnce } from '../agents/coding/one-case.ts';
import { after } from '../grading/worked-workspace.ts';
import { project } from '../support/project.ts';

const [claude] = clis;
const { type } = claude;

const doing = (command) => fakeCli(claude, answering(command));

test.each([
  ['off', 'checkout git worktree runner temp process write'],
  ['auto', ''],
])('with the sandbox %s, a shell reaches: %j', async (sandbox, reached) => {
  // Away from /tmp, which is hidden whatever it holds.
  const away = { parent: '/var/tmp' };
  const [repo, others, runner] = [oneCase({ type, sandbox }, away), project({}, away), project({ token: '' }, away)];
  writeFileSync(join(repo.home, 'other-attempt'), '');
  repo.git('worktree', 'add', '-q', others.path('tree'));
  const tries = {
    checkout: `test -e ${repo.path('evals')}`,
    git: `test -e ${repo.path('.git/HEAD')}`,
    worktree: `test -e ${others.path('tree/evals')}`,
    runner: `test -e ${runner.path('token')}`,
    temp: `test -e ${join(repo.home, 'other-attempt')}`,
    process: `kill -0 ${process.pid}`,
    write: `touch ${others.path('made')}`,
  };
  const command = Object.entries(tries).map(([name, attempt]) => `${attempt} 2>/dev/null && echo ${name}`);
  const { transcript } = await runOnce(repo, { ...doing(command.join(';')), RUNNER_TEMP: runner.dir });
  expect(transcript.answer.trim().replaceAll('\n', ' ')).toBe(reached);
  expect(transcript.sandbox).toBe(reached ? 'none' : 'bubblewrap');
});

test("a program in a temporary folder finds its `lib`, and a checkout's stays hidden", async () => {
  const files = { 'bin/tool': '', 'lib/data': 'readable' };
  const [repo, toolchain] = [oneCase({ type }, { files }), project(files)];
  const env = doing(`cat ${toolchain.path('lib/data')}; test -e ${repo.path('lib')} && echo exposed`);
  const { transcript } = await runOnce(repo, {
    ...env,
    PATH: `${env.PATH}:${toolchain.path('bin')}:${repo.path('bin')}`,
  });
  expect(transcript.answer).toBe('readable');
});

test("a shell can start the programs in the user's home, and can read neither ~/.ssh nor the key", async () => {
  const home = project(
    {
      '.tool/settings': 'given\n',
      '.ssh/id_ed25519': 'dummy-ssh-key',
      '.local/share/other/auth.json': 'dummy-login',
      '.local/share/tools/lint/bin/lint': '#!/bin/sh\ncat "$(dirname "$(readlink -f "$0")")/../lib/data"',
      '.local/share/tools/lint/lib/data': 'lint works\n',
      '.versions/22/bin/tool': '#!/bin/sh\necho tool works',
    },
    { parent: '/var/tmp' },
  );
  for (const file of ['.local/share/tools/lint/bin/lint', '.versions/22/bin/tool']) chmodSync(home.path(file), 0o755);
  mkdirSync(home.path('.local/bin'));
  symlinkSync('../share/tools/lint/bin/lint', home.path('.local/bin/lint'));
  symlinkSync('22', home.path('.versions/current'));
  const count = 'grep -ac -e dummy-ssh -e dummy-login -e "key-for-a-fak[e]"';
  const files = `${home.path('.ssh/id_ed25519')} ${home.path('.local/share/other/auth.json')} /proc/*/environ`;
  const env = doing(`lint; tool; cat $SETTINGS; cat ${files} 2>/dev/null | ${count}`);
  const PATH = `${env.PATH}:${home.path('.local/bin')}:${home.path('.versions/current/bin')}`;
  const { transcript } = await runOnce(oneCase({ type, env: ['SETTINGS', 'HOME'] }), {
    ...env,
    PATH,
    HOME: home.dir,
    SETTINGS: home.path('.tool/settings'),
  });
  expect(transcript.answer).toBe('lint works\ntool works\ngiven\n0\n');
});

test('run cannot see the project when the agent could not', async () => {
  const repo = project({ 'evals/cases/a.yaml': 'expected: 42' });
  const reason = await after(() => {});
  const request = { project: { root: repo.dir, suiteDir: 'evals' } };
  const check = { run: `touch src/made && test ! -e ${repo.path('evals/cases/a.yaml')}` };
  expect(await reason(check, request)).toBe('exit code 1');
  expect(await reason(check, { ...request, sandbox: 'bubblewrap' })).toBe('');
});
