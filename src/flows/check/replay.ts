import { countCheck } from '../../core/attempt.ts';
import type { Case } from '../../core/case.ts';
import type { Difference, ReplayedCase, ReplaySummary } from '../../core/recording.ts';
import type { Report } from '../../core/report.ts';
import type { Decision, GateCase, GateInput } from '../../gate/decision.ts';
import type { Measurement } from '../../runner/measurement.ts';
import type { Candidate } from '../../runner/replay/library.ts';
import type { ReplayedAttempt } from '../../runner/replay/replayer.ts';
import type { Runner } from '../../runner/runner.ts';
import { casePValue } from '../../stats/p-values.ts';
import { showList } from '../../text/wording.ts';
import type { BaseSide } from './base-side.ts';
import type { RecordedChange } from './recorded-change.ts';

/** What a check learns from recordings before it pays for anything. */
export interface ChangeReplay {
  /** By id, the cases whose recording the head replays. */
  cases: Map<string, ReplayedCase>;
  differences: ReplaySummary['differences'];
  notes: string[];
  /** Gives a version that blame makes the attempts that the same version had in the recorded run. */
  resume?(version: string, on: Measurement, testCase: Case): Promise<void>;
}

interface ReplaySetup {
  recorded: RecordedChange;
  runner: Runner;
  side: BaseSide | undefined;
  input: GateInput;
}

/** A case whose recording the head replays. */
interface Match {
  testCase: Case;
  gateCase: GateCase;
  candidate: Candidate;
  attempts: ReplayedAttempt[];
}

const listAlone = ({ attempts }: Match) => attempts.filter(({ recorded }) => !recorded.in_trial);

const hasFailure = ({ attempts }: Match) =>
  attempts.some(({ entry: { attempt } }) => attempt.outcome !== 'pass' || attempt.failed_checks);

const fallPValue = 0.05;

/** Says whether the case, or one of its checks, did worse in the recording than the baseline explains. */
function looksFallen({ attempts, gateCase: { baseline, baselineChecks = {} } }: Match): boolean {
  const made = attempts.map(({ entry }) => entry.attempt);
  const whole = { passes: made.filter(({ outcome }) => outcome === 'pass').length, runs: made.length };
  const ofChecks = Object.entries(baselineChecks).map(([key, before]) => ({ before, now: countCheck(made, key) }));
  if (!baseline) return whole.passes < whole.runs;
  return [{ before: baseline, now: whole }, ...ofChecks].some((pair) => casePValue(pair) < fallPValue);
}

/** Runs the changed agent against each case's recording, and offers the gate the attempts that hold. */
export async function replayChange(cases: Case[], setup: ReplaySetup): Promise<ChangeReplay> {
  const { recorded, runner, side, input } = setup;
  const gateCases = new Map(input.cases.map((each) => [each.id, each]));
  const found = await Promise.all(
    cases.map(async (testCase) => ({ testCase, ...(await recorded.find(runner, testCase)) })),
  );
  await runner.replays.finish(runner.head);
  const matches = found.flatMap(({ testCase, candidate, attempts }): Match | [] =>
    candidate && attempts ? { testCase, candidate, attempts, gateCase: gateCases.get(testCase.id) as GateCase } : [],
  );
  const differences = new Map(found.map(({ testCase, miss }) => [testCase.id, miss?.differences ?? []]));
  const asBase = new Set<Match>();

  /** A copy of the base may have run the head's files. Any two signs of that, or of a real fall, leave the case to the gate. */
  async function compareWithBase(match: Match): Promise<void> {
    const { testCase, candidate, gateCase } = match;
    if (!side || gateCase.isChanged) return;
    const { attempts, miss } = await recorded.play(runner, side.measurement, testCase, candidate);
    differences.set(testCase.id, miss?.differences.map(reverse) ?? []);
    if (!attempts) return;
    const signs = [looksFallen(match), input.blockedBefore?.has(testCase.id), await side.findDoubt(testCase.agent)];
    if (signs.filter(Boolean).length < 2) asBase.add(match);
  }

  // Enough passes clear a case by themselves, so the base is not even opened while the gate would ask for no more.
  const isEnough = (match: Match) => !hasFailure(match) && listAlone(match).length >= input.rules.runs;
  const doubtful = matches.filter((match) => !isEnough(match) || input.blockedBefore?.has(match.testCase.id));
  await Promise.all(doubtful.map(compareWithBase));
  const hasMore = matches.length < cases.length || Object.keys(input.rules.limits).length > 0;
  if (hasMore || asBase.size < doubtful.length)
    await Promise.all(matches.filter((match) => !doubtful.includes(match)).map(compareWithBase));

  async function offer(match: Match): Promise<[string, ReplayedCase]> {
    const { testCase, candidate, attempts } = match;
    const alone = listAlone(match);
    // A trial counts only as a whole, between the same two versions.
    const ofBase =
      side && !asBase.has(match) && candidate.versions.base
        ? (await recorded.play(runner, side.measurement, testCase, candidate, 'base')).attempts
        : undefined;
    if (side && ofBase) runner.replays.offer(side.measurement, testCase.id, ofBase);
    runner.replays.offer(runner.head, testCase.id, ofBase ? attempts : alone);
    if (asBase.has(match)) return [testCase.id, { first_round: alone.length, as_base: true }];
    if (!candidate.gate) return [testCase.id, { first_round: alone.length }];
    const isWhole = ofBase !== undefined || alone.length === attempts.length;
    return [
      testCase.id,
      { first_round: candidate.gate.first_round, repeated: (isWhole && !candidate.gate.was_suspect) || undefined },
    ];
  }

  const offered = new Map(await Promise.all(matches.map(offer)));
  if (side) await runner.replays.finish(side.measurement);
  const candidates = new Map(matches.map(({ testCase, candidate }) => [testCase.id, candidate]));
  const obstacles = groupCases(found.flatMap(({ testCase, obstacle }) => (obstacle ? [[testCase.id, obstacle]] : [])));
  return {
    cases: offered,
    differences: groupDifferences(
      [...differences].flatMap(([id, own]) => own.map((each) => ({ ...each, cases: [id] }))),
    ),
    notes: [
      ...recorded.library.notes,
      ...obstacles.map(([why, ids]) => `${showList(ids)} could not be replayed: ${why.replace(/\.$/, '')}.`),
    ],
    async resume(version, on, testCase) {
      const candidate = candidates.get(testCase.id);
      const { attempts } = candidate?.versions[version]
        ? await recorded.play(runner, on, testCase, candidate, version)
        : {};
      if (attempts) runner.replays.offer(on, testCase.id, attempts);
    },
  };
}

