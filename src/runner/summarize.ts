import type { Attempt, Grade, ToolUse } from '../core/attempt.ts';
import type { ErrorSource, GradingStage } from '../core/tally.ts';
import { type ToolCall, type Transcript, totalTokens } from '../core/transcript.ts';
import { listReplyTexts, splitTurns } from '../core/turns.ts';
import { finishesCriterion } from '../grading/grade.ts';
import { clip } from '../text/plain-text.ts';

export type AttemptEnding =
  | { grade: Grade; interruptedBy?: ErrorSource }
  | { error: ErrorSource; stage?: GradingStage; message: string; judgeTranscript?: Transcript };

export const longestAnswer = 8000;

function toolUse(calls: ToolCall[]): Record<string, ToolUse> | undefined {
  const byName = new Map<string, ToolUse>();
  for (const { name, error, denied_by, duration_ms = 0 } of calls) {
    const use = byName.get(name) ?? { calls: 0, errors: 0, invalid_arguments: 0, denied: 0, duration_ms: 0 };
    use.calls += 1;
    use.duration_ms += Math.round(duration_ms);
    if (error) use.errors += 1;
    if (error === 'invalid_arguments' || error === 'denied') use[error] += 1;
    if (denied_by) use.blocked = (use.blocked ?? 0) + 1;
    byName.set(name, use);
  }
  return calls.length > 0 ? Object.fromEntries(byName) : undefined;
}

function outcomeOf(
  ending: AttemptEnding,
): Pick<Attempt, 'outcome' | 'error' | 'stage' | 'score' | 'criterion' | 'reason'> {
  if (!('grade' in ending))
    return { outcome: 'error', error: ending.error, stage: ending.stage, score: null, reason: ending.message };
  const { pass, score, criterion, reason } = ending.grade;
  return pass
    ? { outcome: 'pass', score, reason: '' }
    : { outcome: 'fail', error: ending.interruptedBy, score, criterion, reason };
}

function listCheckResults({
  checks,
  assumptions = [],
  judgement,
}: Grade): Pick<Attempt, 'passed_checks' | 'failed_checks'> {
  const passed = new Set<string>();
  let failed: Attempt['failed_checks'];
  for (const { key, pass, criterion, reason } of [...checks, ...(judgement?.items ?? []), ...assumptions]) {
    if (key && pass) passed.add(key);
    else if (key) failed = { ...failed, [key]: { criterion: clip(criterion, 300), reason: clip(reason, 300) } };
  }
  return { passed_checks: [...passed].filter((key) => !failed?.[key]), failed_checks: failed };
}

function judgeSpend(ending: AttemptEnding): Attempt['judge'] {
  const judged = 'grade' in ending ? ending.grade.judgement : ending.judgeTranscript;
  if (!judged) return undefined;
  const cut = 'cut' in judged ? judged.cut : undefined;
  return { tokens: totalTokens(judged.usage), usd: judged.usd, model: judged.model, cut };
}

/** An error of the API, the judge or the user is about no turn of the agent, and neither is a check of the whole conversation. */
function describeFailedTurn(transcript: Transcript | undefined, ending: AttemptEnding): Attempt['failed_turn'] {
  if ('grade' in ending ? ending.grade.pass : ending.error !== 'agent' || (ending.stage ?? 'output') !== 'output')
    return undefined;
  const turns = transcript ? splitTurns(transcript) : [];
  const isAboutLast = !('grade' in ending) || ending.grade.criterion === finishesCriterion;
  const number = isAboutLast ? turns.length : (ending.grade.turn ?? 0);
  const turn = turns[number - 1];
  if (!turn) return undefined;
  const reply = listReplyTexts(turn.reply).join('\n');
  return { number, of: turns.length, prompt: clip(turn.sent.prompt, 1000), reply: clip(reply, 2000) };
}

/** What a report keeps of an attempt. */
export function summarizeAttempt(
  number: number,
  transcript: Transcript | undefined,
  ending: AttemptEnding,
  duration: number,
): Attempt {
  const calls = transcript?.tool_calls ?? [];
  const output = transcript?.output === undefined ? '' : JSON.stringify(transcript.output);
  const answer = transcript?.answer || output;
  return {
    number,
    ...outcomeOf(ending),
    ...('grade' in ending && listCheckResults(ending.grade)),
    answer: answer.length > longestAnswer ? `${answer.slice(0, longestAnswer)}…` : answer,
    failed_turn: describeFailedTurn(transcript, ending),
    tool_calls: calls.length,
    tool_errors: calls.filter(({ error }) => error).length,
    tools: toolUse(calls),
    tokens: transcript ? totalTokens(transcript.usage) : 0,
    usd: transcript ? transcript.usd : 0,
    by_model: transcript?.by_model,
    duration_ms: Math.round(duration),
    judge: judgeSpend(ending),
    model_calls: transcript?.model_calls,
    model: transcript?.model,
    cli_version: transcript?.cli_version,
    sandbox: transcript?.sandbox,
    used: transcript?.used && [
      ...new Map(transcript.used.map(({ kind, name }) => [`${kind} ${name}`, { kind, name }])).values(),
    ],
    not_loaded: transcript?.not_loaded,
  };
}

/** A hold-out's attempt: numbers only. Even a tool's name may be the agent's own words. */
export const countsOnly = ({
  number,
  outcome,
  error,
  stage,
  score,
  tokens,
  usd,
  duration_ms,
  judge,
  user,
}: Attempt): Attempt => ({
  number,
  outcome,
  error,
  stage,
  score,
  answer: '',
  reason: '',
  tool_calls: 0,
  tool_errors: 0,
  tokens,
  usd,
  duration_ms,
  judge: judge && { tokens: judge.tokens, usd: judge.usd },
  user: user && { tokens: user.tokens, usd: user.usd, turns: user.turns },
});
