import { isDeepStrictEqual } from 'node:util';
import { getAgentType } from '../../agents/registry.ts';
import type { Reason } from '../../core/reason.ts';
import type { Session } from '../../core/session.ts';
import { findDeclared } from '../../project/harness.ts';
import { openRunner } from '../../runner/runner.ts';
import { showList } from '../../text/wording.ts';
import { runsCode } from './base-evidence.ts';
import { openBaseSide } from './base-side.ts';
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
  if (!base || others.length === 0 || recorded.library.isEmpty) return selection;

  const runner = openRunner(session, suite, { cases: others, budget: budget.check });
  const side = openBaseSide(session, suite, runner, base);

  try {
    const found = await Promise.all(
      others.map(async (testCase) => ({ testCase, ...(await recorded.find(runner, testCase)) })),
    );
    await runner.replays.finish(runner.head);
    const reached = [];
    for (const { testCase, candidate, miss } of found) {
      const ofBase = candidate && miss && (await recorded.play(runner, side.measurement, testCase, candidate));
      // A recording that the base leaves in the same way is only out of date.
      if (ofBase && !isDeepStrictEqual(ofBase.miss?.differences, miss.differences))
        reached.push({ testCase, candidate, onBase: ofBase.miss?.differences });
    }
    await runner.replays.finish(side.measurement);

    const warnings: Reason[] = [];
    const named = new Set<string>();
    for (const [agent, files] of outside) {
      const own = reached.filter(({ testCase }) => testCase.agent === agent);
      const [sample] = own;
      if (!sample) continue;
      const alone: string[] = [];
      for (const file of files.length > 1 && files.length <= mostFilesTried ? files : []) {
        const withFile = side.openCopyWith(`with:${file}`, [file], agents);
        const { miss } = await recorded.play(runner, withFile, sample.testCase, sample.candidate);
        await runner.release(withFile);
        if (!isDeepStrictEqual(miss?.differences, sample.onBase)) alone.push(file);
      }
      const causes = alone.length > 0 ? alone : files;
      for (const file of causes) named.add(file);
      const ids = showList(own.map(({ testCase }) => testCase.id));
      const message = `The change reaches ${ids} from outside the \`harness\` of ${agent}. Add a glob for ${showList(causes)} to it.`;
      warnings.push({ code: 'unguarded_file', subject: causes[0] as string, message });
    }
    if (reached.length === 0) return selection;
    const added = new Set(reached.map(({ testCase }) => testCase));
    const left = ignored.filter((path) => !named.has(path));
    return {
      ...selection,
      cases: suite.cases.filter((each) => selected.has(each) || added.has(each)),
      triggers: [...selection.triggers, ...named].sort(),
      ignored: left.length > 0 ? left : undefined,
      left_out: undefined,
      warnings: [...selection.warnings, ...warnings],
    };
  } finally {
    await side.close().finally(runner.close);
  }
}
