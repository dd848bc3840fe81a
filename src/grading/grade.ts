import type { EndState, Evidence } from './checks/check.ts';
import { resultOf } from './code-checks.ts';
import type { Grade } from './grade-result.ts';
import { askJudge, type JudgeRequest } from './judge/ask.ts';
import { gradeInLayers } from './layers.ts';
import { type CallModule, verify } from './verify.ts';

export interface GradeRequest extends Evidence, EndState, JudgeRequest {
  callModule: CallModule;
}

/** Grades one attempt. When it cannot, the `AttemptError` carries the judge's transcript, if the judge was paid. */
export function grade(request: GradeRequest): Promise<Grade> {
  const { testCase, transcript, workspace, callModule, signal } = request;
  return gradeInLayers(testCase, transcript.cut_short, {
    check: async (check) => resultOf(check.criterion, await check.miss(request)),
    verify: async (file) => verify(file, request, { callModule, signal, workspace: await workspace.path() }),
    judge: () => askJudge(request),
  });
}
