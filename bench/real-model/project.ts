import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Report } from '../../src/core/report.ts';
import { example, exampleUrl } from './server.ts';

export const promptFile = 'agent/system.md';

/** Runs the bundled CLI with these files changed. */
export type RunPassbar = (args: string[], files: Record<string, string>) => Promise<Report>;

export const readExample = (file: string): string => readFileSync(join(example, file), 'utf8');

/** Copies the example into `folder`, as a repository whose agent asks the server at `url`. */
export function copyExample(folder: string, url: string): RunPassbar {
  const options = { cwd: folder, env: { PATH: process.env.PATH, HOME: folder, OPENAI_API_KEY: 'none' } };
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com', ...args], options);

  cpSync(example, folder, { recursive: true });
  writeFileSync(join(folder, 'evals/passbar.yaml'), readExample('evals/passbar.yaml').replace(exampleUrl, url));
  git('init', '-q', '-b', 'main');
  git('add', '-A');
  git('commit', '-qm', 'Start');

  return async (args, files) => {
    // A check remembers what blocked the one before it, so each run starts from a clean copy.
    git('checkout', '-q', '.');
    git('clean', '-qfdx');
    for (const [file, text] of Object.entries(files)) writeFileSync(join(folder, file), text);
    const out = join(folder, 'report.json');
    const child = spawn(process.execPath, [resolve('dist/cli.js'), ...args, '--out', out], {
      ...options,
      stdio: ['ignore', 'ignore', 'inherit'],
    });
    await once(child, 'close');
    return JSON.parse(readFileSync(out, 'utf8'));
  };
}
