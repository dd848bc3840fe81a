import { join, posix } from 'node:path';
import { getAgentType } from '../../agents/registry.ts';
import type { AgentDefinition } from '../../core/agent.ts';
import { UsageError } from '../../core/errors.ts';
import type { Config, Suite } from '../../core/suite.ts';
import { configPath } from '../../suite/config/config.ts';
import { findFreePath } from '../../system/files/paths.ts';
import { isFile, readProjectFile } from '../../system/files/read.ts';
import { findFreeName, suggest } from '../../text/names.ts';
import { defaultJudge, estimateBaseline, renderConfig, starterSystemPrompt } from '../init/starter.ts';
import { type DetectedAgent, defaultModel, detectAgents } from '../init/survey.ts';
import type { Entry } from './entries.ts';
import { getText } from './formats/importer.ts';

/** Which agent each case is for. A new suite also says which files it needs for the cases that are written. */
export interface AgentPlan {
  getName(entry: Entry): string;
  listFiles(entries: Entry[], needsJudge: boolean): Map<string, string>;
}

/** Says whether an agent makes a case's prompt from its `inputs` as the source does. */
export const hasSameTemplate = ({ prompt, prompt_file: file }: AgentDefinition, source: Entry['agent']): boolean =>
  file ? file === source?.file : prompt === source?.template;

function pickAgent({ agents, defaults }: Config, { agent }: Entry): string {
  const all = Object.entries(agents);
  const isCoding = agent?.definition && getAgentType(agent.definition).cli;
  const fitting = all.filter(([, one]) => hasSameTemplate(one, agent) && (!isCoding || getAgentType(one).cli));
  const named = fitting.filter(([name]) => name === agent?.name);
  const name =
    [all, named, fitting].find(({ length }) => length === 1)?.[0]?.[0] ?? (defaults && getText(defaults, 'agent'));
  if (name) return name;
  throw new UsageError({
    message: 'The suite has several agents.',
    fix: `Add \`--agent\`, one of: ${Object.keys(agents).join(', ')}.`,
  });
}

/** A suite's config is never changed, so its own agents answer the new cases. */
export function useExistingAgents({ root, config, cases }: Suite, wanted: string | undefined): AgentPlan {
  if (wanted !== undefined && !Object.hasOwn(config.agents, wanted)) {
    throw new UsageError({
      message: `The suite has no agent \`${wanted}\`.`,
      fix: suggest(wanted, Object.keys(config.agents)),
    });
  }
  const earlier = new Map(cases.map(({ id, sharedId = id, agent }) => [sharedId, agent]));
  const getName = (entry: Entry) => earlier.get(entry.id) ?? wanted ?? pickAgent(config, entry);
  return {
    getName,
    listFiles(entries) {
      for (const entry of entries) {
        const { system, model, prompt_file: file } = config.agents[getName(entry)] as DetectedAgent['agent'];
        const { agent, source } = entry;
        const place = { file: source.path, line: 1 };
        if (agent?.file && agent.file !== file) {
          const fix = `Set \`prompt_file: ${agent.file}\` on the agent, and import again.`;
          source.note(place, `The prompt is copied, so later edits to ${agent.file} do not reach the suite. ${fix}`);
        }
        if (
          agent?.system &&
          !(file && file === agent.file) &&
          agent.system.trim() !== (system && readProjectFile(root, system).trim())
        ) {
          source.note(
            place,
            "The system message that the cases share is not imported. The suite's agent has its own.",
            true,
          );
        }
        if (agent?.definition?.model && agent.definition.model !== model) {
          source.note(
            place,
            `The provider is not imported. The suite's agent \`${getName(entry)}\` answers in its place.`,
          );
        }
      }
      return new Map();
    },
  };
}

const describeAgent = ({ agent }: Entry) => JSON.stringify(agent ?? {});

/** A new suite gets the agents that the sources define, or else the one that `init` would choose. */
export async function planNewAgents(
  root: string,
  dir: string,
  entries: Entry[],
  wanted: string | undefined,
): Promise<AgentPlan> {
  const detected = await detectAgents(root, dir);
  const planned = new Map<string, DetectedAgent & { system?: string }>();
  for (const entry of entries) {
    if (planned.has(describeAgent(entry))) continue;
    const { name, definition, system, template, file } = entry.agent ?? {};
    const isCoding = definition && getAgentType(definition).cli;
    const found =
      name === undefined ? detected[0] : detected.find(({ agent }) => isCoding && agent.type === definition.type);
    const free = findFreeName(
      wanted ?? name ?? found?.name ?? '',
      (one) => one === 'judge' || [...planned.values()].some((other) => other.name === one),
    );
    const systemFile = findFreePath(root, posix.join(dir, 'harness', `${free}.md`));
    const own: AgentDefinition & { system?: string } = {
      type: 'anthropic',
      model: defaultModel,
      ...definition,
      ...(file ? { prompt_file: file } : { prompt: template }),
    };
    if (system && !file) Object.assign(own, { system: systemFile, harness: [systemFile] });
    const starter = found?.agent.system && found.files.length === 0 ? starterSystemPrompt : undefined;
    planned.set(describeAgent(entry), {
      files: [],
      components: [],
      plugins: [],
      warnings: [],
      agent: own,
      ...found,
      name: free,
      system: starter ?? system,
    });
  }
  const getPlanned = (entry: Entry) => planned.get(describeAgent(entry)) as DetectedAgent & { system?: string };
  return {
    getName: (entry) => getPlanned(entry).name,
    listFiles(written, needsJudge) {
      const used = [...new Set(written.map(getPlanned))];
      const judge = needsJudge ? (written.find(({ agent }) => agent?.judge)?.agent?.judge ?? defaultJudge) : undefined;
      return new Map([
        [configPath(dir), renderConfig(used, undefined, estimateBaseline(used, written.length), judge)],
        ...used.flatMap(({ agent, system }) =>
          agent.system && system ? [[agent.system, `${system.trim()}\n`] as const] : [],
        ),
        ...used.flatMap(({ connection }) =>
          connection && !isFile(join(root, connection.path)) ? [[connection.path, connection.text] as const] : [],
        ),
      ]);
    },
  };
}
