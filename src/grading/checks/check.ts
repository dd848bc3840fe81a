import Type, { type Static, type TSchema } from 'typebox';
import type { AgentContext, Workspace } from '../../core/agent.ts';
import type { Case } from '../../core/case.ts';
import type { Environment } from '../../core/environment.ts';
import { AttemptError, type Problem } from '../../core/errors.ts';
import { type ToolAction, type Transcript, unreadCallsPrefix } from '../../core/transcript.ts';
import { isMapping, listReadings } from '../../text/values.ts';
import { shorten } from '../../text/wording.ts';

/** What a check may look at. */
export interface Evidence {
  testCase: Case;
  prompt: string;
  transcript: Transcript;
  /** How long the agent took, without grading. */
  durationMs: number;
}

/** The attempt's workspace, and what it takes to run a command there. */
export interface EndState extends Evidence {
  project: AgentContext['project'];
  workspace: Workspace;
  env: Environment;
  signal: AbortSignal;
}

/** The least that a check needs of an attempt. A report keeps the answer and the counts, and a journal all but the workspace. */
export type Reads = 'answer' | 'counts' | 'calls' | 'diff' | 'workspace';

/** What was found in place of what was wanted. Undefined when the check passes. */
export type Failure = string | undefined;

/** Something that a check takes for granted. Baselines count it by its criterion, so that text must not change. */
export interface Assumption {
  criterion: string;
  failure: Failure;
}

/** The case is refused, unless `warning` is set. */
export type CheckProblem = Pick<Problem, 'message' | 'fix'> & { warning?: true };

export const warnOnly = (problems: CheckProblem[]): CheckProblem[] =>
  problems.map((problem) => ({ ...problem, warning: true }));

/** What is known of a check's case when the suite is loaded. */
export interface CaseContext {
  prompt: string;
  /** Seconds for one attempt. Unknown when the config has problems. */
  timeout: number | undefined;
}

/** One key of an item of `checks`. */
export interface CheckType<Config = unknown, Input extends Evidence = EndState> {
  schema: TSchema;
  reads: Reads;
  /** Only a coding CLI reports what it reads, or only one that has hooks. */
  needs?: 'coding' | 'hooks';
  /** The tools that the value names. A name that the agent has no tool of gets a warning. */
  tools?(config: Config): string[];
  /** The model must have a coding CLI's tool of this kind, or the check cannot fail. */
  needsTool?: ToolAction['kind'];
  /** It passes when no call is reported, so it measures nothing unless the agent reports them all. */
  needsAllCalls?: true;
  /** The skill or subagent that the value names, which the harness must have. */
  mentions?(config: Config): { kind: 'skill' | 'subagent'; name: string };
  /** It normalizes text, unless `exact: true` stands beside it. */
  usesExact?: true;
  /** Reads the files that the value names, when the suite is loaded. The result takes the place of the value. */
  load?(config: Config, readSchema: (file: string) => Promise<Record<string, unknown>>): Promise<Config>;
  /** Finds what the schema cannot: above all, a value with which the check could never fail, or never pass. */
  validate?(config: Config, exact: boolean): CheckProblem[] | Promise<CheckProblem[]>;
  /** The same, for what depends on the rest of the case. */
  validateInCase?(config: Config, context: CaseContext): CheckProblem[];
  /** Returns the part of the value that forbids something, if any. In a conversation that part must pass on every reply. */
  forbids?(config: Config): Config | undefined;
  /** What a pass of this check takes for granted. It leaves out whatever the attempt cannot show. */
  assumes?(config: Config, transcript: Transcript, testCase: Case): Assumption[];
  /** How reports name the check. Reports store this text, so it must not change. Default: the key and its value. */
  criterion?: string;
  run(config: Config, input: Input & { exact: boolean }): Failure | Promise<Failure>;
}

/** Gives the functions the type of the schema, and gives the workspace only to a check that says it reads it. */
export const defineCheck = <Schema extends TSchema, const R extends Reads>(
  type: { schema: Schema; reads: R } & CheckType<Static<Schema>, R extends 'workspace' ? EndState : Evidence>,
): CheckType<Static<Schema>, R extends 'workspace' ? EndState : Evidence> => type;

export const textsSchema = (description: string) =>
  Type.Unsafe<string | number | (string | number)[]>({
    type: ['string', 'number', 'array'],
    items: { type: ['string', 'number'] },
    description,
  });

export const checksNothing = (name: string, value: unknown): CheckProblem => ({
  message: `\`${name}: ${JSON.stringify(value)}\` checks nothing`,
  fix: 'give it a value, or remove it',
});

export const isEmptyValue = (value: unknown): boolean =>
  typeof value === 'object' && Object.keys(value ?? {}).length === 0;

/** Refuses a number that is read as another than was meant: a code with leading zeros, or an id with too many digits. */
export function validateNumbers(wanted: unknown): CheckProblem[] {
  if (Array.isArray(wanted) || isMapping(wanted)) return Object.values(wanted).flatMap(validateNumbers);
  const [value, typed = String(value)] = listReadings(wanted);
  if (typeof value !== 'number') return [];
  const isWhole = /^[+-]?(?:\d+|0[xo][\da-f]+)$/i.test(String(typed));
  if (Number.isFinite(value) && !(isWhole && !Number.isSafeInteger(value)) && !/^[+-]?0\d/.test(String(typed)))
    return [];
  const read =
    Number.isSafeInteger(value) || !isWhole ? `is read as ${value}` : 'has more digits than a number can keep';
  return [{ message: `${typed} ${read}`, fix: 'put it in quotes to compare it as text, or write a plain number' }];
}

/** A criterion that must see every call cannot pass while some may be in a shape that is not read. */
export function refuseUnreadCalls(criterion: string, { unread_keys }: Transcript): void {
  const place = unread_keys?.find((key) => key.startsWith(unreadCallsPrefix));
  if (!place) return;
  const problem = `\`${shorten(criterion)}\` cannot see ${shorten(place)}, which passbar does not read`;
  throw new AttemptError('agent', `${problem}: report \`tool_calls\`, even when it is empty`);
}
