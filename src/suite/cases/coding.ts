import { getAgentType } from '../../agents/registry.ts';
import type { AgentDefinition, CaseOptions } from '../../core/agent.ts';
import type { Check } from '../../core/case.ts';
import { getPart, problemAt } from '../../documents/document.ts';
import { listChecks } from '../../grading/checks/registry.ts';
import type { CaseReading } from './inputs.ts';
import type { RawCase } from './schema.ts';

const optionKeys = ['allowed_tools', 'max_turns', 'mocks'] as const;

/** Returns undefined for a case that sets none, so that its fingerprint stays as it was. */
export function readCaseOptions(raw: RawCase): CaseOptions | undefined {
  const given = optionKeys.filter((key) => raw[key] !== undefined);
  return given.length > 0 ? Object.fromEntries(given.map((key) => [key, raw[key]])) : undefined;
}

/** Refuses the keys and checks that only a coding CLI can obey or report on, when the agent is none. */
export function checkCodingKeys(
  raw: RawCase,
  checks: Check[],
  agent: AgentDefinition,
  { document, problems }: CaseReading,
) {
  const { cli } = getAgentType(agent);
  const refuse = (place: string, key: string, types: string) => {
    const message = `\`${key}\` does not work with an agent of the type \`${agent.type}\`.`;
    problems.push(problemAt(getPart(document, place), message, `Remove it, or give the case a ${types} agent.`));
  };
  const codingTypes = '`claude-code` or `opencode`';
  for (const key of optionKeys) if (raw[key] !== undefined && !cli) refuse(key, key, codingTypes);
  for (const { name, type } of checks.flatMap(listChecks)) {
    if (type.needs === 'coding' && !cli) refuse('checks', name, codingTypes);
    if (type.needs === 'hooks' && !cli?.reportsHooks) refuse('checks', name, '`claude-code`');
  }
}
