import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import { startServer } from '../../../bench/real-model/server.ts';
import { cleanEnv, repoRoot, tempDir } from '../../support/machine.ts';
import { buildTinyModel } from './tiny-model.ts';

/** Installs llama.cpp into the cache on the first call, which takes about 1 GB, and returns the server's path. */
async function installServer() {
  const script = `set -e; source .ci/programs
    install_from_conda_forge llama-9222 'llama.cpp=9222=cpu*'
    echo "$cache/llama-9222/bin/llama-server"`;
  const { stdout } = await promisify(execFile)('bash', ['-c', script], { cwd: repoRoot });
  return stdout.trim();
}

/**
 * Runs llama.cpp's server with the tiny model on loopback until the test ends. It serves Anthropic's Messages API at
 * `url`, and OpenAI's Chat Completions at `${url}/v1`. It accepts only `apiKey`, and answers under the name `model`.
 */
export async function startLlama({ apiKey }) {
  const program = await installServer();
  const folder = tempDir();
  const model = 'tiny.gguf';
  writeFileSync(join(folder, model), buildTinyModel());

  const address = ['--host', '127.0.0.1', '--api-key', apiKey, '--offline', '--no-ui'];
  const capacity = ['--parallel', '4', '--ctx-size', '32768'];
  const { url, stop } = await startServer([program, '--model', model, ...address, ...capacity], {
    cwd: folder,
    env: cleanEnv(folder),
  });
  onTestFinished(stop);
  return { url, model };
}
