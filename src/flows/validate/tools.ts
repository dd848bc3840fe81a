import { getAgentType } from '../../agents/registry.ts';
import { AttemptError, AttemptLost, type Problem } from '../../core/errors.ts';
import type { Session } from '../../core/session.ts';
import type { Suite } from '../../core/suite.ts';
import { dependsOnTools, findUnknownTools } from '../../grading/warnings.ts';
import { openWorkspace } from '../../system/workspace/workspace.ts';

const secondsForTools = 20;

/** Finds checks on tools that the agent does not have. A tools module is called for each case, and no tool is run. */
export async function findChecksOnUnknownTools({ env }: Session, { root, config, cases }: Suite): Promise<Problem[]> {
  const warnings = new Map<string, Problem>();
  for (const [name, agent] of Object.entries(config.agents)) {
    const own = cases.filter((testCase) => testCase.agent === name && dependsOnTools(testCase));
    const lister = own.length > 0 && (await getAgentType(agent).openToolList?.(agent, { root, env, print() {} }));
    if (!lister) continue;
    try {
      for (const testCase of own) {
        const workspace = openWorkspace();
        const signal = AbortSignal.timeout(secondsForTools * 1000);
        const attempt = { caseId: testCase.id, attempt: 1, workspace, signal, secret: true, options: testCase.options };
        const known = await lister.list(attempt).finally(workspace.remove);
        for (const problem of findUnknownTools(testCase, known, getAgentType(agent).cli?.tools)) {
          if (!warnings.has(problem.message)) warnings.set(problem.message, { ...testCase.source, ...problem });
        }
      }
    } catch (error) {
      // A module may need a key or a service that only a run has. The run's report then gives these warnings.
      if (!(error instanceof AttemptError || error instanceof AttemptLost || error instanceof DOMException))
        throw error;
    } finally {
      await lister.close();
    }
  }
  return [...warnings.values()];
}
