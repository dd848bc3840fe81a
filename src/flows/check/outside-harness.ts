import { isDeepStrictEqual } from 'node:util';
import { getAgentType } from '../../agents/registry.ts';
import type { Case } from '../../core/case.ts';
import type { Reason } from '../../core/reason.ts';
import type { Session } from '../../core/session.ts';
import { findDeclared } from '../../project/harness.ts';
import type { Candidate } from '../../runner/replay/library.ts';
import type { Replay } from '../../runner/replay/replayer.ts';
import { openRunner, type Runner } from '../../runner/runner.ts';
import { showList } from '../../text/wording.ts';
import { runsCode } from './base-evidence.ts';
import { type BaseSide, openBaseSide } from './base-side.ts';
import type { OpenChange } from './change.ts';
import type { RecordedChange } from './recorded-change.ts';
import type { AffectedCases } from './selection.ts';

const mostFilesTried = 10;

/** Replay is free, so the cases that no glob selects are tried too. Those that the change reaches all the same are added. */
export async function addReachedCases(
  session: Session,
  { suite, base }: OpenChange,
  selection: AffectedCases,
  recorded: RecordedChange,
  suspects: ReadonlySet<string>,
): Promise<AffectedCases> {
  const { agents, rules, budget } = suite.config;
  const { ignored = [] } = selection;
  // passbar gives a coding CLI, and an agent with no code, only the files of its harness.
  const outside = new Map(
    Object.entries(agents).map(([name, agent]) => {
      const { decide } = findDeclared(suite.project, agent);
      return [
        name,
        runsCode(agent) && !getAgentType(agent).cli ? ignored.filter((path) => decide(path) !== false) : [],
      ];
    }),
  );
  const selected = new Set(selection.cases);
  const others = suite.cases.filter(
    (each) => !selected.has(each) && outside.get(each.agent)?.length && (each.smoke || rules.pr !== 'smoke'),
  );
  if (!base || others.length === 0) return selection;

  // A case that has blocked this change runs again, whatever has become of its recording.
  const added = new Set(others.filter(({ id, category }) => suspects.has(id) || suspects.has(category)));
  const named = new Set<string>();
  const warnings: Reason[] = [];
  if (!recorded.library.isEmpty) {
    const runner = openRunner(session, suite, { cases: others, budget: budget.check });
    const side = openBaseSide(session, suite, runner, base);
    try {
      const setup = { runner, side, recorded };
      const differing = await findDiffering(others, setup);
      for (const [agent, files] of outside) {
        const own = differing.filter(({ testCase }) => testCase.agent === agent);
        // The other changed files are for `covers` and `pr` to judge.
        const reached = await keepReached(own, files, setup);
        if (reached.length === 0) continue;
        const causes = await findCauses(reached.slice(0, 1), files, setup);
        for (const file of causes) named.add(file);
        for (const { testCase } of reached) added.add(testCase);
        const ids = showList(reached.map(({ testCase }) => testCase.id));
        const message = `The change reaches ${ids} from outside the \`harness\` of ${agent}. Add a glob for ${showList(causes)} to it.`;
        warnings.push({ code: 'unguarded_file', subject: causes[0] as string, message });
      }
    } finally {
      await side.close().finally(runner.close);
    }
  }
  if (added.size === 0) return selection;
  const left = ignored.filter((path) => !named.has(path));
  return {
    ...selection,
    cases: suite.cases.filter((each) => selected.has(each) || added.has(each)),
    triggers: [...selection.triggers, ...named].sort(),
    ignored: left.length > 0 ? left : undefined,
    left_out: undefined,
    warnings: [...selection.warnings, ...warnings],
  };
}

interface Setup {
  runner: Runner;
  side: BaseSide;
  recorded: RecordedChange;
}

/** A case whose recording goes one way on the head, and another on the base. */
interface Differing {
  testCase: Case;
  candidate: Candidate;
  onBase: Replay;
}

/** A recording that two versions leave in the same way is only out of date. */
const isAlike = (a: Replay, b: Replay) =>
  !a.attempts === !b.attempts && isDeepStrictEqual(a.miss?.differences, b.miss?.differences);

/** The base plays even what the head replays, because that recording may be of this very change. */
async function findDiffering(cases: Case[], { runner, side, recorded }: Setup): Promise<Differing[]> {
  const found = await Promise.all(
    cases.map(async (testCase) => ({ testCase, ...(await recorded.find(runner, testCase)) })),
  );
  await runner.replays.finish(runner.head);
  const differing = found.map(async ({ testCase, candidate, ...onHead }): Promise<Differing | []> => {
    if (!candidate || candidate.unsteady) return [];
    const play = () => recorded.play(runner, side.measurement, testCase, candidate);
    const onBase = await play();
    if (isAlike(onHead, onBase) || (onHead.attempts && onBase.obstacle)) return [];
    // Where an outdated recording is left, there may be an id that tells even the base from itself.
    return onHead.miss && onBase.miss && !isAlike(onBase, await play()) ? [] : { testCase, candidate, onBase };
  });
  return (await Promise.all(differing).finally(() => runner.replays.finish(side.measurement))).flat();
}

/** Keeps the cases that differ on a base that has only these files of the change. With no base to ask, that is all. */
async function keepReached(cases: Differing[], files: string[], { runner, side, recorded }: Setup) {
  const copy = side.openCopyWith(`with:${files.join()}`, files, side.agents);
  const reached = cases.map(async (each) => {
    const { testCase, candidate, onBase } = each;
    return onBase.obstacle || !isAlike(onBase, await recorded.play(runner, copy, testCase, candidate)) ? [each] : [];
  });
  return (await Promise.all(reached).finally(() => runner.release(copy))).flat();
}

async function findCauses(sample: Differing[], files: string[], setup: Setup): Promise<string[]> {
  const alone: string[] = [];
  for (const file of files.length > 1 && files.length <= mostFilesTried ? files : [])
    if ((await keepReached(sample, [file], setup)).length > 0) alone.push(file);
  return alone.length > 0 ? alone : files;
}
