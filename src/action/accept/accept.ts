// This mode has a token that can write, whoever commented. So it needs no checkout, and runs none of the change's code.

import { context } from '@actions/github';
import { acceptFromReport } from '../../baseline/accept.ts';
import { baselinePath } from '../../baseline/format.ts';
import { errorMessage, UsageError } from '../../core/errors.ts';
import { timestamp } from '../../core/session.ts';
import { listOwnComments, type PostedComment, replyOnce, upsertComment } from '../../github/comment.ts';
import { BranchMoved, commitFiles, readFileAt } from '../../github/commit-files.ts';
import { type PullRequest, readPull } from '../../github/pull-request.ts';
import { listAcceptFlags } from '../../report/approvals.ts';
import { renderBaselineChange } from '../../report/baseline-change.ts';
import * as md from '../../report/markdown/markdown.ts';
import { clip, oneLine } from '../../text/plain-text.ts';
import { quoteForShell } from '../../text/shell.ts';
import { showList } from '../../text/wording.ts';
import { approvalReceipt } from '../check/approvers.ts';
import type { ActionMode, Job, StepOutcome } from '../job.ts';
import { type Command, isAddressed, parseCommand, Refusal, splitNote } from './command.ts';
import { readSeenReport, refuseMoved, requireRight } from './evidence.ts';
import { startChecks } from './restart.ts';

/** The comment as it was when it was posted. */
interface Request {
  id: number;
  body: string;
  html_url: string;
  created_at: string;
  user: { login: string; type: string };
}

export const acceptMode: ActionMode = async (job) => {
  if (job.run.event !== 'issue_comment') {
    throw new UsageError({
      message: `\`accept\` does not run on \`${job.run.event}\`.`,
      fix: 'Trigger it with `issue_comment`.',
    });
  }
  const { action, issue } = context.payload;
  const request = context.payload.comment as Request;
  // Anyone with write access can edit another person's comment, so only a new one counts.
  if (action !== 'created' || !issue?.pull_request || request.user.type === 'Bot' || !isAddressed(request.body)) {
    const headline = 'This is not a new command on a pull request, so nothing was done.';
    return { verdict: 'pass', headline, summary: headline };
  }
  return accept(job, request, issue.number).catch((error) => refuse(job, request, issue.number, error));
};

async function refuse(
  { github, redact, warn }: Job,
  request: Request,
  pull: number,
  error: unknown,
): Promise<StepOutcome> {
  const why = clip(redact(errorMessage(error)), 2000);
  const command = error instanceof Refusal && error.command;
  const summary = md.renderMarkdown([
    md.paragraph('❌ Nothing was recorded for ', md.link(request.html_url, 'this comment'), `. ${why}`),
    ...(command ? [md.codeBlock(clip(command, 5000))] : []),
  ]);
  await replyOnce(github, pull, request.id, summary).catch((error) =>
    warn(`The reply was not posted. ${errorMessage(error)}`),
  );
  return {
    verdict: error instanceof Refusal ? 'fail' : 'inconclusive',
    headline: `Nothing was recorded. ${why}`,
    summary,
  };
}

function chooseComment(comments: PostedComment[], { suite, text }: Command): PostedComment | undefined {
  const matching = comments.filter((comment) => comment.suite === (suite ?? comment.suite));
  if (matching.length === 1 || comments.length === 0) return matching[0];
  const lines = comments.map((comment) => `/passbar ${comment.suite} accept ${oneLine(text)}`);
  throw new Refusal('Name the suite, as in one of these lines:', lines.join('\n'));
}

/** A fork's run could upload any report, and this token cannot write to its branch. */
function refuseFork(pull: PullRequest, suite: string, command: Command): Refusal {
  const { names, note } = splitNote(command, []);
  const project = /^(.+)\/evals$/.exec(suite)?.[1];
  const place = project ? ['-C', project] : suite === 'evals' ? [] : ['--evals', suite];
  const record = [
    'passbar',
    'baseline',
    ...place,
    '--new',
    '--base',
    `origin/${pull.target}`,
    '--note',
    oneLine(note) || 'why',
  ];
  return new Refusal(
    "passbar cannot commit to a fork. Review the change, because this runs its code. Then run these commands with a model key, and push the baseline to the fork's branch:",
    `gh pr checkout ${pull.number}\n${[...record.map(quoteForShell), ...listAcceptFlags(names.split(/\s*,\s*/))].join(' ')}`,
  );
}

