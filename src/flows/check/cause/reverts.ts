import { isDeepStrictEqual } from 'node:util';
import { listNamedFiles } from '../../../agents/registry.ts';
import type { Attribution } from '../../../core/report.ts';
import { configPath } from '../../../suite/config/config.ts';
import { openHarness } from '../../../suite/harness/harness.ts';
import { indexProjectFiles } from '../../../suite/harness/project-files.ts';
import { type CauseSearch, type Flip, proof, type Trial, totals, tryFlips } from './trial.ts';

const revertCap = { attempts: 200, files: 20 };

/** This many misses rule a file out, which is all that most files need. */
const screening = 2;

/** The changed files that could have broken an agent, those that its definition names first. */
function suspectFiles({ suite, trees, baseAgents }: CauseSearch, agent: string): string[] {
  const [now, before] = [suite.config.agents[agent], baseAgents[agent]];
  const definitions = [now ?? [], before ?? []].flat();
  const changed = trees.changed.filter((path) => !path.startsWith('../'));
  return [
    ...new Set([
      ...(isDeepStrictEqual(now, before) ? [] : [configPath(suite.dir)]),
      ...definitions.flatMap(listNamedFiles).filter((path) => changed.includes(path)),
      ...changed.filter(openHarness(suite.project, ...definitions).includes),
    ]),
  ];
}

/** Reverts the suspect files one at a time, until each flip has the file without which it passes. */
export async function findFiles(inquiry: CauseSearch, caused: Trial[]): Promise<void> {
  const { runner, trees, found } = inquiry;

  const agents = new Set(caused.map(({ flip }) => flip.testCase.agent));
  const suspects = new Map([...agents].map((agent) => [agent, suspectFiles(inquiry, agent)]));
  const files = [...new Set([...suspects.values()].flat())].slice(0, revertCap.files);
  // The flips with no file yet, and the files not ruled out for each.
  const open = new Map(caused.map(({ flip }) => [flip, new Set(suspects.get(flip.testCase.agent))]));
  const record = ({ testCase: { id } }: Flip, more: Partial<Attribution>) =>
    found.set(id, { cause: 'pr', ...found.get(id), ...more });

  // Better to name the file for some flips than to spread the cap so thin that none is named.
  const afforded = [...open.keys()].slice(0, Math.floor(revertCap.attempts / (screening * (files.length - 1) + proof)));
  const allowance = { attempts: revertCap.attempts };
  for (const path of files) {
    const flips = afforded.filter((flip) => open.get(flip)?.has(path));
    // With one change in all, the head without it is the base, which is already measured.
    const trials = trees.changed.length === 1 ? caused : await tryRevert(inquiry, path, flips, allowance);
    for (const { flip, counts, like, short } of trials) {
      if (like === 'before') {
        record(flip, { file: { path, reverted: counts } });
        open.delete(flip);
      } else if (like || (short && !runner.stopped)) open.get(flip)?.delete(path);
    }
  }

  for (const [flip, left] of open) {
    record(flip, { note: whyNoFile(suspects.get(flip.testCase.agent)?.length ?? 0, left.size) });
  }
}

async function tryRevert(
  { suite, runner, trees, baseAgents }: CauseSearch,
  path: string,
  flips: Flip[],
  allowance: { attempts: number },
): Promise<Trial[]> {
  if (flips.length === 0 || runner.stopped) return [];
  const agents = path === configPath(suite.dir) ? baseAgents : suite.config.agents;
  const kept = trees.changed.filter((other) => other !== path);
  return trees.withCopy(kept, async (root) =>
    tryFlips(
      runner.on({ name: `reverted:${path}`, project: await indexProjectFiles(root, suite.dir), agents }),
      flips,
      [screening, ...totals],
      allowance,
    ),
  );
}

function whyNoFile(suspects: number, left: number): string {
  if (suspects === 0) return "No harness file changed, so the cause lies outside the agent's `harness`.";
  if (left > 0) return `No file is named: the search ended with ${left} of ${suspects} changed files not ruled out.`;
  return 'No single file explains it: reverting each changed harness file in turn did not mend it.';
}
