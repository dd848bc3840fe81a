import type { TProperties } from 'typebox';
import type { AgentContext, AgentDefinition, AttemptContext, ProviderAccess, UserTurn } from '../../core/agent.ts';
import type { ComponentUse, HarnessComponents, McpServer } from '../../core/components.ts';
import { findNamed } from '../../core/components.ts';
import type { Endpoint } from '../../core/environment.ts';
import { AttemptError } from '../../core/errors.ts';
import type { ProjectFiles } from '../../core/harness.ts';
import type { ActionTool, Transcript } from '../../core/transcript.ts';
import { answerOnly } from '../../core/transcript.ts';
import type { ApiFailure } from '../../models/api-errors.ts';
import type { WireCall } from '../../models/gateway/calls.ts';
import type { FileFilter } from './components/reader.ts';
import type { UseEvidence } from './components/used.ts';
import type { CodingDefinition, ToolRule } from './definition.ts';
import type { CliEnvironment, CliProgram, EventStream, Launcher } from './launcher.ts';
import type { MockServer } from './mocks.ts';

/** All that passbar knows about one coding CLI. No other code asks which CLI an agent has. */
export interface CodingCli extends CliProgram {
  /** The `type` that a config gives. */
  type: string;
  /** How messages name its harness, such as `a Claude Code harness`. */
  harnessName: string;
  /** The version that passbar is tested with. */
  version: string;
  /** Debian packages that it would otherwise download in every attempt. */
  systemPackages: string[];
  /** The keys that it has besides those of every CLI. */
  keys?: TProperties;
  /** What it has no notion of. `validate` refuses an agent or a case that asks for it. */
  lacks?: ('messages' | 'attachments' | 'pdf' | 'subagent')[];
  /** Says why it cannot obey an entry of `allowed_tools`, if it cannot. */
  refuseRule?(rule: ToolRule): string | undefined;
  defaultHarness: string[];
  defaultConcurrency: number;
  /** Set when every model that it can run is of one family. */
  modelFamily?: string;
  /** Its default model, if that is so new that its price may be unknown. */
  newModel?: string;
  /** Names the variable with the key for a model. Default: Anthropic's. */
  findKeyVariable?(model: string | undefined): string;
  /** Matches the settings files in which a harness can choose its model. */
  modelSettings: RegExp;
  /** Its events tell a hook's block from a tool's failure. */
  reportsHooks: boolean;
  /** Its own skills and subagents, which a check may name although no harness defines them. */
  builtIn: Record<'skill' | 'subagent', string[]>;
  /** These give each call its `action`. The first tool of a kind is the usual one. */
  tools: ActionTool[];
  /**
   * Returns the keys of an agent for the project, or undefined if the project does not seem to use this CLI.
   * `isFirst` is false once another CLI is found. A file that several CLIs read then shows nothing.
   */
  detect(project: ProjectFiles, isFirst: boolean): Pick<AgentDefinition, 'plugins'> | undefined;
  /** Lists what it should load from the project at `root`. */
  listComponents(root: string, agent: AgentDefinition, includes?: FileFilter): HarnessComponents;
  /** Lists the files of an agent's `plugins`, as globs. */
  listPluginGlobs?(root: string, entries: string[]): string[];
  /** Lists the tools that the model is offered. In a name, `*` stands for any text. */
  listTools(definition: CodingDefinition): string[];
  /** Imports the code that runs the CLI and reads its events, which most commands never need. */
  launch(setup: LaunchSetup): Promise<LaunchedCli>;
}

export interface LaunchSetup {
  definition: CodingDefinition;
  context: AgentContext;
  launcher: Launcher;
}

/** A CLI that is ready for one agent's attempts. */
export interface LaunchedCli {
  /** Where the gateway sends its live requests. Undefined for a login that cannot go through it, such as a cloud's. */
  access: ProviderAccess | undefined;
  open(setup: SessionSetup): Promise<CliSession>;
}

/** A copy of the harness without answer keys, and what it defines. */
export interface LoadedHarness extends HarnessComponents {
  root: string;
  findUses(evidence: UseEvidence): ComponentUse[];
}

/** What a CLI's events report. The gateway adds the cost. The exit code is not reliable: a CLI may exit 0 on a failure, and 1 on a refusal. */
export interface CliResult {
  transcript: Transcript;
  /** True when the agent answered, or was stopped by a limit. */
  finished: boolean;
  /** The API error that the CLI ended with. Only a CLI that can go past the gateway needs to read it. */
  apiError?: ApiFailure | undefined;
  /** Any other failure that it reported. */
  failure?: string | undefined;
}

export interface CliTurn extends CliResult {
  stream: EventStream<unknown>;
  /** The parts of the harness that the CLI did not load. Each is a sentence. */
  notLoaded: string[];
  evidence?: Omit<UseEvidence, 'calls' | 'mainAgent'>;
}

export interface SessionSetup {
  attempt: AttemptContext;
  /** The agent's definition, with what the case overrides. */
  definition: CodingDefinition;
  environment: CliEnvironment;
  /** The gateway's address and a dummy key. */
  endpoint: Endpoint;
  /** What has passed the gateway in this turn. It shows what the CLI's events leave out. */
  listCalls(): WireCall[];
  /** The `output_schema`, when the reply has to follow it. */
  schema: object | undefined;
  /** A judge and a simulated user have none. */
  harness: LoadedHarness | undefined;
  mocks: MockServer[];
}

/** One attempt's session of a CLI. */
export interface CliSession {
  send(turn: UserTurn): Promise<CliTurn>;
  close?(): Promise<void>;
}

/** A CLI goes on without what it cannot load, and an agent without its hooks or tools may well pass a case. */
export const toNotLoadedError = (reasons: string[], transcript: Transcript = answerOnly('')): AttemptError =>
  new AttemptError('agent', `The harness did not load. ${reasons.join(' ')}`, { ...transcript, not_loaded: reasons });

/** Returns the mocks by their servers' full names. A mock must not hide that the harness has lost its server. */
export function matchMocks(
  mocks: MockServer[],
  servers: Pick<McpServer, 'name' | 'aliases'>[],
): Map<string, MockServer> {
  const missing = mocks.filter(({ name }) => findNamed(servers, name).length === 0);
  if (missing.length > 0)
    throw toNotLoadedError(
      missing.map(({ name }) => `The harness has no MCP server ${name}, which is under \`mocks\`.`),
    );
  return new Map(mocks.flatMap((mock) => findNamed(servers, mock.name).map(({ name }) => [name, mock])));
}

export const describeFailedServer = ({ name, file }: McpServer, status: string): string =>
  `The MCP server ${name} of ${file} did not start (${status}). To run without it, give the agent \`mocks: { ${JSON.stringify(name)}: {} }\`.`;
