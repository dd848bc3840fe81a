import Type from 'typebox';
import {
  barValue,
  choice,
  closed,
  descriptive,
  flag,
  mappingOf,
  positive,
  text,
  texts,
  wholeNumber,
} from '../../documents/schema/builders.ts';
import { defaultsSchema } from '../cases/schema.ts';

const bar = (description: string) =>
  Type.Union([barValue('The bar.'), closed({ bar: barValue('The bar.'), why: text('The reason for this bar.') })], {
    description,
  });

const ratio = (what: string) => Type.Optional(barValue(`The factor for ${what}, such as \`1.5x\`.`));

const spending = {
  usd: positive('The most US dollars.'),
  minutes: positive('The most minutes.'),
};

const spendingFor = (mode: string) => Type.Optional(closed(spending, `The budget of \`passbar ${mode}\`.`));

const price = (what: string, more = '') =>
  Type.Number({ minimum: 0, description: `Dollars per million ${what}. ${more}`.trim() });

const aboutBars =
  "The minimum pass rates, each written as `0.8`, `80%` or `33/36`, alone or in `{ bar, why }`. Without a bar, the baseline's rate is the minimum.";

export const barsSchema = closed(
  {
    overall: Type.Optional(bar('The bar of the whole suite.')),
    default: Type.Optional(bar('The bar of each category that has none of its own.')),
    categories: Type.Optional(mappingOf(bar('A bar, or `{ bar, why }`.'), 'Bars by category.')),
  },
  aboutBars,
);

/** Agents and bars are validated separately, so that an agent is checked only against the schema of its `type`. */
export const configSchema = closed({
  agents: Type.Unsafe<Record<string, unknown>>({
    type: 'object',
    minProperties: 1,
    description: 'The agents under test, by name.',
  }),
  judge: Type.Optional(
    Type.Unknown({
      description: 'The agent that grades `rubric`, `must_mention` and `unacceptable`. Any type can judge.',
    }),
  ),
  defaults: defaultsSchema,
  preset: choice(
    ['cheap', 'standard', 'thorough'],
    'How hard the gate looks for a small fall. With `cheap`, `standard` or `thorough`, a steady case must pass 2, 3 or 5 attempts. Default: `standard`.',
  ),
  user: Type.Optional(
    Type.Unknown({
      description: "The agent that plays a case's simulated `user`. Any type can. Default: the judge's model.",
    }),
  ),
  runs: wholeNumber(1, "Each case's first attempts. Default: the preset's, or fewer for a flaky or failing case."),
  baseline_runs: wholeNumber(1, 'Attempts of each case when a baseline is recorded. Default: 12.'),
  confirm: wholeNumber(
    0,
    'The most further attempts of a doubtful case. With 0, any flip or missed bar in the first attempts fails the check. Default: 60, or 120 with `thorough`.',
  ),
  base_setup: Type.Optional(
    Type.Array(Type.String(), {
      minItems: 1,
      description:
        'A command that installs or builds the copy of the base commit, such as `[npm, ci]`. It runs without a shell.',
    }),
  ),
  limits: Type.Optional(
    closed(
      { cost: ratio('cost'), tokens: ratio('token use'), latency: ratio('time') },
      'The check fails if an attempt takes this much more than on the base. Default: none.',
    ),
  ),
  bars: Type.Optional(Type.Unknown({ description: aboutBars })),
  pr: choice(
    ['affected', 'impacted', 'smoke'],
    'What a pull request runs: every `affected` case, only those `impacted` by a skill that they use, or only `smoke` cases and changed ones. Default: `affected`.',
  ),
  on_unresolved: choice(
    ['warn', 'fail'],
    'Whether to `warn` or `fail` when a suspect is neither cleared nor confirmed. Default: `warn`.',
  ),
  on_drift: choice(
    ['fail', 'warn'],
    'Whether to `fail` or `warn` when the base commit has become worse too. A category whose bar is 100% always fails. Default: `fail`.',
  ),
  approvers: texts('GitHub logins. If set, only their confirmed approvals count.'),
  calibration: Type.Optional(
    Type.Union(
      [
        Type.Unsafe<'required' | 'optional'>({ type: 'string', enum: ['required', 'optional'] }),
        closed({
          required: flag('Fail the check while the judge is not trusted. Default: false.'),
          agreement: Type.Optional(
            barValue('The judge is trusted above this agreement with the labels. Default: 90%.'),
          ),
          false_passes: wholeNumber(0, 'The most false passes in categories whose bar is 100%. Default: 0.'),
        }),
      ],
      {
        description: 'Whether a trusted judge is `required` or `optional`, or a mapping. Default: `optional`.',
      },
    ),
  ),
  budget: Type.Optional(
    closed(
      {
        ...spending,
        run: spendingFor('run'),
        check: spendingFor('check'),
        drift: spendingFor('drift'),
        baseline: spendingFor('baseline'),
      },
      'Limits for one run. A run that reaches one is inconclusive. Default: none.',
    ),
  ),
  reuse: flag('Record live attempts, and let a check replay them. Default: true.'),
  concurrency: wholeNumber(
    1,
    'The most attempts at once. Smoke cases and categories whose bar is 100% go first. Default: 16.',
  ),
  timeout: positive(
    'Seconds for one attempt, or for each turn of a conversation. Grading gets the same time again. Default: 300.',
  ),
  sandbox: choice(['auto', 'required', 'off'], 'The `sandbox` of each coding agent that sets none. Default: `auto`.'),
  prices: Type.Optional(
    mappingOf(
      closed({
        input: price('input tokens'),
        output: price('output tokens'),
        cache_write: Type.Optional(price('tokens written to the cache', 'Default: 1.25 times `input`.')),
        cache_read: Type.Optional(price('tokens read from the cache', 'Default: a tenth of `input`.')),
      }),
      'Prices by model, in place of the built-in ones.',
    ),
  ),
  ...descriptive,
});
