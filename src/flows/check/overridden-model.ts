import { join } from 'node:path';
import { getAgentType } from '../../agents/registry.ts';
import { asGap, type Finding, reasonWithFix } from '../../core/reason.ts';
import { readText } from '../../system/files/read.ts';
import type { OpenChange } from './change.ts';

/** Finds what a settings file says about models, in JSON or TOML. */
const readModels = (text = '') =>
  text
    .replace(/\s+/g, '')
    .match(/(?<="model":|(?<!_)model=)("[^"]*"|'[^']*'|\{[^}]*\})/g)
    ?.join() ?? '';

/** Finds a change of a coding CLI's model that the attempts would not measure, because the agent's `model` overrides it. */
export async function findOverriddenModels({ suite, base }: OpenChange): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const [name, agent] of Object.entries(suite.config.agents)) {
    const { cli } = getAgentType(agent);
    if (!cli || !agent.model || agent.model !== base?.agents[name]?.model) continue;
    for (const file of base.revision.changed.filter((path) => cli.modelSettings.test(path))) {
      const [before, after] = [
        readModels(await base.revision.read(file)),
        readModels(await readText(join(suite.root, file))),
      ];
      if (before === after || after.includes(agent.model)) continue;
      const problem = `${file} changes the model, and the \`model\` of the agent ${name} overrides it.`;
      findings.push(asGap(reasonWithFix('model_not_measured', file, problem, 'Remove that `model` from the config.')));
    }
  }
  return findings;
}
