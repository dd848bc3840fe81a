import type { CodingCli } from '../../agents/coding/cli.ts';
import { codingClis, getAgentType } from '../../agents/registry.ts';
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
  const requireCli = (place: string, key: string, fits: (cli: CodingCli) => boolean = () => true) => {
    if (cli && fits(cli)) return;
    const message = `\`${key}\` does not work with an agent of the type \`${agent.type}\`.`;
    const types = codingClis.filter(fits).map(({ type }) => `\`${type}\``);
    const fix = `Remove it, or give the case a ${types.join(' or ')} agent.`;
    problems.push(problemAt(getPart(document, place), message, fix));
  };
  for (const key of optionKeys) if (raw[key] !== undefined) requireCli(key, key);
  for (const { name, type } of checks.flatMap(listChecks)) {
    if (type.needs === 'coding') requireCli('checks', name);
    if (type.needs === 'hooks') requireCli('checks', name, ({ reportsHooks }) => reportsHooks);
  }
}
