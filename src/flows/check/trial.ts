import type { Reason } from '../../core/reason.ts';
import { asWarning } from '../../core/reason.ts';
import type { Session } from '../../core/session.ts';
import type { Suite } from '../../core/suite.ts';
import type { Decision, GateInput } from '../../gate/decision.ts';
import { listBlockers } from '../../gate/decision.ts';
import { decideWithoutBaseline } from '../../gate/plain.ts';
import type { Runner } from '../../runner/runner.ts';
import { readSuspects, writeSuspects } from '../../store/suspects.ts';
import { git } from '../../system/git/git.ts';
import { showList } from '../../text/wording.ts';
import type { OpenScope } from '../run/open-run.ts';
import { runGate } from '../run/run-gate.ts';
import type { RunScope } from '../run/shards.ts';
import { openBaseSide } from './base-side.ts';
import type { BlameSetup, Regression } from './blame.ts';
import { blameFiles } from './blame.ts';
import type { OpenChange } from './change.ts';
import type { RecordedChange } from './recorded-change.ts';
import { joinShardReplays, markRecordings, replayChange, summarizeReplay, withReplay } from './replay.ts';
import { questionDrift } from './shared-falls.ts';

interface TrialSetup {
  runner: Runner;
  scope: OpenScope;
  input: GateInput;
  /** The cases and categories that blocked this change before. */
  blockedBefore: Set<string>;
  /** Unset if nothing is to be reused. */
  recorded: RecordedChange | undefined;
  triggers: string[];
}

const nameChange = async ({ root, dir }: Suite) => [dir, await git(root, ['branch', '--show-current']).catch(() => '')];

/** `kept` are those that the caller has kept from the last report. */
export const listBlockedBefore = async (suite: Suite, kept: string[] = []): Promise<Set<string>> =>
  new Set([...kept, ...(await readSuspects(suite.root, await nameChange(suite)))]);

/** Runs the gate beside the base commit, explains its flips, and remembers what blocked the change. */
export async function tryChange(session: Session, { suite, base }: OpenChange, setup: TrialSetup) {
  const { runner, scope, input, blockedBefore, recorded, triggers } = setup;
  if (scope.cases.length === 0) {
    return {
      decision: decideWithoutBaseline({ ...input, cases: [], tallies: new Map() }),
      suspects: [...blockedBefore],
    };
  }

  const side = base && openBaseSide(session, suite, runner, base);
  try {
    const guarded = { ...input, blockedBefore };
    const replay = scope.shardReports
      ? joinShardReplays(scope.shardReports)
      : recorded && (await replayChange(scope.cases, { recorded, runner, side, input: guarded }));
    scope.announce(scope.cases.length - (replay?.cases.size ?? 0));
    const given = replay ? withReplay(guarded, replay) : guarded;
    const gated = await runGate({ runner, scope, input: given, base: side?.measurement });
    markRecordings(runner, given, gated);
    const explained = await explainFlips(gated, suite, runner, scope, side && { runner, base: side, replay, triggers });
    const decision = side ? await questionDrift(explained, scope.cases, input, side) : explained;
    const blocked = [...new Set([...blockedBefore, ...listBlockers(decision)])];
    // A check that cannot write here has still decided.
    if (blocked.length > blockedBefore.size && !scope.partial)
      await writeSuspects(suite.root, await nameChange(suite), blocked).catch(() => {});
    return {
      decision,
      suspects: blocked,
      baseAttempts: (id: string) => side?.measurement.attempts(id) ?? [],
      replay: replay && summarizeReplay(replay, runner.head),
      replayed: replay?.cases,
    };
  } finally {
    await side?.close();
  }
}

/** Adds which file broke each case, or why the cause is unknown. */
async function explainFlips(
  decision: Decision,
  suite: Suite,
  runner: Runner,
  scope: RunScope,
  blame: BlameSetup | undefined,
) {
  const side = blame?.base;
  const regressions = scope.cases.flatMap((testCase): Regression | [] => {
    const [attribution, now] = [decision.attributions.get(testCase.id), runner.head.tallies.get(testCase.id)];
    const isBlamable = attribution?.cause === 'pr' && decision.changes.get(testCase.id) === 'flip' && !scope.partial;
    if (!isBlamable || !attribution.base || !now) return [];
    return { testCase, before: attribution.base, now: attribution.check?.head ?? now, check: attribution.check?.key };
  });
  const blamed = blame && (await blameFiles(suite, blame, regressions));

  const attributions = new Map(decision.attributions);
  const withoutBase = new Map<string, string[]>();
  for (const testCase of scope.cases) {
    const { id } = testCase;
    const failure = decision.withoutBase?.has(id) ? side?.explainFailure(testCase) : undefined;
    if (failure) withoutBase.set(failure, [...(withoutBase.get(failure) ?? []), id]);
    const attribution = attributions.get(id);
    const note = side
      ? (attribution?.note ?? failure ?? 'The base commit neither clearly passes nor clearly fails.')
      : 'There is no base commit to run.';
    if (attribution)
      attributions.set(id, { ...attribution, ...(attribution.cause === 'unknown' ? { note } : blamed?.get(id)) });
  }
  const warnings = [...withoutBase].map(
    ([why, ids]): Reason => ({
      code: 'base_unavailable',
      subject: 'base',
      message: `Only the baseline could judge ${showList(ids)}. ${why}`,
    }),
  );
  return { ...decision, attributions, findings: [...decision.findings, ...warnings.map(asWarning)] };
}
