import { readFileSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';

const concurrency = 16;

export interface Size {
  cases: number;
  runs: number;
}

/** A program that asks each case so many times, and checks that the answer holds "ok". */
export interface Tool {
  name: string;
  files(size: Size, url: string): Record<string, string>;
  /** The arguments to Node. */
  command(size: Size): string[];
  env?: Record<string, string>;
  passes(folder: string, stdout: string): number;
}

const numbers = (count: number) => Array.from({ length: count }, (_, index) => index);
const output = (folder: string) => JSON.parse(readFileSync(join(folder, 'out.json'), 'utf8'));

export const floor: Tool = {
  name: 'floor',
  files: () => ({}),
  command: ({ cases, runs }) => [resolve('bench/speed/floor.mjs'), String(cases * runs), String(concurrency)],
  passes: (_, stdout) => Number(stdout),
};

export const passbar: Tool = {
  name: 'passbar',
  files: ({ cases, runs }) => ({
    'evals/passbar.yaml': `agents:\n  bot: { type: anthropic, model: claude-sonnet-5-6 }\nruns: ${runs}\nconcurrency: ${concurrency}\n`,
    'evals/cases/all.jsonl': numbers(cases)
      .map((n) => JSON.stringify({ id: `case-${n}`, prompt: `Question ${n}`, checks: [{ contains: 'ok' }] }))
      .join('\n'),
  }),
  command: () => [resolve('dist/cli.js'), 'run', '--out', 'out.json'],
  passes: (folder) => output(folder).rows.reduce((sum: number, row: { passes: number }) => sum + row.passes, 0),
};

export const promptfoo = (executable: string): Tool => ({
  name: 'promptfoo',
  files: ({ cases }, url) => ({
    'promptfooconfig.json': JSON.stringify({
      prompts: ['Question {{n}}'],
      providers: [{ id: 'anthropic:messages:claude-sonnet-5-6', config: { apiBaseUrl: url } }],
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
  passes: (folder) => output(folder).results.stats.successes,
});
