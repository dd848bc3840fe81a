import { getAgentType } from '../../agents/registry.ts';
import type { Case } from '../../core/case.ts';
import { UsageError } from '../../core/errors.ts';
import type { Suite } from '../../core/suite.ts';
import { configPath } from '../../suite/config/config.ts';

/** Returns the suite with another model for the agents of these cases. The judge and the simulated user keep theirs. */
export function withModel(suite: Suite, cases: Case[], model: string | undefined): Suite {
  if (model === undefined) return suite;
  if (model.trim() === '') throw new UsageError({ message: '--model is empty.', fix: "Give a model's name." });
  const used = new Set(cases.map(({ agent }) => agent));
  const agents = Object.entries(suite.config.agents).map(([name, agent]) => {
    if (!used.has(name)) return [name, agent];
    if (getAgentType(agent).callsModel) return [name, { ...agent, model }];
    throw new UsageError({
      file: configPath(suite.dir),
      message: `The ${agent.type} agent "${name}" chooses its own model, so --model cannot change it.`,
      fix: 'Leave its cases out with --agent, or change the model in its code and run `passbar check --base HEAD`.',
    });
  });
  return { ...suite, config: { ...suite.config, agents: Object.fromEntries(agents) } };
}
