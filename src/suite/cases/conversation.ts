import type { Abilities } from '../../agents/agent-type.ts';
import { getAgentType } from '../../agents/registry.ts';
import type { AgentDefinition } from '../../core/agent.ts';
import { type Case, type CaseConversation, type CaseTurn, listCheckItems } from '../../core/case.ts';
import type { Config } from '../../core/suite.ts';
import { collectProblems, type Document, getPart, problemAt } from '../../documents/document.ts';
import type { CaseContext } from '../../grading/checks/check.ts';
import { listChecks } from '../../grading/checks/registry.ts';
import { normalizePath } from '../../system/files/paths.ts';
import { readChecks } from './checks.ts';
import { type CaseReading, readInput } from './inputs.ts';
import type { RawCase } from './schema.ts';

const defaultMaxTurns = 10;

const unlessEmpty = <T>(list: T[] | undefined) => (list?.length ? list : undefined);

async function readAttachments(written: string | string[] | undefined, place: Document, reading: CaseReading) {
  const attachments = [];
  for (const file of [written ?? []].flat().map(normalizePath)) {
    reading.files.push(file);
    attachments.push(await collectProblems(reading.problems, () => reading.fixtures.attachment(file), place));
  }
  return unlessEmpty(attachments.filter((attachment) => attachment !== undefined));
}

async function readTurnChecks(list: Document, reading: CaseReading, context: CaseContext) {
  const checks = await readChecks(list, reading, context);
  for (const [index, item] of checks.entries()) {
    for (const { name } of listChecks(item).filter(({ type }) => ['diff', 'workspace'].includes(type.reads))) {
      const message = `\`${name}\` reads the workspace, which is checked only after the last turn.`;
      reading.problems.push(problemAt(getPart(list, index), message, "Move it to the case's own `checks`."));
    }
  }
  return checks;
}

async function readTurns(raw: RawCase, reading: CaseReading, context: CaseContext) {
  const turns: CaseTurn[] = [];
  for (const [index, written] of (raw.turns ?? []).entries()) {
    const place = getPart(reading.document, 'turns', index);
    const turn = typeof written === 'string' ? { prompt: written } : written;
    const before = reading.problems.length;
    const prompt = await readInput('prompt', turn.prompt, getPart(place, 'prompt'), reading);
    if (prompt.trim() === '' && reading.problems.length === before) {
      reading.problems.push(
        problemAt(place, `\`${place.name}\` says nothing.`, "Write the user's message, or remove it."),
      );
    }
    turns.push({
      prompt,
      attachments: await readAttachments(turn.attachments, getPart(place, 'attachments'), reading),
      checks: await readTurnChecks(getPart(place, 'checks'), reading, { ...context, prompt }),
    });
  }
  return unlessEmpty(turns);
}

function readUser({ user, turns }: RawCase, config: Config | undefined, reading: CaseReading) {
  if (!user) return undefined;
  const place = getPart(reading.document, 'user');
  const maxTurns = user.max_turns ?? defaultMaxTurns;
  if (config && !config.user && !config.judge) {
    const message = 'The case has a simulated `user`, and the config has no agent to play it.';
    reading.problems.push(problemAt(place, message, 'Add a `user` or a `judge` to passbar.yaml.'));
  }
  if (maxTurns <= (turns?.length ?? 0) + 1) {
    const message = `The simulated user never speaks, because \`prompt\` and \`turns\` use up its \`max_turns\` of ${maxTurns}.`;
    reading.warnings.push(problemAt(place, message, 'Raise `max_turns`, or remove `user`.'));
  }
  return { goal: user.goal, maxTurns };
}

export async function readCaseConversation(
  raw: RawCase,
  config: Config | undefined,
  reading: CaseReading,
  context: CaseContext,
): Promise<CaseConversation> {
  const part = (key: keyof RawCase) => getPart(reading.document, key);
  if (raw.prompt_checks?.length && !part('turns').value && !part('user').value) {
    const message = '`prompt_checks` is for the first of several turns, and the case has only one.';
    reading.problems.push(problemAt(part('prompt_checks'), message, 'Move them to `checks`.'));
  }
  return {
    messages: unlessEmpty(raw.messages),
    attachments: await readAttachments(raw.attachments, part('attachments'), reading),
    promptChecks: unlessEmpty(await readTurnChecks(part('prompt_checks'), reading, context)),
    turns: await readTurns(raw, reading, context),
    user: readUser(raw, config, reading),
  };
}

/** Refuses a case that asks for something that its agent cannot do. That part would otherwise be dropped. */
export function checkAbilities(
  testCase: CaseConversation & Pick<Case, 'agent' | 'checks'>,
  definition: AgentDefinition,
  { document, problems }: CaseReading,
): void {
  const { agent, messages, attachments, turns } = testCase;
  const type = getAgentType(definition);
  const checkNames = listCheckItems(testCase).flatMap((item) => Object.keys(item));
  // The gateway cannot see a service that runs elsewhere. If that reports no calls, `tool_not_called` would always pass.
  const isUnseen = !type.callsModel && type.runsAtCommit?.(definition) === false;
  const needsReport = isUnseen && checkNames.some((name) => /^(tool_|command_|tokens$)/.test(name));
  const files = [testCase, ...(turns ?? [])].flatMap((turn) => turn.attachments ?? []);
  const can = { ...type.can(definition), pdf: !type.cli?.lacks?.includes('pdf') };
  const needs: [keyof Abilities | 'pdf', key: keyof RawCase, used: unknown, what: string][] = [
    ['messages', 'messages', messages, 'take earlier `messages`'],
    ['attachments', 'attachments', attachments ?? turns?.some((turn) => turn.attachments), 'take `attachments`'],
    ['pdf', 'attachments', files.some(({ media_type }) => media_type === 'application/pdf'), 'read a PDF'],
    ['state', 'checks', checkNames.includes('state'), 'report a `state` to check'],
    ['state', 'checks', needsReport, 'report tool calls or tokens to check'],
  ];
  for (const [ability, key, used, what] of needs) {
    if (!used || can[ability]) continue;
    const message = `The agent \`${agent}\` (${definition.type}) cannot ${what}.`;
    const fix =
      'Remove that from the case, or change the agent. docs/guides/conversations.md says what each type can do.';
    problems.push(problemAt(getPart(document, key), message, fix));
  }
}
