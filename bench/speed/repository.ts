// Compares the processor time of the commands that copy the project with an earlier release's, in 10,000 files.

import { spawnSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { sum } from '../../src/stats/distribution.ts';
import { type Section, type Subject, withFolder } from './time.ts';

const most = 0.5;
const range = (length: number) => Array.from({ length }, (_, index) => index);
const toRule = (n: number) => `- Always answer question ${n} with the word ok.`;

/** The agent has no `harness`, so every file counts. It answers at once, and each case needs one of the rules. */
const files = {
  ...Object.fromEntries(range(10_000).map((n) => [`src/p${n % 100}/m${n}.js`, `export const a${n} = 1;\n`.repeat(80)])),
  'agent/system.md': `${range(40).map(toRule).join('\n')}\n`,
  'agent/main.mjs': `import { readFileSync } from 'node:fs';
import { isReady } from './ready.mjs';
${range(7)
  .map((n) => `import './part${n}.mjs';`)
  .join('\n')}
const system = readFileSync(new URL('./system.md', import.meta.url), 'utf8');
export default ({ prompt }) => (system.includes(\`question \${prompt} \`) && isReady(prompt) ? 'ok' : 'no');`,
  'agent/ready.mjs': 'export let isReady = () => true;\n',
  ...Object.fromEntries(range(7).map((n) => [`agent/part${n}.mjs`, ''])),
  'evals/passbar.yaml': JSON.stringify({ agents: { bot: { type: 'module', module: 'agent/main.mjs' } } }),
  'evals/cases/all.json': JSON.stringify(range(20).map((n) => ({ id: `c${n}`, prompt: `${n * 2}`, expected: 'ok' }))),
};

/** Returns the seconds of a flip and of a search. They include git and every other process that is waited for. */
const timeBoth = (node: string, cli: string) =>
  withFolder(files, async (cwd) => {
    function run(wanted: RegExp, ...command: string[]): number {
      const env = { PATH: process.env.PATH, HOME: cwd };
      const { stdout } = spawnSync('sh', ['-c', '"$@"; times', 'sh', ...command], { cwd, env, encoding: 'utf8' });
      if (!wanted.test(stdout)) throw new Error(`${command.join(' ')} did not print ${wanted}:\n${stdout}`);
      const times = [...stdout.matchAll(/(\d+)m([\d.]+)s/g)].slice(-4);
      return sum(times.map(([, minutes, seconds]) => Number(minutes) * 60 + Number(seconds)));
    }
    const git = (...args: string[]) =>
      run(/./, 'git', '-c', 'user.name=bench', '-c', 'user.email=bench@example.com', '-c', 'gc.auto=0', ...args);

    git('init', '-q', '-b', 'main');
    run(/baseline/, node, cli, 'baseline');
    git('add', '-A');
    git('commit', '-qm', 'Start');
    const search = run(/20 of 40/, node, cli, 'mutate');
    // The file that breaks the case is the last one to be tried.
    for (const n of range(7)) appendFileSync(join(cwd, `agent/part${n}.mjs`), '// Changed.\n');
    appendFileSync(join(cwd, 'agent/ready.mjs'), "isReady = (prompt) => prompt !== '0';\n");
    return [run(/ready\.mjs[^\n]* reverted|[Rr]evert[^\n]*ready\.mjs/, node, cli, 'check', '--base', 'main'), search];
  });

export async function compareInRepository({ node, cli }: Subject, earlier: string): Promise<Section> {
  const [before, now] = [await timeBoth(node, earlier), await timeBoth(node, cli)];
  const missed: string[] = [];
  const rows = ['A flip with 8 changed files', '`mutate` of 40 rules'].map((name, index) => {
    const [was = 0, is = 0] = [before[index], now[index]];
    if (is > was * most) missed.push(`${name}: over ${most} times the earlier release's processor time`);
    return [name, `${was.toFixed(1)} s`, `${is.toFixed(1)} s`, (is / was).toFixed(2)];
  });
  return { columns: ['Processor time in 10,000 files', 'The earlier release', 'passbar', 'Ratio'], rows, missed };
}
