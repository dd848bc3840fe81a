import type { EndState } from './checks/check.ts';
import { resultOf } from './code-checks.ts';
import type { Grade } from './grade-result.ts';
import { askJudge, type JudgeRequest } from './judge/ask.ts';
import { gradeInLayers } from './layers.ts';
import { type VerifyRequest, verify } from './verify.ts';

/** Grades one attempt. When it cannot, the `AttemptError` carries the judge's transcript, if the judge was paid. */
export const grade = (request: VerifyRequest & JudgeRequest & EndState): Promise<Grade> =>
  gradeInLayers(request.testCase, request.transcript.cut_short, {
    check: async (check) => resultOf(check.criterion, await check.miss(request)),
    verify: async (file) => verify(file, request, await request.workspace.path()),
    judge: () => askJudge(request),
  });
