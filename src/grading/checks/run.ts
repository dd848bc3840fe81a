import { AttemptError, messageOf } from '../../core/errors.ts';
import { childEnvironment } from '../../system/environment.ts';
import { type ProcessResult, runProcess } from '../../system/process.ts';
import { openSandbox } from '../../system/sandbox.ts';
import { brief, shown } from '../../text/wording.ts';
import type { EndState, Miss, Wanted } from './check.ts';

const LAST_LINES = 5;

function missOf({ code, stdout, stderr }: ProcessResult): Miss {
  if (code === 0) return undefined;
  const output = brief(`${stdout}\n${stderr}`.trim().split('\n').slice(-LAST_LINES).join('\n'), 300);
  return `exit code ${code}${output && `: ${output}`}`;
}

export async function run(wanted: Wanted<'run'>, endState: EndState): Promise<Miss> {
  const { transcript, workspace, project, env, signal } = endState;
  const command = typeof wanted === 'string' ? ['sh', '-c', wanted] : wanted;
  const cwd = await workspace.path();
  // The command runs what the agent wrote, so it must see no more than the agent could.
  const mode = transcript.sandbox === 'bubblewrap' ? 'required' : 'off';
  const context = { name: 'a `run` check', root: project.root, project, env };
  const sandbox = await openSandbox(mode, '/bin/sh', context);
  const confined = sandbox?.(command, [cwd]) ?? command;
  try {
    return missOf(await runProcess({ command: confined, cwd, env: childEnvironment(env), signal }));
  } catch (error) {
    signal.throwIfAborted();
    const fault = `could not be run: ${messageOf(error)}`;
    // A script of the workspace is the agent's to break; a program that the machine lacks is not.
    if (/^[^/]+\//.test(command[0] ?? '')) return `it ${fault}`;
    throw new AttemptError('judge', `the run check ${shown(wanted)} ${fault}`);
  }
}
