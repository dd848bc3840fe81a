import { readFileSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';

const concurrency = 16;
const model = 'claude-sonnet-5-6';

export interface Size {
  cases: number;
  runs: number;
  /** Each attempt has two turns, and the model calls a tool in both. */
  conversation?: boolean;
  /** The agent is a module that calls the SDK itself, through the gateway. */
  module?: boolean;
}

/** A program that asks each case so many times, and checks that the answer contains "ok". */
export interface Program {
  name: string;
  files(size: Size, url: string): Record<string, string>;
  /** The arguments to Node. */
  command(size: Size): string[];
  env?: Record<string, string>;
  passes(folder: string, stdout: string): number;
}

const numbers = (count: number) => Array.from({ length: count }, (_, index) => index);
const readOutput = (folder: string) => JSON.parse(readFileSync(join(folder, 'out.json'), 'utf8'));

export function writeSuite(cases: number, { agent = {}, config = {}, testCase = {} } = {}): Record<string, string> {
  const agents = { bot: { type: 'anthropic', model, ...agent } };
  return {
    'evals/passbar.yaml': JSON.stringify({ agents, concurrency, ...config }),
    'evals/cases/all.jsonl': numbers(cases)
      .map((n) =>
        JSON.stringify({ id: `case-${n}`, prompt: `Question ${n}`, checks: [{ contains: 'ok' }], ...testCase }),
      )
      .join('\n'),
  };
}

export const floor: Program = {
  name: 'The floor',
  files: () => ({}),
  command: ({ cases, runs, conversation }) => [
    resolve('bench/speed', conversation ? 'floor-conversation.mjs' : 'floor.mjs'),
    String(cases * runs),
    String(concurrency),
  ],
  passes: (_, stdout) => Number(stdout),
};

export const passbar = (cli: string): Program => ({
  name: 'passbar',
  files({ cases, runs, conversation, module }) {
    if (module) {
      const agent = { type: 'module', model: undefined, module: 'agent.mjs' };
      const source = `export { default } from ${JSON.stringify(resolve('bench/speed/sdk-agent.mjs'))};`;
      return { ...writeSuite(cases, { config: { runs }, agent }), 'agent.mjs': source };
    }
    if (!conversation) return writeSuite(cases, { config: { runs } });
    const keys = { config: { runs }, agent: { tools: 'orders.mjs' }, testCase: { turns: ['And the other order?'] } };
    return { ...writeSuite(cases, keys), 'orders.mjs': readFileSync('bench/speed/orders.mjs', 'utf8') };
  },
  command: () => [cli, 'run', '--out', 'out.json'],
  passes: (folder) => readOutput(folder).rows.reduce((sum: number, row: { passes: number }) => sum + row.passes, 0),
});

export const promptfoo = (executable: string): Program => ({
  name: 'promptfoo',
  files: ({ cases }, url) => ({
    'promptfooconfig.json': JSON.stringify({
      prompts: ['Question {{n}}'],
      providers: [{ id: `anthropic:messages:${model}`, config: { apiBaseUrl: url } }],
      tests: numbers(cases).map((n) => ({ vars: { n }, assert: [{ type: 'contains', value: 'ok' }] })),
    }),
  }),
  command: ({ runs }) => [
    realpathSync(executable),
    ...`eval -c promptfooconfig.json -j ${concurrency} --repeat ${runs} --no-cache --no-progress-bar -o out.json`.split(
      ' ',
    ),
  ],
  env: { PROMPTFOO_DISABLE_TELEMETRY: '1', PROMPTFOO_DISABLE_UPDATE: '1', PROMPTFOO_DISABLE_SHARING: '1' },
  passes: (folder) => readOutput(folder).results.stats.successes,
});
