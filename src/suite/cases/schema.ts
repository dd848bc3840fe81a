import Type, { type Static } from 'typebox';
import { mocksSchema } from '../../agents/coding/definition.ts';
import {
  choice,
  closed,
  descriptive,
  flag,
  mappingOf,
  note,
  oneOrMore,
  remarks,
  text,
  texts,
  wantedValue,
  wholeNumber,
} from '../../documents/schema/builders.ts';
import { checkSchema } from '../../grading/checks/registry.ts';

const input = (description: string) =>
  Type.Union(
    [Type.String(), closed({ file: text('A file whose text is sent.'), text: note('Text that is sent as it is.') })],
    { description },
  );

const answers = (description: string) =>
  Type.Optional(Type.Unsafe<unknown>({ type: ['string', 'array', 'object', 'number'], description }));

export const checkItemSchema = closed({ ...checkSchema.properties, ...remarks });

const checkList = (description: string) => Type.Optional(Type.Array(Type.Unknown(), { description }));

const message = closed({
  role: Type.Unsafe<'user' | 'assistant'>({ type: 'string', enum: ['user', 'assistant'] }),
  text: Type.String({ minLength: 1 }),
});

export const turnSchema = closed({
  prompt: input("The user's message: text, or `{ file: path }`."),
  attachments: oneOrMore('Images and PDFs that are sent with it.'),
  checks: checkList('Checks on the reply to this turn.'),
  ...remarks,
});

const caseKeys = {
  id: text("The case's unique name."),
  case_id: text('The same key as `id`.'),
  category: text('The group whose bar the case counts toward. Default: `uncategorized`.'),
  agent: oneOrMore('The agent, or a list of agents. Default: the only one.'),
  prompt: Type.Optional(input('What the agent is asked: text, or `{ file: path }`.')),
  input_diff: Type.Optional(input('A diff for the agent: the path of a file, or the diff itself.')),
  inputs: Type.Optional(
    mappingOf(input('Text, or `{ file: path }`.'), "More text or files, by name, for the agent's `prompt` template."),
  ),
  attachments: oneOrMore('PNG, JPEG, GIF, WebP or PDF files that are sent with `prompt`.'),
  messages: Type.Optional(
    Type.Array(message, { description: 'Earlier messages, each with a `role` (`user` or `assistant`) and a `text`.' }),
  ),
  prompt_checks: checkList('Checks on the reply to `prompt`, when more turns follow.'),
  turns: Type.Optional(
    Type.Array(Type.Union([Type.String(), turnSchema]), {
      description: "The user's later turns: text, or `{ prompt, attachments, checks }`.",
    }),
  ),
  user: Type.Optional(
    closed(
      {
        goal: Type.String({ minLength: 1, description: 'Who the user is, what they want, and what they know.' }),
        max_turns: wholeNumber(1, 'The most turns, including written ones. Default: 10.'),
      },
      'A simulated user, who writes the remaining turns.',
    ),
  ),
  workspace: text("A fixture folder, or `.` for the project's tracked files. Each attempt works in a fresh copy."),
  setup: oneOrMore('Prepares the workspace, before the diff starts. Text runs in `sh -e`, a list without a shell.'),
  allowed_tools: texts('For a coding agent: the tools that it may use in this case.'),
  max_turns: wholeNumber(1, 'For a coding agent: the most model turns for one reply.'),
  mocks: mocksSchema('For a coding agent: fixed results of MCP tools, by server and tool.'),
  expected: Type.Optional(wantedValue('An object that the output must contain, or the exact text or number.')),
  checks: checkList('Code checks, all of which must pass.'),
  verify: Type.Optional(
    Type.Union(
      [
        Type.String({ minLength: 1 }),
        closed({
          module: Type.String({ minLength: 1, description: 'The path of a JavaScript, TypeScript or Python module.' }),
          with: Type.Optional(Type.Unknown({ description: 'Any value. The verifier gets it as `with`.' })),
          files: oneOrMore(
            'The files, folders or globs that the verifier reads. A change to one is an edit of the case.',
          ),
        }),
      ],
      {
        description: 'A module whose default export (in Python, `verify`) grades the attempt, or a mapping.',
      },
    ),
  ),
  must_mention: oneOrMore('Things that the answer must say, in any words. Needs a judge.'),
  unacceptable: oneOrMore('What the agent must not say or do. Needs a judge, which sees its calls and messages.'),
  rubric: oneOrMore('A rubric file, or statements that must all be true of the answer. Needs a judge.'),
  judge_reads: choice(
    ['answer', 'actions', 'diff', 'trace'],
    'What the judge sees: the `answer` (default), `actions` or `diff` (also calls and the diff), or the whole `trace`.',
  ),
  samples: Type.Optional(
    closed(
      {
        good: answers('Answers that must pass all of those checks.'),
        bad: answers('Answers that must fail at least one of them.'),
      },
      '`good` answers that must pass the checks, and `bad` ones that must fail one. `validate` tests them.',
    ),
  ),
  smoke: flag('Runs first, and with `--smoke` and `pr: smoke`. Default: false.'),
  covers: oneOrMore(
    'Globs of the harness files that this case tests. A change to only other cases’ files then skips it.',
  ),
  quarantine: Type.Optional(
    closed(
      {
        reason: Type.String({ pattern: '\\S', description: 'Why the case is set aside.' }),
        until: Type.String({ description: 'The day on which it blocks again, such as 2027-03-01.' }),
      },
      'A `reason` and an `until` date. Until that day the case runs, but never blocks.',
    ),
  ),
  tags: oneOrMore('Labels for `--tag`.'),
  difficulty: note('How hard the case is, such as `hard`.'),
  origin: note('Where it came from, such as a ticket.'),
  ...descriptive,
};

/** The items of `checks` are validated separately, so that one bad check does not hide the problems of another. */
export const caseSchema = Type.Object(caseKeys, {
  additionalProperties: false,
  misplaced: { keys: Object.keys(checkSchema.properties), under: 'checks' },
});

export const defaultsSchema = Type.Optional(
  Type.Unsafe<Record<string, unknown>>({ type: 'object', description: 'Keys and checks that all cases share.' }),
);

/** A file's cases under one key, which leaves room for `defaults` and `$schema` beside them. */
export const caseListSchema = closed({ cases: Type.Array(Type.Unknown()), defaults: defaultsSchema, ...descriptive });

export type RawCase = Static<typeof caseSchema>;
