import { resolvePolicy } from '../baseline/policy.ts';

// Users' baselines and calibrations store these fingerprints, so the keys that are hashed here are a file format.
// Never rename one. A new key must be undefined for a suite that does not use it, or every baseline turns stale.

import type { CaseFacts } from '../baseline/differences.ts';
import type { AgentDefinition } from '../core/agent.ts';
import { type Case, needsJudge, needsUser, type Rubric } from '../core/case.ts';
import type { Policy } from '../core/policy.ts';
import { getSimulatedUser, type Suite } from '../core/suite.ts';
import { digest, filesDigest } from '../system/files/digest.ts';

/** An agent is told a file's name, but not its folder. */
const describeAttachments = (attachments: Case['attachments']) => attachments?.map((file) => [file.name, file.digest]);

/** Covers the agent's name, what is asked and how it is graded. It leaves out the id, category, `smoke` and `covers`. */
export const fingerprintCase = (testCase: Omit<Case, 'fingerprint' | 'contents'>, contents: Case['contents']): string =>
  digest({
    agent: testCase.agent,
    inputs: testCase.inputs,
    expected: testCase.expected,
    checks: testCase.checks,
    mustMention: testCase.mustMention,
    unacceptable: testCase.unacceptable,
    judgeReads: testCase.judgeReads,
    workspace: contents.workspace,
    verify: contents.verifier,
    verifyWith: testCase.verifyOptions?.with,
    verifyFiles: contents.verifierData,
    rubric: testCase.rubric?.fingerprint,
    messages: testCase.messages,
    attachments: describeAttachments(testCase.attachments),
    promptChecks: testCase.promptChecks,
    turns: testCase.turns?.map(({ prompt, attachments, checks }) => [prompt, describeAttachments(attachments), checks]),
    user: testCase.user && [testCase.user.goal, testCase.user.maxTurns],
    statements: testCase.statements,
    setup: testCase.setup,
    options: testCase.options,
  });

/** The order and the names of the questions do not count. */
export function fingerprintRubric(rubric: Omit<Rubric, 'fingerprint'>): string {
  const anchors = rubric.examples.map((example) => ({
    answer: example.answer,
    answers: rubric.questions.filter((_, index) => example.answers[index]).sort(),
    why: example.why,
  }));
  return digest({ version: rubric.version, bar: rubric.bar, questions: rubric.questions.toSorted(), anchors });
}

/**
 * Covers the judge's keys as the user wrote them, with no defaults filled in, and its files. The script grows with
 * every new case, and the two limits change no verdict, so they are left out.
 */
function fingerprintGrader(definition: AgentDefinition, filesDigest: string): string {
  const { script: _script, timeout: _timeout, concurrency: _concurrency, ...written } = definition;
  return digest([written, filesDigest]);
}

function describeGrader(root: string, judge: AgentDefinition, files: string[]): NonNullable<Policy['judge']> {
  const name = judge.model ? `${judge.type} ${judge.model}` : judge.type;
  return { name, fingerprint: fingerprintGrader(judge, filesDigest(root, files)) };
}

export function getPolicy({ root, config, cases, judgeFiles, userFiles }: Suite): Policy {
  const user = cases.some(needsUser) ? getSimulatedUser(config) : config.user;
  const agents = Object.entries(config.agents).map(
    ([name, agent]) => [name, { type: agent.type, harness: agent.harness }] as const,
  );
  return resolvePolicy({
    ...config.rules.written,
    agents: Object.fromEntries(agents),
    judge: config.judge ? describeGrader(root, config.judge, judgeFiles) : null,
    user: user && describeGrader(root, user, userFiles),
  });
}

/** Whether the judge or the simulated user that a case needs differs between two policies. */
export function hasOtherGrader(testCase: Case, before: Policy | undefined, after: Policy): boolean {
  const differs = (role: 'judge' | 'user') => before?.[role]?.fingerprint !== after[role]?.fingerprint;
  return (needsJudge(testCase) && differs('judge')) || (needsUser(testCase) && differs('user'));
}

export const getCaseFacts = ({ category, fingerprint, smoke, covers }: Case): CaseFacts => ({
  category,
  fingerprint,
  ...(smoke && { smoke }),
  ...(covers.length > 0 && { covers }),
});
