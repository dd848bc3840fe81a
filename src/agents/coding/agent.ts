import type { Agent, AgentContext, AttemptContext } from '../../core/agent.ts';
import { AttemptError, errorMessage } from '../../core/errors.ts';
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
import type { EventStream } from './events.ts';
import type { CliEnvironment, Launcher } from './launcher.ts';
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

interface CliTurn {
  attempt: AttemptContext;
  environment: CliEnvironment;
  prompt: string;
  /** The `output_schema`, when the reply has to follow it. */
  schema: object | undefined;
}

export interface CodingCli {
  launcher: Launcher;
  /** The environment variable that contains the API key. */
  keyVariable: string;
  /** Runs the CLI for one turn. */
  run(turn: CliTurn): Promise<{ stream: EventStream<unknown> } & CliResult>;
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

  function findError(
    stream: EventStream<unknown>,
    { transcript, finished, apiError, failure }: CliResult,
    signal: AbortSignal,
  ) {
    if (signal.aborted && !(signal.reason instanceof AttemptError)) return signal.reason;
    if (apiError) {
      const account = { name: context.name, model: transcript.model ?? 'of that name', keyVariable };
      return toRunStopped(apiError, account) ?? toAttemptError(apiError, transcript);
    }
    // The time-out error is created again, so that it includes what was spent until then.
    if (signal.aborted) return new AttemptError(signal.reason.source, signal.reason.message, transcript);
    if (failure) return new AttemptError('agent', `${launcher.program} failed: ${failure}`, transcript);
    if (finished) return undefined;
    if ('exit' in stream && isUsageLimit(stream.exit.stdout)) {
      return toAttemptError({ message: stream.exit.stdout.trim() }, transcript);
    }
    const ending = 'exit' in stream ? describeExit(launcher.program, stream.exit) : errorMessage(stream.interruption);
    return new AttemptError('agent', `No answer: ${ending}`, transcript);
  }

  return {
    async start(attempt) {
      const workspace = await attempt.workspace.path();
      const environment = await launcher.open(workspace);
      const replySchema = file || attempt.judging ? undefined : schema?.schema;
      return {
        async send({ prompt }) {
          const { stream, ...reading } = await cli.run({ attempt, environment, prompt, schema: replySchema });
          const transcript = Object.assign(reading.transcript, {
            cli_version: launcher.version,
            sandbox: launcher.sandbox,
          });
          const error = findError(stream, reading, attempt.signal);
          if (error) throw error;
          refuseUsageLimit(transcript);
          if (attempt.judging || transcript.cut_short) return transcript;
          return { ...transcript, output: await readCliOutput(transcript, { workspace, file, schema }) };
        },
        close: environment.close,
      };
    },
    async close() {},
  };
}
