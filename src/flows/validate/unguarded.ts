import { getAgentType } from '../../agents/registry.ts';
import type { Problem } from '../../core/errors.ts';
import type { Suite } from '../../core/suite.ts';
import { isSuiteFile } from '../../project/files.ts';
import { openHarness } from '../../project/harness.ts';
import { configPath } from '../../suite/config/config.ts';
import { findReferencedFiles } from '../../suite/harness/impact.ts';
import { showList } from '../../text/wording.ts';

/** Changes to an agent that `check` could not measure, or would not notice. */
export function findUnguardedAgents({ root, dir, project, config, cases }: Suite): Problem[] {
  const known = project.paths.filter((path) => !isSuiteFile(dir, path));
  const file = configPath(dir);
  const smokeOnly = config.rules.pr === 'smoke';
  const warnings: Problem[] = [];
  for (const [name, agent] of Object.entries(config.agents)) {
    if (!cases.some((one) => one.agent === name && (one.smoke || !smokeOnly))) {
      warnings.push({
        file,
        message: `Agent \`${name}\` has no ${smokeOnly ? 'smoke ' : ''}case, so a change to it cannot be checked.`,
        fix: smokeOnly ? 'Mark one of its cases `smoke: true`.' : 'Add a case for it, or remove it.',
      });
    }
    const harness = openHarness(project, agent);
    warnings.push(...harness.unfollowed);
    // A plugin is installed outside the workspace, so a file that it names is one of its user's, not of this project.
    const inWorkspace = agent.plugins ? openHarness(project, { ...agent, plugins: [] }).declared : harness.declared;
    const named = getAgentType(agent).cli ? findReferencedFiles(root, inWorkspace, known) : [];
    const outside = named.filter((path) => !harness.includes(path));
    if (outside.length > 0) {
      warnings.push({
        file,
        message: `The harness of agent \`${name}\` names files that are not part of it: ${showList(outside)}.`,
        fix: 'If the agent reads them, list them under `harness`, beside its standard files.',
      });
    }
  }
  return warnings;
}
