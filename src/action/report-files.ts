import { randomUUID } from 'node:crypto';
import { copyFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { errorMessage } from '../core/errors.ts';
import { artifactName, uploadArtifact } from '../github/artifacts.ts';
import { formatReport } from '../store/report.ts';
import { writeFileAtomic } from '../system/files/write.ts';
import type { Job, StepOutcome } from './job.ts';

type Results = Pick<StepOutcome, 'report' | 'history'>;

/**
 * The path is outside the checkout, so that no later step sees the files as changes. It is not hidden, because
 * upload-artifact skips hidden folders.
 */
export const nameTempPath = (): string => join(process.env.RUNNER_TEMP || tmpdir(), `passbar-${randomUUID()}`);

export const reportArtifact = (suite: string): string => artifactName(suite, 'report.json');

/** Writes the report's files and returns their paths as outputs. One that cannot be written never changes the verdict. */
export async function writeReportFiles(
  { session, inputs, warn }: Job,
  { report, history }: Results,
): Promise<Record<string, string>> {
  if (!report) return {};
  const folder = nameTempPath();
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

/** Writes the report's files, and adds the page and the report to the run. A failed upload is only a notice. */
export async function uploadReportFiles(job: Job, suite: string, results: Results) {
  const outputs = await writeReportFiles(job, results);
  const upload = async (file: string | undefined, name: string) => {
    // A cancelled job has only seconds left, and the comment needs them.
    if (!file || job.session.signal.aborted) return undefined;
    const copy = join(dirname(file), name);
    await copyFile(file, copy);
    return `${job.run.url}/artifacts/${await uploadArtifact(copy)}`;
  };
  const urls: { pageUrl?: string; reportUrl?: string } = {};
  try {
    urls.pageUrl = await upload(outputs.html, artifactName(suite, 'report.html'));
    urls.reportUrl = await upload(outputs.report, reportArtifact(suite));
  } catch (error) {
    job.notice(`The ${urls.pageUrl ? 'report' : 'page and the report'} could not be uploaded. ${errorMessage(error)}`);
  }
  return { outputs, ...urls };
}
