import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Agent, AgentContext, AttemptRequest } from '../core/agent.ts';
import { AttemptError, messageOf } from '../core/errors.ts';
import { refuseUsageLimit } from '../models/api-errors.ts';
import { childEnvironment, skipProxyForLoopback } from '../system/environment.ts';
import { readText } from '../system/files/read.ts';
import { describeExit, outputLimit, runProcess } from '../system/process.ts';
import { temporaryFolder } from '../system/reaper/reaper.ts';
import type { AgentDefinition } from './agent-types.ts';
import { reportedTranscript } from './reported-transcript.ts';
import { promptWithInstructions } from './structured-output.ts';

/** The transcript that the command wrote, if it wrote one. Its stdout is the answer unless the transcript has one. */
async function readResult(file: string, answer: string): Promise<unknown> {
  const stats = await stat(file).catch(() => undefined);
  if (!stats) return answer;
  try {
    if (!stats.isFile() || stats.size > outputLimit) throw new Error(`over ${outputLimit / 2 ** 20} MB, or no file`);
    const result: unknown = JSON.parse((await readText(file)) ?? '');
    return result?.constructor === Object ? { answer, ...result } : result;
  } catch (error) {
    throw new AttemptError('agent', `PASSBAR_RESULT is not a JSON transcript: ${messageOf(error)}`);
  }
}

export async function commandAgent(definition: AgentDefinition<'command'>, context: AgentContext): Promise<Agent> {
  const { command } = definition;
  const program = command[0] ?? '';
  const inherited = childEnvironment(context.env, definition.env);

  async function run(request: AttemptRequest, resultFile: string) {
    const workspace = await request.workspace.path();
    const endpoint = context.scripted?.(request);
    const env = {
      ...inherited,
      ...(endpoint?.baseUrl && { ANTHROPIC_BASE_URL: endpoint.baseUrl, ANTHROPIC_API_KEY: endpoint.apiKey }),
      ...(endpoint && skipProxyForLoopback(inherited)),
      PASSBAR_CASE: request.caseId,
      PASSBAR_ATTEMPT: String(request.attempt),
      PASSBAR_WORKSPACE: workspace,
      PASSBAR_RESULT: resultFile,
    };
    const cwd = definition.cwd === 'workspace' ? workspace : context.root;
    const { signal } = request;
    const result = await runProcess({ command, cwd, env, input: promptWithInstructions(request), signal }).catch(
      (error) => {
        signal.throwIfAborted();
        const absent = error.code === 'ENOENT';
        throw new AttemptError('agent', absent ? `${program} was not found; check \`command\`` : messageOf(error));
      },
    );
    if (result.code !== 0) throw new AttemptError('agent', describeExit(program, result));
    if (result.stderr && !request.secret) context.print(result.stderr);
    const reported = await readResult(resultFile, result.stdout.trimEnd());
    const transcript = await reportedTranscript(reported, request.prompt, context.prices);
    refuseUsageLimit(transcript);
    return transcript;
  }

  return {
    async attempt(request) {
      const folder = await temporaryFolder();
      return run(request, join(folder.path, 'result.json')).finally(folder.remove);
    },
    async close() {},
  };
}
