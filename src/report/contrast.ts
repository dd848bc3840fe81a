// Where a failed attempt and a passed one part.
import type { JournalEntry } from '../core/attempt.ts';
import type { Contrast, ContrastStep } from '../core/report.ts';
import type { ToolCall } from '../core/transcript.ts';
import { answerOnly } from '../core/transcript.ts';
import { listSteps, splitTurns } from '../core/turns.ts';
import { count } from '../text/figures.ts';
import { clip, oneLine } from '../text/plain-text.ts';

type Entry = Pick<JournalEntry, 'prompt' | 'attempt' | 'transcript'>;

interface Turn {
  prompt: string;
  steps: ContrastStep[];
}

const mostSteps = 4;
const longestText = 300;

/** So much of what two texts share stays before the place where they part. */
const lead = 60;

const toStep = (step: string | ToolCall): ContrastStep =>
  typeof step === 'string'
    ? { text: oneLine(step) }
    : { tool: step.name, text: oneLine(JSON.stringify(step.arguments) ?? ''), error: step.error };

function listTurns({ prompt, attempt, transcript = answerOnly(attempt.answer) }: Entry): Turn[] {
  const exchanges = transcript.turns?.length ? splitTurns(transcript) : [{ sent: { prompt }, reply: transcript }];
  return exchanges.map(({ sent, reply }) => ({ prompt: sent.prompt, steps: listSteps(reply).map(toStep) }));
}

const listCalls = (turn: Turn | undefined) => turn?.steps.filter(({ tool }) => tool !== undefined) ?? [];

const isSame = (one: ContrastStep, other: ContrastStep | undefined) =>
  one.tool === other?.tool && one.text === other?.text && one.error === other?.error;

/** A model words every reply anew, so only other tools tell in which turn two conversations part. */
function findPartingTurn(now: Turn[], before: Turn[] | undefined): number {
  const nameTools = (turn: Turn | undefined) => listCalls(turn).map(({ tool }) => tool);
  const index = now.findIndex((turn, at) => before?.[at] && `${nameTools(turn)}` !== `${nameTools(before[at])}`);
  return index < 0 ? now.length - 1 : index;
}

function countSharedCalls(now: Turn, before: Turn | undefined): number {
  const [own, other] = [listCalls(now), listCalls(before)];
  const index = own.findIndex((call, at) => !isSame(call, other[at]));
  return index < 0 ? own.length : index;
}

/** Keeps the first steps after the shared calls, and the answer. */
function cutSteps(turn: Turn, shared: number): ContrastStep[] {
  const rest = turn.steps.slice(turn.steps.indexOf(listCalls(turn)[shared - 1] as ContrastStep) + 1);
  if (rest.length <= mostSteps) return rest;
  return [...rest.slice(0, mostSteps - 1), { text: '', skipped: rest.length - mostSteps }, ...rest.slice(-1)];
}

/** A long text loses its start, if the other side's text starts in the same way. */
function cutText(step: ContrastStep, others: ContrastStep[]): ContrastStep {
  const { text } = step;
  const countShared = (other: ContrastStep) => {
    let length = 0;
    while (length < text.length && text[length] === other.text[length]) length += 1;
    return other.tool === step.tool && text !== other.text ? length : 0;
  };
  const start = text.length > longestText ? Math.max(0, ...others.map(countShared)) - lead : 0;
  return { ...step, text: clip(start > lead ? `…${text.slice(start).replace(/^\p{Cs}/u, '')}` : text, longestText) };
}

/** A diff that follows the request cannot be read on one line. */
const shortenPrompt = (prompt: string) => clip(oneLine(prompt.replace(/\ndiff --git .*/s, ' …')), longestText);

/** `failedTurn` is the turn that a failed check is about, if there is one. */
export function buildContrast(head: Entry, base: Entry | undefined, failedTurn: number | undefined): Contrast {
  const [ownTurns, baseTurns] = [listTurns(head), base && listTurns(base)];
  const index = failedTurn && ownTurns[failedTurn - 1] ? failedTurn - 1 : findPartingTurn(ownTurns, baseTurns);
  const [own, other] = [ownTurns[index] as Turn, baseTurns?.[index]];
  const shared = countSharedCalls(own, other);
  const [now, before] = [cutSteps(own, shared), other && cutSteps(other, shared)];
  return {
    prompt: shortenPrompt(ownTurns[0]?.prompt ?? ''),
    turn: index > 0 ? { number: index + 1, of: ownTurns.length, prompt: shortenPrompt(own.prompt) } : undefined,
    shared_calls: shared,
    now: now.map((step) => cutText(step, before ?? [])),
    before: before?.map((step) => cutText(step, now)),
  };
}

export function describeStep({ tool, text, error, skipped }: ContrastStep): string {
  if (skipped) return `… ${count(skipped, 'more step')}`;
  if (tool === undefined) return `“${text}”`;
  return `${clip(tool, 100)}(${text === '{}' ? '' : text})${error ? ` → ${error.replace('_', ' ')}` : ''}`;
}

export const describeShared = ({ shared_calls }: Contrast): string | undefined =>
  shared_calls > 0 ? `… after the same ${shared_calls > 1 ? count(shared_calls, 'call') : 'call'}` : undefined;
