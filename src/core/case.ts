import type { CaseOptions, ChatMessage } from './agent.ts';
import type { AttachmentInfo } from './transcript.ts';

/** One item of a case's `checks`: each key names a type of check, and `exact` may stand beside them. */
export type Check = Record<string, unknown>;

export interface Rubric {
  file: string;
  version: string;
  bar: number;
  /** Yes/no questions of fact; yes is the good answer. */
  questions: string[];
  /** Example answers, each with the correct yes or no for every question. */
  examples: { answer: string; answers: boolean[]; why?: string }[];
  fingerprint: string;
}

/** An attachment, with its absolute path. Its bytes are read only when it is sent. */
export type CaseAttachment = AttachmentInfo & { path: string };

/** One of the user's later turns. */
export interface CaseTurn {
  prompt: string;
  attachments?: CaseAttachment[];
  /** They read only the reply to this turn. */
  checks: Check[];
}

/** A key that a case does not use is undefined, and never empty, so that it stays out of the fingerprint. */
export interface CaseConversation {
  messages?: ChatMessage[];
  attachments?: CaseAttachment[];
  /** They read only the reply to the first prompt. */
  promptChecks?: Check[];
  turns?: CaseTurn[];
  user?: { goal: string; maxTurns: number };
}

export interface Quarantine {
  reason: string;
  /** The day, in UTC, on which the case blocks again: `2027-03-01`. */
  until: string;
}

export interface Case extends CaseConversation {
  /** For a hold-out this is an opaque name, safe to write anywhere. */
  id: string;
  /** Set if its `agent` is a list. This is then the id as it was written, and `id` is `<sharedId>@<agent>`. */
  sharedId?: string;
  /** Set on hold-outs only. The real id is for the agent and the scripted model, and is never written. */
  holdout?: { id: string };
  category: string;
  agent: string;
  /** The texts for the agent's template, files already read: `prompt`, `input_diff` and each of `inputs`. */
  inputs: Record<string, string>;
  /** The fixture folder, absolute, or `wholeRepository`. */
  workspace?: string;
  /** A command that prepares the workspace. A list runs with no shell. */
  setup?: string | string[];
  options?: CaseOptions;
  expected?: unknown;
  /** A `json_schema` given as a file is already read. */
  checks: Check[];
  verify?: string;
  /** These are the other keys of `verify`, if the case sets any. */
  verifyOptions?: { with?: unknown; files?: string[] };
  rubric?: Rubric;
  /** An inline `rubric`. Each statement must be true of the answer. */
  statements?: string[];
  mustMention: string[];
  unacceptable: string[];
  judgeReads: 'answer' | 'actions' | 'trace';
  /** Answers that the code checks must accept, and must reject. */
  samples: { good: string[]; bad: string[] };
  smoke: boolean;
  covers: string[];
  quarantine?: Quarantine;
  tags: string[];
  difficulty?: string;
  origin?: string;
  source: { file: string; line: number };
  /** The fixtures, rubric and verifier that the case reads. */
  files: string[];
  /** These are digests of the files that the case names. Their contents count, and their paths do not. */
  contents: { workspace: string | undefined; verifier: string | undefined; verifierData?: string };
  /** Covers the agent's name, what is asked and how it is graded; not the id, category, `smoke` or `covers`. */
  fingerprint: string;
}

/** The `workspace` that has the project's tracked files, as they are in the version under test. */
export const wholeRepository = '.';

/** The id that the agent, its script and its graders know a case by. */
export const getWrittenId = ({ sharedId, holdout, id }: Case): string => sharedId ?? holdout?.id ?? id;

export const needsJudge = ({ rubric, statements, mustMention, unacceptable }: Case): boolean =>
  (rubric ?? statements) !== undefined || mustMention.length > 0 || unacceptable.length > 0;

export const needsUser = ({ user }: Case): boolean => user !== undefined;

export const isConversation = ({ messages, attachments, turns, user }: Case): boolean =>
  Boolean(messages || attachments || turns || user);

/** The checks of each turn that the case writes out, starting with the first prompt. */
export const listTurnChecks = ({ promptChecks = [], turns = [] }: CaseConversation): Check[][] => [
  promptChecks,
  ...turns.map(({ checks }) => checks),
];

/** The items of the case's `checks`, and those of its turns. */
export const listCheckItems = (testCase: CaseConversation & Pick<Case, 'checks'>): Check[] =>
  testCase.promptChecks || testCase.turns ? [...listTurnChecks(testCase), testCase.checks].flat() : testCase.checks;

export const describeGraders = (testCase: Case): string =>
  [
    testCase.expected !== undefined && 'expected',
    listCheckItems(testCase).length > 0 && 'checks',
    testCase.verify && 'verify',
    needsJudge(testCase) && 'judge',
  ]
    .filter(Boolean)
    .join('+');
