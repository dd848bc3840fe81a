/** Does what the message of a module that `init` wrote asks for. */
export const connect = (text) => text.replace(/^(\/\/ @ts-|throw |raise ).*\n/gm, '').replace(/^(\/\/|#) /gm, '');

const suite = (agent, more = {}) => ({ 'evals/passbar.yaml': { agents: { bot: agent }, ...more } });

/** `runs` has the folder and the last line of each shell step, and `env` the variables of passbar's step. */
export const projectsWithWorkflows = [
  {
    name: 'a pnpm workspace',
    files: {
      'pnpm-lock.yaml': '',
      '.nvmrc': '22',
      'apps/bot/package.json': { dependencies: { ai: '*', '@ai-sdk/openai': '*', '@ai-sdk/google': '*' } },
    },
    runs: ['.: pnpm install --frozen-lockfile'],
    env: ['OPENAI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY'],
  },
  {
    name: 'the AI SDK with no provider and no lockfile',
    files: { 'package.json': { dependencies: { ai: '*' } } },
    runs: ['.: npm install --no-package-lock'],
    env: ['AI_GATEWAY_API_KEY'],
  },
  {
    name: 'uv in a folder',
    files: { 'api/uv.lock': '', 'api/pyproject.toml': 'dependencies = ["pydantic-ai-slim[anthropic, groq]"]' },
    runs: ['api: uv sync --frozen'],
    env: ['GROQ_API_KEY'],
  },
  {
    name: 'pip and LangChain on Bedrock',
    files: { 'requirements.txt': 'langgraph\nlangchain-aws' },
    runs: ['.: pip install -r requirements.txt'],
    env: ['AWS_BEARER_TOKEN_BEDROCK', 'AWS_REGION'],
  },
  {
    name: 'an openai agent with a Bedrock judge',
    files: suite({ type: 'openai', model: 'gpt-5' }, { judge: { type: 'anthropic', provider: 'bedrock', model: 'm' } }),
    runs: [],
    env: ['OPENAI_API_KEY', 'AWS_BEARER_TOKEN_BEDROCK', 'AWS_REGION'],
  },
  {
    name: 'a Vertex agent',
    files: suite({ type: 'anthropic', provider: 'vertex', model: 'm' }),
    runs: ['.: printenv GOOGLE_CREDENTIALS > "$RUNNER_TEMP/google-key.json"'],
    env: ['GOOGLE_APPLICATION_CREDENTIALS', 'CLOUD_ML_REGION', 'GOOGLE_CLOUD_PROJECT'],
    secret: 'GOOGLE_CREDENTIALS',
  },
  {
    name: 'a service on Yarn',
    files: {
      ...suite({ type: 'http', start: ['yarn', 'start'], url: 'http://127.0.0.1:{{port}}', env: ['MY_KEY', 'CI'] }),
      'yarn.lock': '',
    },
    runs: ['.: yarn install --frozen-lockfile'],
    env: ['MY_KEY'],
  },
];
