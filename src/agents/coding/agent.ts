import type { Agent, AgentContext, AttemptContext, UserTurn } from '../../core/agent.ts';
import type { HarnessComponents } from '../../core/components.ts';
import { AttemptError, errorMessage } from '../../core/errors.ts';
import { memoize } from '../../core/memoize.ts';
import type { Transcript } from '../../core/transcript.ts';
import {
  type ApiFailure,
  isUsageLimit,
  refuseUsageLimit,
  toAttemptError,
  toRunStopped,
} from '../../models/api-errors.ts';
import { describeExit } from '../../system/process.ts';
import { loadOutputSchema } from '../structured-output.ts';
import { createUseFinder, type UseEvidence } from './components/used.ts';
import type { EventStream } from './events.ts';
import type { CliEnvironment, Launcher } from './launcher.ts';
import { type LoadedHarness, toNotLoadedError } from './loading.ts';
import { type MockServer, startMockServers } from './mocks.ts';
import { readCliOutput } from './output.ts';
import type { CodingDefinition } from './types.ts';

/** What a CLI's events report. The exit code is not reliable: both CLIs exit 0 on some failures, and 1 on a refusal. */
export interface CliResult {
  transcript: Transcript;
  /** True when the agent answered, or was stopped by a limit. */
  finished: boolean;
  /** The API error that the CLI ended with, or was still retrying. */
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

export interface CodingCli {
  launcher: Launcher;
  /** The environment variable that contains the API key. */
  keyVariable: string;
  listComponents(root: string): HarnessComponents;
  open(setup: SessionSetup): Promise<CliSession>;
}

/** What Claude Code and OpenCode have in common: a fresh home folder, error handling and structured output. */
export async function createCodingAgent(
  cli: CodingCli,
  definition: CodingDefinition,
  context: AgentContext,
): Promise<Agent> {
  const { launcher, keyVariable } = cli;
  const { output_file: file, output_schema } = definition;
  const schema = output_schema ? await loadOutputSchema(context.root, output_schema) : undefined;

  const loadHarness = memoize(async (): Promise<LoadedHarness> => {
    const root = await context.copyHarness();
    const components = cli.listComponents(root);
    return { ...components, root, findUses: createUseFinder(components) };
  });

  function findError({ stream, transcript, notLoaded, finished, apiError, failure }: CliTurn, signal: AbortSignal) {
    if (signal.aborted && !(signal.reason instanceof AttemptError)) return signal.reason;
    if (notLoaded.length > 0) return toNotLoadedError(notLoaded, transcript);
    if (apiError) {
      const account = { name: context.name, model: transcript.model ?? 'of that name', keyVariable };
      return toRunStopped(apiError, account) ?? toAttemptError(apiError, transcript);
    }
    // The time-out error is created again, so that it includes what was spent until then.
    if (signal.aborted) return new AttemptError(signal.reason.source, signal.reason.message, transcript);
    if (failure) return new AttemptError('agent', `${launcher.program} failed: ${failure}`, transcript);
    if (finished) return undefined;
    const { exit, interruption } = stream;
    if (exit && isUsageLimit(exit.stdout)) return toAttemptError({ message: exit.stdout.trim() }, transcript);
    const ending = exit ? describeExit(launcher.program, exit) : errorMessage(interruption);
    return new AttemptError('agent', `No answer: ${ending}`, transcript);
  }

  async function finishTurn(turn: CliTurn, { attempt, environment, harness }: SessionSetup): Promise<Transcript> {
    const { transcript, evidence } = turn;
    transcript.cli_version = launcher.version;
    transcript.sandbox = launcher.sandbox;
    transcript.used = harness?.findUses({ ...evidence, calls: transcript.tool_calls, mainAgent: definition.subagent });
    const error = findError(turn, attempt.signal);
    if (error) throw error;
    refuseUsageLimit(transcript);
    if (attempt.role || transcript.cut_short) return transcript;
    return {
      ...transcript,
      output: await readCliOutput(transcript, { workspace: environment.workspace, file, schema }),
    };
  }

  return {
    async start(attempt) {
      const harness = attempt.role ? undefined : await loadHarness();
      if (harness?.errors.length) throw toNotLoadedError(harness.errors);
      const { mocks: wanted = {}, ...overrides } = attempt.options ?? {};
      const environment = await launcher.open(await attempt.workspace.path());
      const mocks = await startMockServers(wanted);
      const cleanUp = async () => void (await Promise.all([mocks.close(), environment.close()]));
      const setup = {
        attempt,
        definition: { ...definition, ...overrides },
        environment,
        schema: file || attempt.role ? undefined : schema?.schema,
        harness,
        mocks: mocks.servers,
      };
      const session = await cli.open(setup).catch(async (error) => {
        await cleanUp();
        throw error;
      });
      return {
        send: async (turn) => finishTurn(await session.send(turn), setup),
        close: () => Promise.resolve(session.close?.()).finally(cleanUp),
      };
    },
    async close() {},
  };
}
