import { positive, text, texts, wholeNumber } from '../documents/schema/builders.ts';

/** The keys that every type of agent has. */
export const commonKeys = {
  harness: texts(
    "Globs. A change to a matching file runs this agent's cases. Default: the CLI's own files for a coding agent, the whole repository for an agent that runs code, and otherwise only the files that it names.",
  ),
  prompt: text(
    "A template for the message, with the case's `{{prompt}}`, `{{input_diff}}` and the names under its `inputs`. Default: the prompt, and then the diff.",
  ),
  prompt_file: text(
    'A file that contains the `prompt` template. A JSON or YAML file is a list of messages: one from the `user`, and before it perhaps one from the `system`.',
  ),
  env: texts(
    'The names of environment variables to pass to a command, a CLI, an MCP server or a service. A module needs no list.',
  ),
  script: text("A file of replies that take the model's place with `--scripted`."),
  timeout: positive("Seconds for one attempt, or for each turn. Default: the suite's `timeout`."),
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
