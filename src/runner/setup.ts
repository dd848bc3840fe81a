import type { Workspace } from '../core/agent.ts';
import type { Environment } from '../core/environment.ts';
import { AttemptError, errorMessage } from '../core/errors.ts';
import { childEnvironment } from '../system/environment.ts';
import { describeExit, runProcess } from '../system/process.ts';
import { getCommitVariables } from '../system/workspace/git.ts';

/** The user's own git settings, such as signing or hooks, would make the workspace differ between machines. */
const plainGit = { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };

/**
 * Runs a case's `setup`. It runs again for each attempt, because what it makes may contain the workspace's path, as a
 * git remote does. A failure is not the agent's error, because the agent has not started.
 */
export async function runSetup(setup: string | string[], workspace: Workspace, env: Environment, signal: AbortSignal) {
  const request = {
    command: typeof setup === 'string' ? ['sh', '-ec', setup] : setup,
    cwd: await workspace.path(),
    env: { ...childEnvironment(env), ...plainGit, ...getCommitVariables() },
    signal,
  };
  const failure = await runProcess(request).then(
    (result) => result.code !== 0 && describeExit('it', result),
    errorMessage,
  );
  if (failure) throw new AttemptError('judge', `The case's \`setup\` failed: ${failure}`);
  await workspace.markStart();
}