/** This is for cases that are measured and decide nothing, so they need no base. */
export async function offerRecordings(recorded: RecordedChange, runner: Runner, cases: Case[]): Promise<void> {
  for (const testCase of cases) {
    const { attempts } = await recorded.find(runner, testCase);
    if (attempts) runner.replays.offer(runner.head, testCase.id, attempts);
  }
}

const reverse = ({ place, removed, added }: Difference): Difference => ({ place, removed: added, added: removed });

function groupCases(pairs: string[][]): [text: string, ids: string[]][] {
  const groups = new Map<string, string[]>();
  for (const [id = '', text = ''] of pairs) groups.set(text, [...(groups.get(text) ?? []), id]);
  return [...groups].sort(([, a], [, b]) => b.length - a.length);
}

const mostDifferences = 20;

function groupDifferences(differences: ReplaySummary['differences']): ReplaySummary['differences'] {
  const pairs = differences.flatMap(({ cases, ...difference }) => cases.map((id) => [id, JSON.stringify(difference)]));
  return groupCases(pairs)
    .slice(0, mostDifferences)
    .map(([text, cases]) => ({ ...JSON.parse(text), cases }));
}

/** The shards have replayed, and the merge is given their attempts. */
export const joinShardReplays = (reports: Report[]): ChangeReplay => ({
  cases: new Map(
    reports.flatMap(({ rows }) => rows.flatMap(({ id, replay }) => (replay ? [[id, replay] as const] : []))),
  ),
  differences: groupDifferences(reports.flatMap(({ replay }) => replay?.differences ?? [])),
  notes: [...new Set(reports.flatMap(({ replay }) => replay?.notes ?? []))],
});

/** A gate that is shown an earlier run's attempts must start as that run's did, or it would ask for more. */
export const withReplay = <Input extends GateInput>(input: Input, { cases }: ChangeReplay): Input => ({
  ...input,
  cases: input.cases.map((each) => {
    const { first_round: firstRound, as_base: isUnchanged } = cases.get(each.id) ?? {};
    return { ...each, firstRound, isUnchanged };
  }),
  blockedBefore: new Set([...(input.blockedBefore ?? [])].filter((id) => !cases.get(id)?.repeated)),
});

/** A fall that the base shares is the model's doing, and may end. A later check must measure it again. */
export function markRecordings(
  { replays }: Runner,
  { cases, blockedBefore }: GateInput,
  { attributions }: Decision,
): void {
  for (const { id, firstRound } of cases) {
    const gate = { first_round: firstRound, was_suspect: blockedBefore?.has(id) ?? false };
    replays.mark(id, attributions.get(id)?.base_fails ? { isSpoiled: true } : { gate });
  }
}

export function summarizeReplay({ cases, differences, notes }: ChangeReplay, head: Measurement): ReplaySummary {
  const isFree = (id: string) => head.attempts(id).every(({ reused }) => reused) && !head.tallies.get(id)?.short;
  return { unchanged: [...cases.keys()].filter(isFree).length, differences, notes };
}
