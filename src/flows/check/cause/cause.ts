import { errorMessage } from '../../../core/errors.ts';
import type { Attribution } from '../../../core/report.ts';
import type { Suite } from '../../../core/suite.ts';
import type { Runner } from '../../../runner/runner.ts';
import { configPath, peekAgents } from '../../../suite/config/config.ts';
import { indexProjectFiles } from '../../../suite/harness/project-files.ts';
import type { Base } from '../../../system/git/base.ts';
import { prepareCopies } from '../../../system/git/tree.ts';
import { findFiles } from './reverts.ts';
import { type CauseSearch, type Flip, type Trial, totals, tryFlips } from './trial.ts';

/** Whose doing each flip is, by case id. The flips stand whatever happens here, so a fault only leaves a cause unknown. */
export async function findCauses(suite: Suite, runner: Runner, base: Base | undefined, flips: Flip[]) {
  const found = new Map<string, Attribution>();
  let note: string | undefined;
  if (base) {
    try {
      const baseAgents = peekAgents((await base.read(configPath(suite.dir))) ?? '');
      const known = flips.filter(({ testCase }) => Object.hasOwn(baseAgents, testCase.agent));
      note = 'The base commit does not define this agent.';
      if (known.length > 0) {
        const inquiry = { suite, runner, trees: await prepareCopies(suite.root, base.commit), baseAgents, found };
        await findFiles(inquiry, await tryBase(inquiry, known));
      }
    } catch (error) {
      note = `The base commit could not be tried: ${errorMessage(error).split('\n')[0]}`;
    }
  }
  return new Map(flips.map(({ testCase: { id } }) => [id, found.get(id) ?? { cause: 'unknown' as const, note }]));
}

/** Returns the trials of the flips that the change caused. */
async function tryBase({ suite, runner, trees, baseAgents, found }: CauseSearch, flips: Flip[]): Promise<Trial[]> {
  const trials = await trees.withCopy([], async (root) =>
    tryFlips(
      runner.on({ name: 'base', project: await indexProjectFiles(root, suite.dir), agents: baseAgents }),
      flips,
      totals,
    ),
  );
  for (const trial of trials) found.set(trial.flip.testCase.id, attributionOf(trial, trees.installed));
  return trials.filter(({ like }) => like === 'before');
}

function attributionOf({ counts, like, short }: Trial, installed: string | undefined): Attribution {
  const base = counts.runs > 0 ? { base: counts } : {};
  const unknown = (note: string): Attribution => ({ cause: 'unknown', ...base, note });
  if (like === 'before') return { cause: 'pr', ...base };
  if (short === 'errors') return unknown('Attempts on the base commit ended in errors.');
  if (short) return unknown("The base commit's agent could not be started, or the run ended first.");
  if (!like) return unknown('The base commit neither clearly passes nor clearly fails.');
  if (installed) return unknown(`The base commit ran with what is installed here, and ${installed} changed.`);
  return { cause: 'drift', ...base };
}
