import type { Agent, AgentContext, AttemptRequest } from '../../core/agent.ts';
import { AttemptError, messageOf } from '../../core/errors.ts';
import type { Transcript } from '../../core/transcript.ts';
import { type ApiFault, attemptErrorOf, isUsageLimit, refuseUsageLimit, runStopFor } from '../../models/api-errors.ts';
import { describeExit } from '../../system/process.ts';
import type { Stream } from './events.ts';
import type { CodingDefinition, Launcher, Place } from './launcher.ts';
import { typedOutput } from './output.ts';

/** What a CLI's events say. Its exit code tells little: both CLIs exit 0 on some failures, and 1 on a refusal. */
export interface Reading {
  transcript: Transcript;
  /** The agent answered, or was cut short. */
  finished: boolean;
  /** The fault that it ended on, or was still retrying. */
  apiFault?: ApiFault | undefined;
  /** Any other failure that it reported. */
  failure?: string | undefined;
}

export interface CodingCli {
  launcher: Launcher;
  /** The variable that holds the key. */
  keyVariable: string;
  /** Runs one attempt. The schema is that of `output_schema`, when the reply is to follow it. */
  converse(request: AttemptRequest, place: Place, schema?: object): Promise<{ stream: Stream<unknown> } & Reading>;
}

/** What Claude Code and OpenCode have in common: a fresh home, the classing of failures, and typed output. */
export async function codingAgent(cli: CodingCli, definition: CodingDefinition, context: AgentContext): Promise<Agent> {
  const { launcher, keyVariable } = cli;
  const { output_file: file, output_schema } = definition;
  const schema = output_schema
    ? await (await import('../structured-output.ts')).loadOutputSchema(context.root, output_schema)
    : undefined;

  function errorOf(stream: Stream<unknown>, { transcript, finished, apiFault, failure }: Reading, signal: AbortSignal) {
    if (signal.aborted && !(signal.reason instanceof AttemptError)) return signal.reason;
    if (apiFault) {
      const account = { name: context.name, model: transcript.model ?? 'of that name', keyVariable };
      return runStopFor(apiFault, account) ?? attemptErrorOf(apiFault, transcript);
    }
    // The time-out's own error is made again, so that it carries what had been spent.
    if (signal.aborted) return new AttemptError(signal.reason.source, signal.reason.message, transcript);
    if (failure) return new AttemptError('agent', `${launcher.program} failed: ${failure}`, transcript);
    if (finished) return undefined;
    if ('exit' in stream && isUsageLimit(stream.exit.stdout)) {
      return attemptErrorOf({ message: stream.exit.stdout.trim() }, transcript);
    }
    const ending = 'exit' in stream ? describeExit(launcher.program, stream.exit) : messageOf(stream.interruption);
    return new AttemptError('agent', `No answer: ${ending}`, transcript);
  }

  return {
    async attempt(request) {
      const workspace = await request.workspace.path();
      const asked = file || request.judging ? undefined : schema?.schema;
      const { stream, ...reading } = await launcher.visit(workspace, (place) => cli.converse(request, place, asked));
      const transcript = Object.assign(reading.transcript, {
        cli_version: launcher.version,
        sandbox: launcher.sandbox,
      });
      const error = errorOf(stream, reading, request.signal);
      if (error) throw error;
      refuseUsageLimit(transcript);
      if (request.judging || transcript.cut_short) return transcript;
      return { ...transcript, output: await typedOutput(transcript, { workspace, file, schema }) };
    },
    async close() {},
  };
}
