import { randomUUID } from 'node:crypto';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { errorMessage } from '../core/errors.ts';
import { formatReport } from '../store/report.ts';
import { writeFileAtomic } from '../system/files/write.ts';
import type { Job, StepOutcome } from './job.ts';

/** Writes the report's files and returns their paths as outputs. One that cannot be written never changes the verdict. */
export async function writeReportFiles(
  { session, inputs, warn }: Job,
  { report, history }: StepOutcome,
): Promise<Record<string, string>> {
  if (!report) return {};
  // The folder is outside the checkout, so that no later step sees the files as changes. It is not hidden, because
  // upload-artifact skips hidden folders.
  const folder = join(process.env.RUNNER_TEMP || tmpdir(), `passbar-${randomUUID()}`);
  const name = inputs.shard ? `shard-${inputs.shard.index}-of-${inputs.shard.of}` : 'report';
  const write = (path: string, writer: (path: string) => Promise<void>) =>
    writer(path).then(
      () => path,
      (error) => {
        warn(`${path} could not be written: ${errorMessage(error)}`);
        return '';
      },
    );

  const json = await write(join(folder, `${name}.json`), (path) => writeFileAtomic(path, formatReport(report)));
  const html = await write(join(folder, `${name}.html`), async (out) => {
    const { writeView } = await import('../flows/view.ts');
    await writeView(session, { report, out, history });
  });
  if (inputs.junit) {
    const { renderJunit } = await import('../report/junit.ts');
    await write(resolve(session.root, inputs.junit), (path) => writeFileAtomic(path, renderJunit(report)));
  }
  return { report: json, html };
}
