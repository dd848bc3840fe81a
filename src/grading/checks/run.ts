import { AttemptError } from '../../agents/agent.ts';
import { childEnvironment } from '../../agents/environment.ts';
import { runProcess } from '../../agents/process.ts';
import { messageOf } from '../../suite/problems.ts';
import { brief, shown } from '../text.ts';
import type { EndState, Miss, Wanted } from './check.ts';

const LAST_LINES = 5;

export async function run(wanted: Wanted<'run'>, { workspace, env, signal }: EndState): Promise<Miss> {
  const { code, stdout, stderr } = await runProcess({
    command: typeof wanted === 'string' ? ['sh', '-c', wanted] : wanted,
    cwd: await workspace.path(),
    env: childEnvironment(env),
    signal,
  }).catch((error: unknown) => {
    signal.throwIfAborted();
    throw new AttemptError('judge', `the run check ${shown(wanted)} could not be run: ${messageOf(error)}`);
  });
  if (code === 0) return undefined;
  const output = brief(`${stdout}\n${stderr}`.trim().split('\n').slice(-LAST_LINES).join('\n'), 300);
  return `exit code ${code}${output && `: ${output}`}`;
}
