import { realpath, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Agent, AgentContext } from '../../core/agent.ts';
import { AttemptError, errorMessage, RunStopped } from '../../core/errors.ts';
import { memoize } from '../../core/memoize.ts';
import type { Transcript } from '../../core/transcript.ts';
import { findAction } from '../../core/transcript.ts';
import { isUsageLimit, refuseUsageLimit, toAttemptError, toRunStopped } from '../../models/api-errors.ts';
import type { OpenLane } from '../../models/gateway/gateway.ts';
import { digest } from '../../system/files/digest.ts';
import { isWithin } from '../../system/files/paths.ts';
import { readText } from '../../system/files/read.ts';
import { outputLimit } from '../../system/output-limit.ts';
import { describeExit } from '../../system/process.ts';
import { findJsonSpans } from '../../text/embedded-json.ts';
import { createGlobMatcher } from '../../text/globs.ts';
import { secretName } from '../../text/secrets.ts';

import type { OutputSchema } from '../structured-output.ts';
import { loadOutputSchema, toOutputError } from '../structured-output.ts';
import type { CliTurn, CodingCli, LoadedHarness, SessionSetup } from './cli.ts';
import { toNotLoadedError } from './cli.ts';
import { createUseFinder } from './components/used.ts';
import type { CodingDefinition } from './definition.ts';
import { openLauncher } from './launcher.ts';
import { startMockServers } from './mocks.ts';

async function readOutputFile(workspace: string, file: string): Promise<unknown> {
  const path = await realpath(resolve(workspace, file)).catch(() => undefined);
  if (!path) throw new Error('the agent did not write it');
  // passbar reads it from outside the sandbox, where a link could reach the expected answers.
  if (!isWithin(workspace, path)) throw new Error('it is a link to a file outside the workspace');
  const stats = await stat(path);
  if (!stats.isFile() || stats.size > outputLimit)
    throw new Error(`it is not a file, or it is larger than ${outputLimit / 2 ** 20} MB`);
  return JSON.parse((await readText(path)) ?? '');
}

/** Reads `output_file` if it is set, or else the CLI's structured output. With a schema, the answer is searched last. */
async function readCliOutput(
  transcript: Transcript,
  { workspace, file, schema }: { workspace: string; file: string | undefined; schema: OutputSchema | undefined },
): Promise<unknown> {
  const broken = (message: string) => toOutputError(message, transcript);
  let { output } = transcript;
  if (file) {
    output = await readOutputFile(workspace, file).catch((error) => {
      throw broken(`No structured output in ${file}: ${errorMessage(error)}.`);
    });
  }
  if (!schema) return output;
  if (output === undefined) {
    const values = findJsonSpans(transcript.answer).map(({ value }) => value);
    output = values.findLast((value) => value !== undefined && !schema.fault(value)) ?? values.at(-1);
  }
  if (output === undefined) throw broken('The answer is not the JSON that `output_schema` asks for.');
  const mismatch = schema.fault(output);
  if (mismatch) throw broken(`The structured output does not match \`output_schema\`: ${mismatch}.`);
  return output;
}

/** A key says who pays, and not what the CLI does. */
const listSettings = ({ env: names = [] }: CodingDefinition, { env }: AgentContext) =>
  names.filter((name) => !secretName.test(name)).map((name) => env[name] ?? '');

function allowsShell(cli: CodingCli, definition: CodingDefinition): boolean {
  const isAllowed = createGlobMatcher(cli.listTools(definition).map((name) => name.toLowerCase()));
  return cli.tools.some(({ kind, name }) => kind === 'shell' && isAllowed(name.toLowerCase()));
}

/** What all CLIs have in common: a fresh home folder, the way to the model, mocks, errors and structured output. */
export async function createCodingAgent(
  cli: CodingCli,
  definition: CodingDefinition,
  context: AgentContext,
): Promise<Agent> {
  const launcher = await openLauncher(cli, definition, context);
  const { access, open } = await cli.launch({ definition, context, launcher });
  const { output_file: file, output_schema } = definition;
  const schema = output_schema ? await loadOutputSchema(context.root, output_schema) : undefined;

  const loadHarness = memoize(async (): Promise<LoadedHarness> => {
    const root = await context.copyHarness();
    const components = cli.listComponents(root, definition);
    return { ...components, root, findUses: createUseFinder(components) };
  });

  function findError({ stream, transcript, notLoaded, finished, apiError, failure }: CliTurn, signal: AbortSignal) {
    if (signal.aborted && !(signal.reason instanceof AttemptError)) return signal.reason;
    if (notLoaded.length > 0) return toNotLoadedError(notLoaded, transcript);
    if (apiError) {
      const keyVariable = access?.keyVariable ?? 'its login';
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
    for (const call of transcript.tool_calls) call.action ??= findAction(cli.tools, call);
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
    access: context.scripted ? undefined : access,
    setup: digest([launcher.version, launcher.sandbox, listSettings(definition, context)]),
    async start(attempt) {
      const harness = attempt.role ? undefined : await loadHarness();
      if (harness?.errors.length) throw toNotLoadedError(harness.errors);
      const { mocks: wanted = {}, ...overrides } = attempt.options ?? {};
      const isUnconfined = launcher.sandbox === 'none' && definition.sandbox !== 'off';
      if (isUnconfined && !attempt.role && allowsShell(cli, { ...definition, ...overrides })) {
        throw new RunStopped('no_sandbox', {
          problem: `A case gives ${context.name} a shell, and there is no sandbox to keep it from your files`,
          fix: 'On Linux, install bubblewrap and allow user namespaces. Or set `sandbox: off`, to accept that risk.',
        });
      }
      const lane = attempt.lane as OpenLane;
      const environment = await launcher.open(await attempt.workspace.path(), lane);
      const mocks = await startMockServers(harness ? { ...definition.mocks, ...wanted } : {});
      const cleanUp = async () => void (await Promise.all([mocks.close(), environment.close()]));
      const setup = {
        attempt,
        definition: { ...definition, ...overrides },
        environment,
        endpoint: lane.endpoint,
        listCalls: lane.listCalls,
        schema: file || attempt.role ? undefined : schema?.schema,
        harness,
        mocks: mocks.servers,
      };
      const session = await open(setup).catch(async (error) => {
        await cleanUp();
        throw error;
      });
      return {
        send: async (turn) => finishTurn(await session.send(turn), setup),
        close: () => Promise.resolve(session.close?.()).finally(cleanUp),
      };
    },
    close: launcher.close,
  };
}
