import { positive, text, texts, wholeNumber } from '../documents/schema/builders.ts';

/** The keys that every type of agent has. */
export const commonKeys = {
  harness: texts(
    "Globs of the files whose change runs its cases. Default: a CLI's own files, the whole repository for code, or else the files that it names.",
  ),
  prompt: text(
    "A template with the case's `{{prompt}}`, `{{input_diff}}` and `inputs`. Default: the prompt, then the diff.",
  ),
  prompt_file: text('A file with that template. JSON or YAML lists a `user` message, perhaps after a `system` one.'),
  env: texts('Names of the variables to pass on. A module needs no list.'),
  script: text('A file of replies for `--scripted`.'),
  timeout: positive("Seconds for each turn. Default: the suite's."),
  concurrency: wholeNumber(1, 'The most attempts of this agent at once.'),
};

/** The keys of the types that call a model. */
export const modelKeys = {
  base_url: text("The address of the model's API. Default: `ANTHROPIC_BASE_URL`, or else the provider's own."),
  api_key_env: text(
    "The variable that contains the key. Default: the provider's usual one, such as `ANTHROPIC_API_KEY`.",
  ),
  max_turns: wholeNumber(
    1,
    'The most model replies to one message of the user. Default: 20, and no limit for a coding agent.',
  ),
  output_schema: text('A JSON Schema file that the structured output must follow.'),
};
