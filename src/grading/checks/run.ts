import Type from 'typebox';
import { AttemptError, errorMessage } from '../../core/errors.ts';
import { childEnvironment } from '../../system/environment.ts';
import { type ProcessResult, runProcess } from '../../system/process.ts';
import { openSandbox } from '../../system/sandbox.ts';
import { clipMiddle, oneLine } from '../../text/plain-text.ts';
import { showValue } from '../../text/wording.ts';
import type { Failure } from './check.ts';
import { checksNothing, defineCheck, warnOnly } from './check.ts';

const lastLines = 5;

function describeFailure({ code, stdout, stderr }: ProcessResult): Failure {
  if (code === 0) return undefined;
  const output = clipMiddle(oneLine(`${stdout}\n${stderr}`.trim().split('\n').slice(-lastLines).join('\n')), 300);
  return `exit code ${code}${output && `: ${output}`}`;
}

export const runCheck = defineCheck({
  schema: Type.Unsafe<string | string[]>({
    type: ['string', 'array'],
    items: { type: 'string' },
    description: 'This command exits with 0 in the workspace. Text runs in `sh`, and a list runs without a shell.',
  }),
  reads: 'workspace',
  validate(wanted) {
    if ([wanted].flat().join('').trim() === '') return [checksNothing('run', wanted)];
    const isScript = typeof wanted === 'string' && /[^\\&|\s][ \t]*\n\s*\S/.test(wanted);
    if (!isScript || /\bset -\w*e|\bexit\b|<</.test(wanted)) return [];
    const fix = 'start with `set -e`, or join the commands with &&';
    return warnOnly([{ message: '`run` has several lines, and only the exit code of the last one counts', fix }]);
  },
  async run(wanted, { transcript, workspace, project, env, signal }) {
    const command = typeof wanted === 'string' ? ['sh', '-c', wanted] : wanted;
    const cwd = await workspace.path();
    // The command runs what the agent wrote, so it must see no more than the agent could.
    const mode = transcript.sandbox === 'bubblewrap' ? 'required' : 'off';
    const context = { name: 'a `run` check', root: project.root, project, env };
    const sandbox = await openSandbox(mode, '/bin/sh', context);
    const confined = sandbox?.(command, [cwd]) ?? command;
    try {
      return describeFailure(await runProcess({ command: confined, cwd, env: childEnvironment(env), signal }));
    } catch (error) {
      signal.throwIfAborted();
      const problem = `could not be run: ${errorMessage(error)}`;
      // The agent can break a script in the workspace. A program that the machine lacks is not the agent's error.
      if (/^[^/]+\//.test(command[0] ?? '')) return `it ${problem}`;
      throw new AttemptError('judge', `the run check ${showValue(wanted)} ${problem}`);
    }
  },
});
