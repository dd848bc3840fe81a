import type { HelperRequest } from '../../core/agent.ts';
import type { CheckResult, Judgement } from '../../core/attempt.ts';
import type { JudgeMaterial } from '../../core/calibration.ts';
import { type Case, getWrittenId } from '../../core/case.ts';
import { isUnder } from '../../core/tally.ts';
import type { Transcript } from '../../core/transcript.ts';
import { shorten } from '../../text/wording.ts';
import { type Evidence, refuseUnreadCalls } from '../checks/check.ts';
import { buildMaterial, getJudgeReads } from './material.ts';
import { buildJudgePrompt, judgeInstructions, listQuestions } from './prompt.ts';
import { readReply, verdictSchema } from './reply.ts';

export interface JudgeRequest {
  testCase: Case;
  attempt: number;
  judge(request: HelperRequest): Promise<Transcript>;
}

const passShare = (items: CheckResult[]) => items.filter(({ pass }) => pass).length / items.length;

/** The judge is asked to name the turn that is at fault. That decides only which turn is shown. */
const findNamedTurn = (evidence: string) => Number(/\bturn (\d{1,4})\b/i.exec(evidence)?.[1]) || undefined;

/** Asks all of a case's questions in one call. The judge says yes or no; the score and the pass are worked out here. */
export async function judgeMaterial(request: JudgeRequest, material: JudgeMaterial): Promise<Judgement> {
  const { holdout, rubric } = request.testCase;
  const questions = listQuestions(request.testCase);
  const reply = await request.judge({
    caseId: getWrittenId(request.testCase),
    attempt: request.attempt,
    secret: holdout !== undefined,
    role: { instructions: judgeInstructions, schema: verdictSchema },
    prompt: buildJudgePrompt(material, questions, rubric),
  });
  const answers = readReply(reply, Object.values(material).join('\n'), questions.length);
  const items = questions.map(({ key, criterion }, index) => ({
    key,
    criterion,
    pass: answers[index]?.yes === true,
    reason: shorten(answers[index]?.evidence ?? '', 1000),
    ...(material.conversation && { turn: findNamedTurn(answers[index]?.evidence ?? '') }),
  }));
  const underBar = rubric !== undefined && isUnder(passShare(items.slice(0, rubric.questions.length)), rubric.bar);
  const missed = items.find(({ pass }, index) => !pass && (underBar || questions[index]?.required));
  const { usage, usd, model } = reply;
  return { pass: !missed, score: passShare(items), missed, items, usage, usd, model };
}

export async function askJudge(request: JudgeRequest & Evidence): Promise<Judgement> {
  if (request.testCase.unacceptable.length > 0) refuseUnreadCalls('unacceptable', request.transcript);
  const reads = getJudgeReads(request.testCase);
  const { material, cut } = buildMaterial(request.prompt, request.transcript, reads, listQuestions(request.testCase));
  return { ...(await judgeMaterial(request, material)), reads, cut };
}
