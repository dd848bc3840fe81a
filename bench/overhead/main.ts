import { serveOnLoopback } from '../../src/models/gateway/server.ts';

// What passbar adds to an attempt, beside calling a coding CLI directly. Run it with `npm run bench:overhead`.

import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { playReplies } from '../../src/models/scripted/replies.ts';
import { runProcess } from '../../src/system/process.ts';
import { createTemporaryFolder } from '../../src/system/reaper/reaper.ts';
import { median } from '../median.ts';
import { type Subject, subjects } from './subjects.ts';

const target = 0.1;
const rounds = 3;
const prompt = 'What does src/file-1.js hold?';
const passbar = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

const { values } = parseArgs({ options: { only: { type: 'string' }, 'latency-ms': { type: 'string', default: '0' } } });
const latency_ms = Number(values['latency-ms']);

function writeFiles(folder: string, files: Record<string, string>) {
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), text);
  }
}

const sources = (prefix: string) =>
  Object.fromEntries(Array.from({ length: 10 }, (_, n) => [`${prefix}src/file-${n}.js`, `export default ${n};\n`]));

async function measure({ type, rules, attempts, read, direct }: Subject) {
  // Each attempt is two requests: the model reads a file, and then answers.
  const api = await serveOnLoopback(
    playReplies(({ body }) => ({
      latency_ms,
      ...(JSON.stringify(body.messages).includes('tool_result') ? { text: 'done' } : { tool_calls: [read] }),
    })),
  );
  const { path: folder, remove } = createTemporaryFolder();
  const [project, workspace] = [join(folder, 'project'), join(folder, 'workspace')];
  const harness = { [rules]: 'Be brief.\n' };
  writeFiles(workspace, { ...harness, ...sources('') });
  writeFiles(project, {
    ...harness,
    ...sources('evals/fixtures/app/'),
    'evals/passbar.yaml': JSON.stringify({ agents: { coder: { type, model: 'claude-sonnet-5-6' } }, concurrency: 1 }),
    'evals/cases/read.json': JSON.stringify({ id: 'read', prompt, workspace: 'evals/fixtures/app', expected: 'done' }),
  });
  const commit = 'git init -q && git add -A && git -c user.name=bench -c user.email=bench@example.com commit -qm start';
  execFileSync('sh', ['-c', commit], { cwd: workspace });

  async function timed(cwd: string, invocation: (home: string) => { command: string[]; env?: object }) {
    const home = createTemporaryFolder();
    const { command, env: own } = invocation(home.path);
    const access = { ANTHROPIC_API_KEY: 'dummy-key', ANTHROPIC_BASE_URL: api.url };
    const env = { PATH: process.env.PATH ?? '', HOME: home.path, TMPDIR: home.path, ...access, ...own };
    const started = performance.now();
    const { code, stdout, stderr } = await runProcess({ command, cwd, env, input: prompt });
    const took = performance.now() - started;
    if (code !== 0) throw new Error(`${command[0]} exited with code ${code}:\n${stdout}${stderr}`);
    await home.remove();
    return took;
  }
  const throughPassbar = (runs: number) =>
    timed(project, () => ({ command: [process.execPath, passbar, 'run', '--runs', String(runs)] }));

  const samples = [];
  for (let round = 0; round < rounds; round++) {
    let alone = 0;
    for (let n = 0; n < attempts; n++) alone += await timed(workspace, (home) => direct({ home, url: api.url }));
    // Two runs that differ only in their number of attempts set apart what a run pays once.
    const one = await throughPassbar(1);
    const each = ((await throughPassbar(attempts + 1)) - one) / attempts;
    samples.push({ alone: alone / attempts, each, once: one - each });
  }
  await Promise.all([api.close(), remove()]);
  return {
    alone: median(samples.map(({ alone }) => alone)),
    each: median(samples.map(({ each }) => each)),
    once: median(samples.map(({ once }) => once)),
  };
}

console.log(`${cpus().length} × ${cpus()[0]?.model}; Node ${process.version}; scripted replies after ${latency_ms} ms`);
for (const subject of subjects.filter(({ type }) => type === (values.only ?? type))) {
  const { alone, each, once } = await measure(subject);
  const overhead = each / alone - 1;
  console.log(
    `${subject.type}: ${alone.toFixed(0)} ms directly, ${each.toFixed(0)} ms through passbar: ` +
      `${(overhead * 100).toFixed(1)}% (target: at most ${target * 100}%); ${once.toFixed(0)} ms more once a run`,
  );
  if (overhead > target) process.exitCode = 1;
}
