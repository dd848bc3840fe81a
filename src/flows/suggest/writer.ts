import { getAgentType } from '../../agents/registry.ts';
import type { AgentDefinition } from '../../core/agent.ts';
import { AttemptError, UsageError } from '../../core/errors.ts';
import type { Session } from '../../core/session.ts';
import { getSimulatedUser, type Suite } from '../../core/suite.ts';
import { describeStop, type Transcript } from '../../core/transcript.ts';
import { createRedactor } from '../../runner/redact.ts';
import type { Runner } from '../../runner/runner.ts';
import { configPath } from '../../suite/config/config.ts';
import { findJsonSpans } from '../../text/embedded-json.ts';
import { isMapping } from '../../text/values.ts';
import { showValue } from '../../text/wording.ts';
import { buildDraftPrompt, type DraftRequest, draftsPerRequest, draftsSchema, writerInstructions } from './prompt.ts';

/** These keys of an agent say how to reach its model. The others say what it is for, and would mislead the writer. */
const accessKeys = [
  'type',
  'model',
  'provider',
  'base_url',
  'api_key_env',
  'headers',
  'env',
  'script',
  'sandbox',
  'cli_version',
];

/** The judge's model writes the drafts, or else that of an agent. */
export function chooseWriter({ config, dir }: Suite, model: string | undefined): AgentDefinition {
  const agent = Object.values(config.agents).find((each) => getAgentType(each).callsModel);
  const access = agent && Object.fromEntries(Object.entries(agent).filter(([key]) => accessKeys.includes(key)));
  const writer = getSimulatedUser({ ...config, user: undefined }) ?? (access as AgentDefinition | undefined);
  const file = configPath(dir);
  if (!writer) {
    const fix = 'Add a `judge`, such as `judge: { type: anthropic, model: claude-opus-5-6 }`.';
    throw new UsageError({ file, message: 'No agent has a `model` that could write the drafts.', fix });
  }
  if (model !== undefined && !getAgentType(writer).callsModel) {
    throw new UsageError({
      file,
      message: 'The judge chooses its own model, so --model cannot change it.',
      fix: 'Leave --model out.',
    });
  }
  return { ...writer, ...(model && { model }) };
}

function readDrafts(reply: Transcript): unknown[] {
  if (reply.cut_short) throw new AttemptError('judge', `its reply stopped early: ${describeStop(reply)}`);
  const values = [reply.output, ...findJsonSpans(reply.answer).map(({ value }) => value)];
  const list = values.map((value) => (isMapping(value) ? value.cases : undefined)).findLast(Array.isArray);
  if (!list) throw new AttemptError('judge', `its reply has no list of cases: ${showValue(reply.answer)}`);
  return list.slice(0, draftsPerRequest);
}

/** Returns undefined when the run has stopped. Rejects with an `AttemptError` when there is no usable reply. */
export type Writer = (
  request: DraftRequest,
  attempt: number,
) => Promise<{ drafts: unknown[]; model?: string } | undefined>;

/** The model that drafts cases. It has no tools and an empty workspace. */
export function openWriter(session: Session, suite: Suite, runner: Runner, { model }: AgentDefinition): Writer {
  const redact = createRedactor(session.env, suite.config);
  const role = { instructions: writerInstructions, schema: draftsSchema };
  return async (request, attempt) => {
    const prompt = redact(buildDraftPrompt(suite, request));
    const reply = await runner.ask('writer', { caseId: 'suggest', attempt, secret: false, role, prompt });
    return reply && { drafts: readDrafts(reply), model: reply.model ?? model };
  };
}
