import type { Problem } from '../../core/errors.ts';
import type { Suite } from '../../core/suite.ts';
import { configPath } from '../../suite/config/config.ts';
import { harnessFiles, isSuiteFile, namedFiles } from '../../suite/harness/globs.ts';
import { referencedFiles, withImports } from '../../suite/harness/imports.ts';
import { projectFiles } from '../../system/files/list.ts';
import { listed } from '../../text/wording.ts';

/** Changes to an agent that `check` could not measure, or would not notice. */
export async function unguarded({ root, dir, config, cases }: Suite): Promise<Problem[]> {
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
    const project = (await projectFiles(root)).filter((path) => !isSuiteFile(dir, path));
    const harness = await harnessFiles(root, dir, agent);
    const isCodingCli = agent.type === 'claude-code' || agent.type === 'opencode';
    const known = new Set(project);
    const outside = isCodingCli
      ? referencedFiles(root, harness, project)
      : withImports(root, namedFiles(agent), (path) => known.has(path)).filter(
          (path) => known.has(path) && !harness.includes(path),
        );
    if (outside.length > 0) {
      warnings.push({
        file,
        message: `The harness of agent \`${name}\` names files that are not part of it: ${listed(outside)}.`,
        fix: `If the agent reads them, list them under \`harness\`${isCodingCli ? ', beside its standard files' : ''}.`,
      });
    }
  }
  return warnings;
}
