import { mkdir, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import Type, { type Static } from 'typebox';
import type { Agent, AgentContext, Attachment, AttemptContext } from '../core/agent.ts';
import { AttemptError, errorMessage } from '../core/errors.ts';
import { providerExitCode } from '../core/peer-failures.ts';
import { choice, closed } from '../documents/schema/builders.ts';
import { refuseUsageLimit } from '../models/api-errors.ts';
import { childEnvironment, withLane } from '../system/environment.ts';
import { readText } from '../system/files/read.ts';
import { outputLimit } from '../system/output-limit.ts';
import { describeExit, runProcess } from '../system/process.ts';
import { createTemporaryFolder } from '../system/reaper/reaper.ts';
import type { AgentType } from './agent-type.ts';
import type { TurnRequest } from './chat-history.ts';
import { sendWithHistory } from './chat-history.ts';
import { commonKeys } from './keys.ts';
import { readReportedTranscript } from './reported-transcript.ts';

const schema = closed({
  type: Type.Literal('command'),
  command: Type.Array(Type.String(), {
    minItems: 1,
    description: 'The program and its arguments. It runs without a shell.',
  }),
  cwd: choice(
    ['project', 'workspace'],
    "Where it runs: in the `project` root (the default), or in the attempt's `workspace`.",
  ),
  ...commonKeys,
});

type CommandDefinition = Static<typeof schema>;

export const commandType: AgentType<CommandDefinition> = {
  schema,
  defaultHarness: ['**'],
  fileKeys: [],
  listCommands: ({ command }) => [command],
  callsModel: false,
  can: () => ({ messages: true, attachments: true, state: true }),
  create: async (definition, context) => createCommandAgent(definition, context),
};

/** The transcript that the command wrote, if it wrote one. Its stdout is the answer unless the transcript has one. */
async function readResult(file: string, answer: string): Promise<unknown> {
  const stats = await stat(file).catch(() => undefined);
  if (!stats) return answer;
  try {
    if (!stats.isFile() || stats.size > outputLimit)
      throw new Error(`it is not a file, or is over ${outputLimit / 2 ** 20} MB`);
    const result: unknown = JSON.parse((await readText(file)) ?? '');
    return result?.constructor === Object ? { answer, ...result } : result;
  } catch (error) {
    throw new AttemptError('agent', `PASSBAR_RESULT is not a JSON transcript: ${errorMessage(error)}`);
  }
}

/** Writes what the command reads in one turn, and returns the variables that name those files. */
async function writeTurnFiles(folder: string, { messages, attachments }: TurnRequest) {
  let written = 0;
  const writeAttachment = async ({ name, mediaType, data }: Attachment) => {
    const path = join(folder, `${++written}-${name}`);
    await writeFile(path, data, 'base64');
    return { name, media_type: mediaType, path };
  };
  const writeAll = (files?: Attachment[]) => files && Promise.all(files.map(writeAttachment));
  const writeJson = (name: string, value: unknown) =>
    writeFile(join(folder, name), JSON.stringify(value)).then(() => join(folder, name));
  await mkdir(folder);
  const history = messages.map(async (message) => ({ ...message, attachments: await writeAll(message.attachments) }));
  return {
    PASSBAR_MESSAGES: await writeJson('messages.json', await Promise.all(history)),
    PASSBAR_ATTACHMENTS: await writeJson('attachments.json', await writeAll(attachments)),
  };
}

function createCommandAgent(definition: CommandDefinition, context: AgentContext): Agent {
  const { command } = definition;
  const program = command[0] ?? '';
  const inherited = childEnvironment(context.env, definition.env);

  async function run(attempt: AttemptContext, request: TurnRequest, folder: string) {
    const { prompt, turn } = request;
    const workspace = await attempt.workspace.path();
    const resultFile = join(folder, 'result.json');
    const env = {
      ...withLane(inherited, attempt.lane),
      PASSBAR_CASE: attempt.caseId,
      PASSBAR_ATTEMPT: String(attempt.attempt),
      PASSBAR_WORKSPACE: workspace,
      PASSBAR_RESULT: resultFile,
      PASSBAR_TURN: String(turn),
      ...(await writeTurnFiles(folder, request)),
      ...(attempt.simulating && { PASSBAR_GOAL: attempt.simulating.goal }),
    };
    const cwd = definition.cwd === 'workspace' ? workspace : context.root;
    const { signal } = attempt;
    const result = await runProcess({ command, cwd, env, input: prompt, signal }).catch((error) => {
      signal.throwIfAborted();
      const absent = error.code === 'ENOENT';
      throw new AttemptError('agent', absent ? `${program} was not found; check \`command\`` : errorMessage(error));
    });
    if (result.code !== 0) {
      throw new AttemptError(result.code === providerExitCode ? 'api' : 'agent', describeExit(program, result));
    }
    if (result.stderr && !attempt.secret) context.print(result.stderr);
    const reported = await readResult(resultFile, result.stdout.trimEnd());
    const transcript = readReportedTranscript(reported, prompt, context.prices, turn);
    refuseUsageLimit(transcript);
    return transcript;
  }

  return {
    async start(attempt) {
      // The workspace is made now, so that copying it does not count as the time of the first turn.
      await attempt.workspace.path();
      const folder = createTemporaryFolder();
      // Each turn has a folder of its own, so that an earlier turn's result cannot be read again.
      const send = sendWithHistory(attempt, (request) =>
        run(attempt, request, join(folder.path, String(request.turn))),
      );
      return { send, close: folder.remove };
    },
    async close() {},
  };
}
