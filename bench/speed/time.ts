import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { writeFileAtomic } from '../../src/system/files/write.ts';
import { messagesApi } from '../../tests/support/messages-api.ts';
import type { Size, Tool } from './tools.ts';

export interface Work extends Size {
  latencyMs?: number;
  /** Every fifth request is answered 429, with `retry-after: 1`. */
  limited?: boolean;
}

export interface Timing {
  seconds: number;
  megabytes: number;
  /** Attempts that did not end as a pass. */
  lost: number;
}

/** One whole process, from start to exit, against a Messages API of its own. */
export async function time(tool: Tool, work: Work): Promise<Timing> {
  const api = await messagesApi(
    ({ number }) =>
      work.limited && number % 5 === 0 ? { status: 429, retry_after: 1 } : { text: 'ok', latency_ms: work.latencyMs },
    { keepRequests: false },
  );
  const folder = mkdtempSync(join(tmpdir(), 'passbar-bench-'));
  const peaks = join(folder, '.peak-memory');
  try {
    for (const [file, text] of Object.entries(tool.files(work, api.url)))
      await writeFileAtomic(join(folder, file), text);
    const env = { PATH: process.env.PATH, HOME: folder, PEAK_MEMORY_FILE: peaks, ...api.env, ...tool.env };
    const args = ['--require', resolve('bench/speed/peak-memory.cjs'), ...tool.command(work)];
    const started = performance.now();
    const stdout = await new Promise<string>((done) => {
      execFile(process.execPath, args, { cwd: folder, env, maxBuffer: Infinity }, (_, printed) => done(printed));
    });
    const seconds = (performance.now() - started) / 1000;
    const kilobytes = readFileSync(peaks, 'utf8').split('\n').map(Number);
    const megabytes = kilobytes.reduce((sum, peak) => sum + peak) / 1024;
    return { seconds, megabytes, lost: work.cases * work.runs - tool.passes(folder, stdout) };
  } finally {
    await api.close();
    rmSync(folder, { recursive: true });
  }
}
