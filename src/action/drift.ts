import { posix } from 'node:path';
import { errorMessage } from '../core/errors.ts';
import { type History, noHistory } from '../core/history.ts';
import { describeBrokenSuite, getWatchName, measureNight, measureShard } from '../flows/drift/night.ts';
import { getNightVerdict } from '../flows/drift/rule/assess.ts';
import { renderNight } from '../flows/drift/terminal.ts';
import { addToHistory } from '../gate/drift/incident.ts';
import { updateBranchHistory } from '../github/history.ts';
import { syncIssue } from '../github/incident.ts';
import { renderNightPage, summarizeFindings } from '../report/drift/issue.ts';
import type { NightResult, StoredNight } from '../report/drift/night.ts';
import { renderComment } from '../report/markdown/comment.ts';
import * as md from '../report/markdown/markdown.ts';
import { syncNightlyPull } from './baseline/nightly-pull.ts';
import { type ActionMode, nameAmongSuites, type StepOutcome } from './job.ts';
import { readNightlyRecord, withLatestIncident } from './nightly-record.ts';
import { renderLog, toStepOutcome } from './outcome.ts';
import { uploadReportFiles } from './report-files.ts';

const summaryLimit = 500_000;

/**
 * Makes the nightly run. If GitHub refuses one request, the cases are still measured and the other steps still happen.
 */
export const driftMode: ActionMode = async (job) => {
  const { inputs, run, github, warn } = job;
  const session = { ...job.session, newestCli: inputs.newestCli };
  const suite = getWatchName(session, run.suite);
  if (inputs.shard) return toStepOutcome(await measureShard(session, { shard: inputs.shard }), run);
  const place = { github, branch: inputs.historyBranch, suite };
  const tracker = { github, suite, label: inputs.label, assignees: inputs.assignees, warn };

  // An error in reading happens again when the history is written, and is reported there.
  const { history, note } = await readNightlyRecord(job, suite).catch(() => ({ history: noHistory, note: undefined }));
  const isOnDefaultBranch = run.event === 'schedule' || run.branch === run.defaultBranch;
  const options = {
    shards: inputs.shards,
    runUrl: run.url,
    updateBaseline: inputs.updateBaseline && isOnDefaultBranch,
  };
  const result: NightResult = await measureNight(session, history, options).catch((error) =>
    describeBrokenSuite(session, error, options),
  );
  const add = (latest: History) => ({ ...result, ...addToHistory(withLatestIncident(latest, note), result.night) });

  const { outputs, pageUrl } = await uploadReportFiles(job, suite, add(history));
  const about = { repoUrl: run.repoUrl, pageUrl, suite: await nameAmongSuites(job) };

  if (!isOnDefaultBranch) {
    warn(`This run is not on ${run.defaultBranch}, so it changes neither the history nor the issue.`);
    const kept = add(history);
    return { ...toNightOutcome(kept, renderNightPage(kept, about), pageUrl), outputs };
  }

  let missing: string | undefined;
  const kept = await updateBranchHistory(place, add).catch((error) => {
    missing = `This run is missing from the history, which is needed for the trend, the badge and finding a slow fall. ${errorMessage(error)}`;
    warn(missing);
    return add(history);
  });
  const trendUrl = `${run.repoUrl}/raw/${encodeURI(posix.join(place.branch, suite))}/trend.svg`;
  const page = renderNightPage(kept, { ...about, ...(missing ? { missing } : { trendUrl }) });
  const issue = await syncIssue(tracker, kept, page).catch((error) =>
    warn(`The drift issue could not be kept up to date. ${errorMessage(error)}`),
  );
  const pull = result.proposal && (await syncNightlyPull(job, result.proposal));

  const links = [
    ...(issue ? [{ output: 'issue', number: issue, text: 'Issue', url: `${run.repoUrl}/issues/${issue}` }] : []),
    ...(pull
      ? [{ output: 'pull-request', number: pull.number, text: 'Baseline pull request', url: pull.html_url }]
      : []),
  ];
  const headings = links.map(({ url, text, number }) => md.heading(2, md.link(url, `${text} ${number}`)));
  const outcome = toNightOutcome(kept, links.length > 0 ? `${md.renderMarkdown(headings)}\n${page}` : page, pageUrl);
  return {
    ...outcome,
    log: [outcome.log, ...links.map(({ text, url }) => `The ${text.toLowerCase()}: ${url}`)].join('\n'),
    outputs: { ...outputs, ...Object.fromEntries(links.map(({ output, number }) => [output, String(number)])) },
  };
};

function toNightOutcome(kept: StoredNight, page: string, pageUrl?: string): StepOutcome {
  const { night, incident, report, history } = kept;
  const findings = night.status === 'quiet' ? [] : (incident?.findings ?? []);
  const lines = findings.slice(0, 10).map(({ message }) => message);
  const headline =
    findings.length > 0 ? [`Drift: ${summarizeFindings(findings)}.`, ...lines].join('\n') : 'Still at baseline.';
  return {
    verdict: getNightVerdict(night),
    headline,
    log: `${report ? renderLog(report) : headline}\n\n${renderNight(kept)}`,
    summary: report ? `${page}\n${renderComment(report, { limit: summaryLimit, pageUrl })}` : page,
    report,
    history,
  };
}
