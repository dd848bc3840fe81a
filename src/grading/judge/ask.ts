import { type Agent, askOnce } from '../../core/agent.ts';
import type { CheckResult, Judgement } from '../../core/attempt.ts';
import type { JudgeMaterial } from '../../core/calibration.ts';
import type { Case } from '../../core/case.ts';
import { AttemptError } from '../../core/errors.ts';
import { isUnder } from '../../core/tally.ts';
import type { Transcript } from '../../core/transcript.ts';
import { openWorkspace } from '../../system/workspace/workspace.ts';
import { shorten } from '../../text/wording.ts';
import type { Evidence } from '../checks/check.ts';
import { buildMaterial } from './material.ts';
import { buildJudgePrompt, judgeInstructions, listQuestions } from './prompt.ts';
import { readReply, verdictSchema } from './reply.ts';

export interface JudgeRequest {
  testCase: Case;
  attempt: number;
  signal: AbortSignal;
  judge?: () => Promise<Agent>;
}

async function callJudge({ testCase, attempt, signal, judge }: JudgeRequest, prompt: string): Promise<Transcript> {
  if (!judge) throw new AttemptError('judge', 'the case needs a judge, and the config names none');
  const workspace = openWorkspace();
  try {
    return await askOnce(
      await judge(),
      {
        caseId: testCase.holdout?.id ?? testCase.id,
        attempt,
        workspace,
        signal,
        secret: testCase.holdout !== undefined,
        role: { instructions: judgeInstructions, schema: verdictSchema },
      },
      prompt,
    );
  } catch (error) {
    if (!(error instanceof AttemptError)) throw error;
    // An agent reports its crash as an agent error. This one is the judge, so the agent under test must not be blamed.
    throw new AttemptError(error.source === 'api' ? 'api' : 'judge', `the judge: ${error.message}`, error.transcript);
  } finally {
    await workspace.remove();
  }
}

const passShare = (items: CheckResult[]) => items.filter(({ pass }) => pass).length / items.length;

/** The judge is asked to name the turn that is at fault. That decides only which turn is shown. */
const findNamedTurn = (evidence: string) => Number(/\bturn (\d{1,4})\b/i.exec(evidence)?.[1]) || undefined;

/** Asks all of a case's questions in one call. The judge says yes or no; the score and the pass are worked out here. */
export async function judgeMaterial(request: JudgeRequest, material: JudgeMaterial): Promise<Judgement> {
  const { rubric } = request.testCase;
  const questions = listQuestions(request.testCase);
  const reply = await callJudge(request, buildJudgePrompt(material, questions, rubric));
  const answers = readReply(reply, Object.values(material).join('\n'), questions.length);
  const items = questions.map(({ criterion }, index) => ({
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
  const reads = request.testCase.judgeReads;
  const { material, cut } = buildMaterial(request.prompt, request.transcript, reads);
  return { ...(await judgeMaterial(request, material)), reads, cut };
}
