import { posix } from 'node:path';
import { type History, noHistory } from '../core/history.ts';
import { renderBadge, renderTrend } from '../report/drift/trend.ts';
import { formatHistory, parseHistory } from '../store/history.ts';
import type { GitHub } from './client.ts';
import { BranchMoved, commitFiles, readBranchHead, readFileAt } from './commit-files.ts';

/** This names a suite's folder on the data branch. */
export interface DataBranch {
  github: GitHub;
  branch: string;
  suite: string;
}

const mostTries = 8;

export async function readBranchHistory({ github, branch, suite }: DataBranch) {
  const file = posix.join(suite, 'history.json');
  const parent = await readBranchHead(github, branch);
  const text = parent && (await readFileAt(github, parent, file));
  return { file, parent, history: text === undefined ? noHistory : parseHistory(text, `${branch}:${file}`) };
}

/** Commits a change with its chart and badge. If another run got there first, the change is made again on top. */
export async function updateBranchHistory<T extends { history: History }>(
  place: DataBranch,
  change: (history: History) => T,
): Promise<T> {
  const { github, branch, suite } = place;
  for (let tries = 1; ; tries++) {
    const { file, parent, history } = await readBranchHistory(place);
    const changed = change(history);
    const files = {
      [file]: formatHistory(changed.history),
      [posix.join(suite, 'trend.svg')]: renderTrend(changed.history),
      [posix.join(suite, 'badge.svg')]: renderBadge(changed.history),
    };
    try {
      await commitFiles(github, { branch, parent, files, message: `Record a nightly run of ${suite}` });
      return changed;
    } catch (error) {
      if (!(error instanceof BranchMoved) || tries === mostTries) throw error;
      await github.backOff(Math.random() * 0.2 * tries);
    }
  }
}
