import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { inject, onTestFinished } from 'vitest';
import { runActionInProcess, runCliInProcess } from './in-process.ts';
import { node, repoRoot } from './machine.ts';

/** Starts an entry of the bundle. The promise carries `child`, for tests that signal it. */
function startBundle(entry, args, { cwd, env, input = '' }) {
  const child = spawn(node, [join(repoRoot, 'dist', entry), ...args], { cwd, env });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      output[stream] += text;
    });
  }
  child.stdin.on('error', () => {}).end(input);
  onTestFinished(() => void child.kill('SIGKILL'));
  const done = new Promise((finish) => child.on('close', (code, signal) => finish({ code, signal, ...output })));
  return Object.assign(done, { child });
}

// The test's tier decides whether passbar runs from source in this process, or as a process of the bundle.

export const startCli = (args, options) =>
  inject('bundle') ? startBundle('cli.js', args, options) : runCliInProcess(args, options);

export const startAction = (options) =>
  inject('bundle') ? startBundle('action.js', [], options) : runActionInProcess(options);
