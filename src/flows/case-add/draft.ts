import type { ChatMessage } from '../../core/agent.ts';
import type { Case, Check } from '../../core/case.ts';
import { UsageError } from '../../core/errors.ts';
import type { Session } from '../../core/session.ts';
import type { Suite } from '../../core/suite.ts';
import type { AttachmentInfo, Transcript, Turn } from '../../core/transcript.ts';
import { listEarlierMessages } from '../../core/turns.ts';
import { parseDocument } from '../../documents/parse.ts';
import { validateDocument } from '../../documents/schema/validate.ts';
import { checkItemSchema, type RawCase } from '../../suite/cases/schema.ts';
import { toProjectPath } from '../../system/files/paths.ts';
import { type CaseAddOptions, type CaseDraft, findStoredAttempt, readCommitDiff, readDiffFile } from './sources.ts';
import { draftFromTrace } from './trace.ts';

function writeTurn({ prompt, attachments, checks = [] }: Pick<Turn, 'prompt' | 'attachments'> & { checks?: Check[] }) {
  if (!attachments && checks.length === 0) return prompt;
  return { prompt, attachments: listFiles(attachments), ...(checks.length > 0 && { checks }) };
}

const listFiles = (attachments: AttachmentInfo[] | undefined) => attachments?.map(({ file }) => file);

/** When the case is gone, the stored conversation is all that is left. A simulated user's turns become written ones. */
function replayConversation(transcript: Transcript): RawCase {
  const [first, ...later] = transcript.turns ?? [];
  const messages = listEarlierMessages(transcript) as ChatMessage[];
  return { messages, attachments: listFiles(first?.attachments), turns: later.map(writeTurn) };
}

const inheritConversation = ({ messages, attachments, promptChecks, turns, user }: Case): RawCase => ({
  messages,
  attachments: listFiles(attachments),
  prompt_checks: promptChecks,
  turns: turns?.map(writeTurn),
  user: user && { goal: user.goal, max_turns: user.maxTurns },
});

/** All that a new case takes over from one of the same agent. */
const inheritKeys = (root: string, source: Case): RawCase => ({
  category: source.category,
  agent: source.agent,
  workspace: source.workspace && toProjectPath(root, source.workspace),
  setup: source.setup,
  ...source.options,
  ...inheritConversation(source),
  expected: source.expected,
  checks: source.checks,
  verify: source.verify && source.verifyOptions ? { module: source.verify, ...source.verifyOptions } : source.verify,
  rubric: source.rubric?.file ?? source.statements,
  must_mention: source.mustMention,
  unacceptable: source.unacceptable,
  judge_reads: source.judgeReads === 'answer' ? undefined : source.judgeReads,
});

async function fromAttempt(session: Session, suite: Suite, id: string, options: CaseAddOptions): Promise<CaseDraft> {
  const { prompt, attempt, transcript, at } = await findStoredAttempt(session, id, options);
  const origin = `attempt ${attempt.number} of ${id} on ${at.slice(0, 10)} (${attempt.outcome})`;
  const source = suite.cases.find((testCase) => testCase.id === id);
  const answer = transcript?.answer ?? attempt.answer;
  if (!source)
    return {
      title: id,
      inputs: { prompt },
      keys: { ...(transcript && replayConversation(transcript)), origin },
      answer,
    };
  if ((options.agent ?? source.agent) === source.agent) {
    return { title: id, inputs: source.inputs, keys: { ...inheritKeys(suite.root, source), origin }, answer };
  }
  // For another agent, such as a reviewer, the attempt's work is the thing to look at.
  const patch = transcript?.diff?.patch;
  if (patch) return { title: id, inputs: { input_diff: patch }, keys: { origin } };
  return { title: id, inputs: source.inputs, keys: { ...inheritConversation(source), origin } };
}

async function readSource(session: Session, suite: Suite, options: CaseAddOptions): Promise<CaseDraft> {
  const { from, commit, prompt, input } = options;
  if (from !== undefined) return fromAttempt(session, suite, from, options);
  if (options.attempt ?? options.report) {
    throw new UsageError({ message: '--attempt and --report work only with --from.', fix: 'Add --from <case>.' });
  }
  if (options.trace !== undefined) return draftFromTrace(suite.root, options.trace, options);
  if (options.conversation ?? options.turn) {
    throw new UsageError({ message: '--conversation and --turn work only with --trace.', fix: 'Add --trace <file>.' });
  }
  const diff =
    commit !== undefined
      ? await readCommitDiff(suite, commit)
      : options.diff !== undefined && readDiffFile(suite.root, options.diff);
  if (diff) return { title: diff.title, inputs: { input_diff: diff.patch }, keys: { origin: diff.origin } };
  if (prompt || input) {
    return { title: prompt ?? '', inputs: {}, keys: { origin: `written on ${new Date().toISOString().slice(0, 10)}` } };
  }
  throw new UsageError({
    message: 'There is nothing to make a case from.',
    fix: 'Give --from, --trace, --diff, --commit or --prompt.',
  });
}

function parseInput(pair: string): [string, string] {
  const [, name, text] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
  if (name && text !== undefined) return [name, text];
  throw new UsageError({ message: `--input ${pair} has no name.`, fix: 'Write --input name=text.' });
}

/** Only an object, a list or a plain number is typed. `007`, `no` and `Error: none` are text. */
const parseExpected = (text: string): unknown =>
  /^[[{]|^-?(0|[1-9]\d{0,14})(\.\d+)?$/.test(text) ? parseDocument('--expected', text).value : text;

/** The source's material, with what the flags add to it. */
export async function draftCase(session: Session, suite: Suite, options: CaseAddOptions): Promise<CaseDraft> {
  const { keys, inputs, ...start } = await readSource(session, suite, options);
  const { prompt, input = [], check = [], contains = [], notContains = [] } = options;
  return {
    ...start,
    inputs: { ...inputs, ...(prompt && { prompt }), ...Object.fromEntries(input.map(parseInput)) },
    keys: {
      ...keys,
      category: options.category ?? keys.category,
      agent: options.agent ?? keys.agent ?? findOnlyAgent(suite),
      workspace: options.workspace ?? keys.workspace,
      expected: options.expected === undefined ? keys.expected : parseExpected(options.expected),
      checks: [
        ...(keys.checks ?? []),
        ...contains.map((text) => ({ contains: text })),
        ...notContains.map((text) => ({ not_contains: text })),
        ...check.map((text) => validateDocument(checkItemSchema, parseDocument('--check', text))),
      ],
      must_mention: [keys.must_mention ?? [], options.mustMention ?? []].flat(),
      unacceptable: [keys.unacceptable ?? [], options.unacceptable ?? []].flat(),
      rubric: options.rubric ?? keys.rubric,
      smoke: options.smoke,
      tags: options.tag,
      origin: options.origin ?? keys.origin,
    },
  };
}

/** The case names its agent even when there is only one, so that it stays valid when a second agent is added. */
function findOnlyAgent({ config }: Suite): string | undefined {
  const [first, second] = Object.keys(config.agents);
  return second === undefined ? first : undefined;
}
