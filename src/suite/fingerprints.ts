import { resolvePolicy } from '../baseline/policy.ts';

// Users' baselines and calibrations store these fingerprints, so the keys that are hashed here are a file format.
// Never rename one. A new key must be undefined for a suite that does not use it, or every case counts as edited.

import { type CaseFacts, pickFacts, type SuiteFacts } from '../baseline/differences.ts';
import type { AgentDefinition } from '../core/agent.ts';
import { type Case, needsJudge, needsUser, type Rubric } from '../core/case.ts';
import type { Policy } from '../core/policy.ts';
import { getSimulatedUser, type Suite } from '../core/suite.ts';
import { digest, filesDigest } from '../system/files/digest.ts';

/** An agent is told a file's name, but not its folder. */
const describeAttachments = (attachments: Case['attachments']) => attachments?.map((file) => [file.name, file.digest]);

type CaseKeys = Omit<Case, 'fingerprint' | 'contents'>;

/** Covers the agent's name, what is asked and how it is graded. It leaves out the id and the other `CaseFacts`. */
export const fingerprintCase = (testCase: CaseKeys, contents: Case['contents']): string =>
  digest(listFingerprintParts(testCase, contents));

export const listFingerprintParts = (testCase: CaseKeys, contents: Case['contents']) => ({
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
const listGraderKeys = ({ script: _script, timeout: _timeout, concurrency: _concurrency, ...keys }: AgentDefinition) =>
  keys;

function describeGrader(root: string, judge: AgentDefinition, files: string[]): NonNullable<Policy['judge']> {
  const name = judge.model ? `${judge.type} ${judge.model}` : judge.type;
  return { name, fingerprint: digest([listGraderKeys(judge), filesDigest(root, files)]) };
}

export function listGraderParts({ root, config, judgeFiles, userFiles }: Suite): SuiteFacts['graders'] {
  const describe = (grader: AgentDefinition | undefined, files: string[]) =>
    grader && {
      keys: listGraderKeys(grader),
      files: Object.fromEntries(files.map((file) => [file, filesDigest(root, [file])])),
    };
  return { judge: describe(config.judge, judgeFiles), user: describe(getSimulatedUser(config), userFiles) };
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

export const getCaseFacts = ({ category, fingerprint, smoke, covers, quarantine }: Case): CaseFacts =>
  pickFacts({ category, fingerprint, smoke: smoke || undefined, covers, quarantine: quarantine?.until });
