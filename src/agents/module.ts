import type { Agent, AgentContext, AttemptRequest } from '../core/agent.ts';
import type { ModuleRequest } from '../core/user-code.ts';
import { openHost } from '../system/host/host.ts';
import type { AgentDefinition } from './agent-types.ts';
import { reportedTranscript } from './reported-transcript.ts';
import { promptWithInstructions } from './structured-output.ts';

export function moduleAgent({ module: file }: AgentDefinition<'module'>, context: AgentContext): Agent {
  const host = openHost(context);

  async function call(request: AttemptRequest, argument: Omit<ModuleRequest, 'signal'>) {
    const { signal, secret } = request;
    const endpoint = context.scripted?.(request);
    if (!endpoint) return host.call({ file, argument, signal, secret });
    // A process of its own, so that an SDK which reads the usual variables finds this attempt's script and no live key.
    const { baseUrl: ANTHROPIC_BASE_URL, apiKey: ANTHROPIC_API_KEY } = endpoint;
    const env = { ...context.env, ANTHROPIC_BASE_URL, ANTHROPIC_API_KEY, ANTHROPIC_AUTH_TOKEN: undefined };
    const own = openHost({ ...context, env });
    return own.call({ file, argument: { ...argument, endpoint }, signal, secret }).finally(own.close);
  }

  return {
    async attempt(request) {
      const { caseId, attempt, judging } = request;
      const prompt = promptWithInstructions(request);
      const workspace = await request.workspace.path();
      const reported = await call(request, { prompt, caseId, attempt, workspace, judging });
      return reportedTranscript(reported, prompt, context.prices);
    },
    close: host.close,
  };
}
