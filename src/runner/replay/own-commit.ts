import type { RecordedAttempt } from '../../core/recording.ts';
import { parseOrUndefined } from '../../text/embedded-json.ts';
import type { Version } from '../version.ts';
import { listLeaves, readPart } from './parts.ts';
import { joinReply, type Recorder } from './recorder.ts';
import type { Replayer } from './replayer.ts';

// A value that changes from run to run, such as an id, shows when an attempt is replayed on its own commit.

const listOwnParts = ({ exchanges, ending }: RecordedAttempt): Set<string> =>
  new Set([...exchanges.flatMap(({ sender, request }) => (sender === 'agent' ? request : [])), ...ending]);

/** Attempts that ran at the same moment share such a time. */
const epochTime = /\b\d{10}(\d{3})?\b/;

/** Returns a test for attempts with a value that is in no other attempt, and that no model wrote. */
function createDoubtTest(attempts: RecordedAttempt[]): (attempt: RecordedAttempt) => boolean {
  const findOwners = <Value>(pairs: Iterable<readonly [Value, RecordedAttempt | undefined]>) => {
    const owners = new Map<Value, RecordedAttempt | undefined>();
    for (const [value, owner] of pairs)
      owners.set(value, owners.has(value) && owners.get(value) !== owner ? undefined : owner);
    return owners;
  };
  const parts = findOwners(
    attempts.flatMap((attempt) => [...listOwnParts(attempt)].map((part) => [part, attempt] as const)),
  );
  const leaves = new Map([...parts.keys()].map((part) => [part, listLeaves(readPart(part)).map(([, value]) => value)]));
  const values = findOwners(
    [...parts].flatMap(([part, owner]) => leaves.get(part)?.map((value) => [value, owner] as const) ?? []),
  );

  return (attempt) => {
    const own = [...listOwnParts(attempt)].flatMap((part) => leaves.get(part) ?? []);
    const unexplained = own.filter((value) => values.get(value) === attempt || epochTime.test(`${value}`));
    if (unexplained.length === 0) return false;
    const said = attempt.exchanges.flatMap(({ reply }) => listLeaves(parseOrUndefined(joinReply(reply))));
    return !unexplained.every((value) => said.some(([, text]) => `${text}`.includes(`${value}`)));
  };
}

/**
 * Replays a version's new attempts in new processes, and marks their noise. One attempt of each agent always goes, since a
 * value may last as long as a process does. If that one has no noise, only the attempts in doubt follow.
 */
export async function confirmAttempts(version: Version, recorder: Recorder, replayer: Replayer): Promise<void> {
  const open = [...recorder.cases.values()].flatMap((each) => {
    const attempts = recorder
      .list(version.name, each.testCase.id)
      .map((attempt) => (each.unconfirmed.delete(attempt) ? attempt : undefined));
    return attempts.some(Boolean) ? { each, attempts } : [];
  });
  const isInDoubt = createDoubtTest(open.flatMap(({ attempts }) => attempts.flatMap((attempt) => attempt ?? [])));

  async function confirm({ each, attempts }: (typeof open)[number], keep: (attempt: RecordedAttempt) => boolean) {
    const chosen = attempts.map((attempt) => (attempt && keep(attempt) ? attempt : undefined));
    if (!chosen.some(Boolean)) return;
    const { miss } = await replayer.replay(version, each.testCase, chosen, { keys: [], learns: true });
    if (version.name === 'head') each.unsteady ??= miss?.differences[0];
  }

  for (const agent of new Set(open.map(({ each }) => each.testCase.agent))) {
    const own = open.filter(({ each }) => each.testCase.agent === agent);
    const [sample] = own as [(typeof open)[number]];
    const first = sample.attempts.find(Boolean) as RecordedAttempt;
    const before = [...listOwnParts(first)].join();
    await confirm(sample, (attempt) => attempt === first);
    const isNoisy = sample.each.unsteady !== undefined || [...listOwnParts(first)].join() !== before;
    await Promise.all(
      own.map((each) => confirm(each, (attempt) => attempt !== first && (isNoisy || isInDoubt(attempt)))),
    );
  }
}
