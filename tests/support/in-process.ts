import { EventEmitter } from 'node:events';
import { Readable, Writable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { onTestFinished, vi } from 'vitest';
import { createInlineAgent } from './inline-agent.ts';

/** Back-off takes a thousandth of its real time. */
const secondMs = 1;

let skippedMs = 0;

/** A sleep ends early, and the time then jumps to when it was due. */
const clock = {
  now: () => Date.now() + skippedMs,
  async sleep(ms, signal) {
    const due = clock.now() + ms;
    await setTimeout((ms / 1000) * secondMs, undefined, { signal });
    skippedMs += Math.max(0, Math.ceil(due - clock.now()));
  },
};

const overrides = { clock, createAgent: createInlineAgent };

let busy = false;

function replaceEnv(env) {
  for (const name of Object.keys(process.env)) if (!(name in env)) delete process.env[name];
  for (const [name, value] of Object.entries(env)) if (value !== undefined) process.env[name] = value;
}

/**
 * Gives `work` the folder and the environment that a new process would have, so that git and temporary folders behave
 * the same. A process has only one of each, so only one run can be under way.
 */
function runAsProcess({ cwd, env }, work) {
  if (busy) throw new Error('Another run is under way. A test of runs at the same time belongs in tests/bundle.');
  const output = { stdout: '', stderr: '' };
  const capture = (name) =>
    new Writable({
      write(chunk, _encoding, written) {
        output[name] += chunk;
        written();
      },
    });
  const cancel = new AbortController();
  async function run() {
    busy = true;
    const before = { cwd: process.cwd(), env: { ...process.env } };
    try {
      process.chdir(cwd);
      replaceEnv(env);
      const code = await work({ stdout: capture('stdout'), stderr: capture('stderr'), signal: cancel.signal });
      return { code, signal: null, ...output };
    } finally {
      replaceEnv(before.env);
      process.chdir(before.cwd);
      busy = false;
    }
  }
  const running = run();
  // A test that fails or times out must not leave its run to the next test.
  onTestFinished(async () => {
    cancel.abort();
    await running.catch(() => {});
    skippedMs = 0;
  });
  return running;
}

export async function runCliInProcess(args, { cwd, env, input = '' }) {
  const { runCli } = await import('../../src/cli/program.ts');
  return runAsProcess({ cwd, env }, async ({ stdout, stderr, signal }) => {
    const argv = [process.execPath, 'passbar', ...args];
    const stdin = Readable.from([input]);
    const host = Object.assign(new EventEmitter(), { argv, env: { ...process.env }, stdin, stdout, stderr });
    await runCli(host, { ...overrides, signal });
    return host.exitCode;
  });
}

export async function runActionInProcess({ cwd, env }) {
  const { summary } = await import('@actions/core');
  const { context } = await import('@actions/github');
  const { runStep } = await import('../../src/action/step.ts');
  return runAsProcess({ cwd, env }, async ({ stdout, signal }) => {
    // GitHub's toolkit reads the environment only once, and prints straight to the process.
    Object.assign(context, new context.constructor());
    Object.assign(summary, new summary.constructor(), { _filePath: undefined });
    const write = vi.spyOn(process.stdout, 'write').mockImplementation((text) => stdout.write(text));
    const verdict = await runStep(signal, { ...overrides, secondMs }).finally(() => write.mockRestore());
    return verdict === 'pass' ? 0 : 1;
  });
}
