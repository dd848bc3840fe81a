import type { TObject } from 'typebox';
import type { Agent, AgentContext, AgentDefinition, AttemptContext } from '../core/agent.ts';
import type { Problem } from '../core/errors.ts';
import type { GivenTool } from '../core/tools.ts';
import type { Document } from '../documents/document.ts';
import type { HostOptions } from '../system/host/host-process.ts';
import type { CodingCli } from './coding/cli.ts';

/** What a case can ask of an agent besides one prompt. `validate` refuses a case that asks for more than its agent can do. */
export interface Abilities {
  /** It takes a case's earlier `messages`. */
  messages: boolean;
  attachments: boolean;
  /** It can report the end state of its tools, which the `state` check reads. */
  state: boolean;
}

/** All that passbar knows about one `type` of agent. No other code asks which type an agent has. */
export interface AgentType<Definition extends AgentDefinition = AgentDefinition> {
  schema: TObject;
  /** The harness globs of an agent that sets none. Here `**` is all that it can read: see `runsCode`. */
  defaultHarness: string[];
  /** Code can read any file of the repository. An agent without code reads only the files that it names. Default: true. */
  runsCode?(definition: Definition): boolean;
  /** The keys whose value is a file of the project. These files must exist, and are harness whatever the globs say. */
  fileKeys: string[];
  /** The commands that a definition runs. The files that they name or load are harness too. */
  listCommands?(definition: Definition): (string[] | undefined)[];
  /** Finds what is wrong with a definition that matches the schema. `document` is the definition as it was written. */
  findProblems?(definition: Definition, document: Document): Iterable<Problem>;
  /** It calls a model itself, so a scripted run needs a `script` for it. */
  callsModel: boolean;
  can(definition: Definition): Abilities;
  /** Set when every model that it can run is of one family. */
  modelFamily?: string;
  /** The most attempts at once, for an agent that sets no `concurrency`. Default: no limit of its own. */
  defaultConcurrency?: number;
  /** Whether a copy of the project at another commit gives the agent of that commit. Default: true. */
  runsAtCommit?(definition: Definition): boolean;
  /** Set for a coding CLI, which finds its harness in the attempt's workspace. */
  cli?: CodingCli;
  /** Tells the names of its tools without a model or a network. Returns undefined when only a run can know them. */
  openToolList?(definition: Definition, options: HostOptions): Promise<ToolList | undefined>;
  /** Set if passbar gives it its tools, and so obeys `hidden_tools`. Unlike `openToolList`, this starts MCP servers. */
  listTools?(definition: Definition, context: AgentContext, caseIds: string[]): Promise<GivenTool[]>;
  /** Imports heavy code lazily. Throws `RunStopped` for a missing key or program. */
  create(definition: Definition, context: AgentContext): Promise<Agent>;
}

interface ToolList {
  /** In a name, `*` stands for any text. */
  list(attempt: AttemptContext): Promise<string[]>;
  close(): Promise<void>;
}
