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

/** What a CLI's events say. Its exit code tells little: both CLIs exit 0 on some failures, and 1 on a refusal. */
export interface CliResult {
  transcript: Transcript;
  /** The agent answered, or was cut short. */
  finished: boolean;
  /** The fault that it ended on, or was still retrying. */
  apiFault?: ApiFailure | undefined;
  /** Any other failure that it reported. */
  failure?: string | undefined;
}

interface CliTurn {
  attempt: AttemptContext;
  place: CliEnvironment;
  prompt: string;
  /** The `output_schema`, when the reply has to follow it. */
  schema: object | undefined;
}

export interface CodingCli {
  launcher: Launcher;
  /** The variable that holds the key. */
  keyVariable: string;
  /** Runs the CLI for one turn. */
  run(turn: CliTurn): Promise<{ stream: EventStream<unknown> } & CliResult>;
}

/** What Claude Code and OpenCode have in common: a fresh home, the classing of failures, and typed output. */
export async function createCodingAgent(
  cli: CodingCli,
  definition: CodingDefinition,
  context: AgentContext,
): Promise<Agent> {
  const { launcher, keyVariable } = cli;
  const { output_file: file, output_schema } = definition;
  const schema = output_schema ? await loadOutputSchema(context.root, output_schema) : undefined;

  function errorOf(
    stream: EventStream<unknown>,
    { transcript, finished, apiFault, failure }: CliResult,
    signal: AbortSignal,
  ) {
    if (signal.aborted && !(signal.reason instanceof AttemptError)) return signal.reason;
    if (apiFault) {
      const account = { name: context.name, model: transcript.model ?? 'of that name', keyVariable };
      return toRunStopped(apiFault, account) ?? toAttemptError(apiFault, transcript);
    }
    // The time-out's own error is made again, so that it carries what had been spent.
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
      const place = await launcher.open(workspace);
      const asked = file || attempt.judging ? undefined : schema?.schema;
      return {
        async send({ prompt }) {
          const { stream, ...reading } = await cli.run({ attempt, place, prompt, schema: asked });
          const transcript = Object.assign(reading.transcript, {
            cli_version: launcher.version,
            sandbox: launcher.sandbox,
          });
          const error = errorOf(stream, reading, attempt.signal);
          if (error) throw error;
          refuseUsageLimit(transcript);
          if (attempt.judging || transcript.cut_short) return transcript;
          return { ...transcript, output: await readCliOutput(transcript, { workspace, file, schema }) };
        },
        close: place.close,
      };
    },
    async close() {},
  };
}