async function accept(job: Job, request: Request, number: number): Promise<StepOutcome> {
  const { github, run, session, warn } = job;
  const by = request.user.login;
  const command = parseCommand(job.redact(request.body));
  const pull = await readPull(github, number);
  const shown = chooseComment(await listOwnComments(github, number), command);
  const suite = shown?.suite ?? command.suite ?? run.suite;
  await requireRight(github, pull, suite, by);
  if (pull.state !== 'open') throw new Refusal('This pull request is closed.');
  if (pull.fork) throw refuseFork(pull, suite, command);
  if (pull.branch === run.defaultBranch)
    throw new Refusal('A comment cannot change the default branch. Start the baseline workflow.');
  if (!shown) throw new Refusal('No check has commented on this pull request yet. Wait for its result.');

  const report = await readSeenReport(github, pull, shown, request.created_at);
  const { names, note } = splitNote(command, report.accept?.names ?? []);
  const file = baselinePath(suite);
  const text = await readFileAt(github, pull.head, file);
  if (text === undefined)
    throw new Refusal(`This branch has no \`${file}\`. Update the branch, or start the baseline workflow on it.`);
  const given = { names: [names], note, by, at: timestamp(session.clock), run_url: run.url };
  const result = acceptFromReport({ report, baseline: { file, text }, ...given });
  if ('refused' in result)
    throw new Refusal(
      result.message,
      result.refused === 'no_note' ? `/passbar ${command.suite ? `${suite} ` : ''}accept ${names}: WHY` : undefined,
    );

  // The names and the note stay out of the message, where `Fixes #12` or `[skip ci]` would take effect.
  const message = `Accept results of ${suite}\n\nAccepted by ${by} in ${request.html_url}`;
  const files = { [file]: result.text };
  const commit = await commitFiles(github, { branch: pull.branch, parent: pull.head, files, message }).catch(
    (error) => {
      throw error instanceof BranchMoved ? refuseMoved() : error;
    },
  );

  // The commit is made. Whatever fails from here on, the run must end with its receipt.
  const isStarted = await startChecks(github, shown, commit).catch((error) => session.log.note(errorMessage(error)));
  const next = isStarted
    ? 'The check is running again.'
    : 'To start the check again, press "Approve workflows to run" at the bottom of this pull request.';
  const title = `Accepted ${clip(showList(result.accepted), 500)}`;
  const opening = md.renderMarkdown([
    md.heading(2, `⏳ ${title}`),
    md.paragraph(md.strong(next)),
    ...(result.remaining.length > 0
      ? [md.paragraph(`These still block it: ${clip(showList(result.remaining), 500)}.`)]
      : []),
    md.paragraph(md.code(by), ' ', md.link(request.html_url, 'wrote'), ':'),
    md.quote(md.paragraph(note)),
    md.paragraph(
      md.link(`${run.repoUrl}/commit/${commit}`, `Commit ${commit.slice(0, 7)}`),
      ' records this in ',
      md.code(file),
      ':',
    ),
  ]);
  const summary = `${opening}\n${renderBaselineChange({ ...result, weakenings: result.approval.accepted }, 'markdown')}`;
  // With the old check's commit and run, this cannot replace a result that the new check has already posted.
  await upsertComment(github, { ...shown, pull: number, text: summary, quiet: false }).catch((error) =>
    warn(`The comment was not updated. ${errorMessage(error)}`),
  );
  const receipts = [approvalReceipt(suite, result.approval, number)];
  return { verdict: 'pass', headline: `${title}. ${next}`, summary, outputs: { commit }, receipts };
}
