import { baselinePath, parseBaseline, writeBaseline } from '../../baseline/format.ts';
import { resolveConflict } from '../../baseline/merge.ts';
import { UsageError } from '../../core/errors.ts';
import type { Reason } from '../../core/reason.ts';
import type { Session } from '../../core/session.ts';
import { loadSuite } from '../../suite/load.ts';
import { git } from '../../system/git/git.ts';
import { getSuiteFacts } from './recorded.ts';
import { reviewBaseline } from './unrecorded.ts';

/** Resolves a merge conflict in the baseline with no model call, and returns what it has not recorded. */
export async function resolveBaseline(session: Session): Promise<Reason[]> {
  const suite = await loadSuite(session.root, session.evals);
  const file = baselinePath(suite.dir);
  const stage = (number: number) =>
    git(suite.root, ['show', `:${number}:./${file}`]).then(
      (text) => parseBaseline(text, file),
      () => undefined,
    );
  const [ancestor, ours, theirs] = await Promise.all([1, 2, 3].map(stage));
  if (!ours || !theirs) {
    const fix = 'Run this during the merge or rebase, before `git add`.';
    throw new UsageError({ file, message: 'Git has no conflict between two versions of this file.', fix });
  }
  if (ours.scripted !== theirs.scripted) {
    const fix = 'Keep the one you want with `git checkout --ours` or `--theirs`.';
    throw new UsageError({ file, message: 'One side is scripted and the other live.', fix });
  }
  const merged = resolveConflict({ ancestor, ours, theirs }, await getSuiteFacts(suite));
  await writeBaseline(suite.root, suite.dir, merged);
  const { weaker, unrecorded } = await reviewBaseline(session, suite, merged);
  return [...weaker, ...unrecorded];
}
