import type { CodingDefinition } from '../../agents/coding/definition.ts';
import { getAgentType, listComponents } from '../../agents/registry.ts';
import type { AgentDefinition } from '../../core/agent.ts';
import { type Case, listCheckItems, wholeRepository } from '../../core/case.ts';
import { type Component, findNamed, type HarnessComponents } from '../../core/components.ts';
import type { Problem } from '../../core/errors.ts';
import type { Suite } from '../../core/suite.ts';
import { listChecks } from '../../grading/checks/registry.ts';
import { openHarness } from '../../project/harness.ts';
import { findNearest } from '../../text/names.ts';
import { showList } from '../../text/wording.ts';
import { configPath } from '../config/config.ts';

type Loaded = Pick<Suite, 'project' | 'config' | 'cases'>;

type Mention = { kind: 'skill' | 'subagent' | 'MCP server'; name: string };

const listMentions = (testCase: Case): Mention[] => [
  ...listCheckItems(testCase)
    .flatMap(listChecks)
    .flatMap(({ type, config }) => type.mentions?.(config) ?? []),
  ...Object.keys(testCase.options?.mocks ?? {}).map((name) => ({ kind: 'MCP server' as const, name })),
];

/** Lists what an agent's harness defines. A file outside the harness never reaches an attempt, so it is not read. */
export const listHarnessComponents = (
  project: Suite['project'],
  agent: AgentDefinition,
): HarnessComponents | undefined =>
  getAgentType(agent).cli?.listComponents(project.root, agent, openHarness(project, agent).includes);

function listCandidates(
  sources: HarnessComponents[],
  agent: AgentDefinition,
  { kind }: Mention,
): Pick<Component, 'name' | 'aliases'>[] {
  if (kind === 'MCP server') return sources.flatMap(({ mcpServers }) => mcpServers);
  return [
    ...sources
      .flatMap(({ components }) => components)
      .filter((one) => (one.kind === 'subagent') === (kind === 'subagent')),
    ...(getAgentType(agent).cli?.builtIn[kind] ?? []).map((name) => ({ name, aliases: [] })),
  ];
}

function* checkCase(
  root: string,
  testCase: Case,
  agent: AgentDefinition,
  harness: HarnessComponents,
): Generator<Problem> {
  const folder = testCase.workspace === wholeRepository ? root : testCase.workspace;
  const fixture = folder && listComponents(folder, { type: agent.type });
  for (const mention of listMentions(testCase)) {
    const { kind, name } = mention;
    const candidates = listCandidates(fixture ? [harness, fixture] : [harness], agent, mention);
    const found = [...new Set(findNamed(candidates, name).map((one) => one.name))];
    if (found.length > 1) {
      yield {
        ...testCase.source,
        message: `More than one ${kind} is named ${name}.`,
        fix: `Write one of ${showList(found)}.`,
      };
    }
    if (found.length > 0) continue;
    const meant = findNearest(
      name,
      candidates.flatMap((one) => [one.name, ...one.aliases]),
    );
    const fix = meant
      ? `Did you mean \`${meant}\`?`
      : 'Correct the name, or list its files under `plugins` or `harness`.';
    yield { ...testCase.source, message: `The harness of ${testCase.agent} has no ${kind} ${name}.`, fix };
  }
}

/**
 * Finds the skills, subagents and servers that cases name and the harness lacks. `validate` refuses them. A run only
 * warns, because a change that deletes a skill should be measured and turn its cases red.
 */
export function findUnknownNames({ project, config, cases }: Loaded): Problem[] {
  return Object.entries(config.agents).flatMap(([name, agent]) => {
    const own = cases.filter((testCase) => testCase.agent === name && listMentions(testCase).length > 0);
    const mocked = Object.keys((agent as CodingDefinition).mocks ?? {});
    const harness = own.length + mocked.length > 0 && listHarnessComponents(project, agent);
    if (!harness) return [];
    const unknown = mocked
      .filter((server) => findNamed(harness.mcpServers, server).length === 0)
      .map((server) => ({
        file: configPath(project.suiteDir),
        message: `The harness of ${name} has no MCP server ${server}, which is under its \`mocks\`.`,
        fix: 'Correct the name, or remove the mock.',
      }));
    return [...unknown, ...own.flatMap((testCase) => [...checkCase(project.root, testCase, agent, harness)])];
  });
}

/** Finds what cannot load, and what is never loaded, without starting a CLI. */
export function inspectHarnesses({ project, config }: Loaded): { problems: Problem[]; warnings: Problem[] } {
  const all = Object.values(config.agents).flatMap((agent) => listHarnessComponents(project, agent) ?? []);
  const collect = (key: 'errors' | 'skipped', fix: string) =>
    [...new Set(all.flatMap((harness) => harness[key]))].map((message) => ({ message, fix }));
  return {
    problems: collect('errors', 'Correct it. Until then, every attempt of the agent is an error.'),
    warnings: collect(
      'skipped',
      'No case can test it. If one should, correct it, or list a copy of it under `plugins`.',
    ),
  };
}
