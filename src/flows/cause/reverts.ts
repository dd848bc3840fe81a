import { isDeepStrictEqual } from 'node:util';
import { matcher } from '../../gate/globs.ts';
import { configPath } from '../../suite/config.ts';
import { harnessGlobs, isSuiteFile, namedFiles } from '../../suite/harness.ts';
import { type Flip, type Inquiry, proof, type Trial, totals, tryFlips } from './trial.ts';

const revertCap = { attempts: 200, files: 20 };

/** This many misses rule a file out, which is all that most files need. */
const screening = 2;

/** The changed files that could have broken an agent, those that its definition names first. */
function suspectFiles({ suite, trees, baseAgents }: Inquiry, agent: string): string[] {
  const [now, before] = [suite.config.agents[agent], baseAgents[agent]];
  const definitions = [now ?? [], before ?? []].flat();
  const changed = trees.changed.filter((path) => !path.startsWith('../') && !isSuiteFile(suite.dir, path));
  return [
    ...new Set([
      ...(isDeepStrictEqual(now, before) ? [] : [configPath(suite.dir)]),
      ...definitions.flatMap(namedFiles).filter((path) => changed.includes(path)),
      ...definitions.flatMap((definition) => changed.filter(matcher(harnessGlobs(definition)))),
    ]),
  ];
}

/** Reverts the suspect files one at a time, until each flip has the file without which it passes. */
export async function findFiles(inquiry: Inquiry, caused: Trial[]): Promise<void> {
  const { trees, found } = inquiry;
  const agents = new Set(caused.map(({ flip }) => flip.testCase.agent));
  const suspects = new Map([...agents].map((agent) => [agent, suspectFiles(inquiry, agent)]));
  const files = [...new Set([...suspects.values()].flat())].slice(0, revertCap.files);
  const searches = caused.map(({ flip }) => ({ flip, left: new Set(suspects.get(flip.testCase.agent)) }));
  const attributionFor = ({ testCase }: Flip) => found.get(testCase.id) ?? { cause: 'pr' as const };

  // Better to name the file for some flips than to spread the cap so thin that none is named.
  const afforded = searches.slice(0, Math.floor(revertCap.attempts / (screening * (files.length - 1) + proof)));
  const allowance = { attempts: revertCap.attempts };
  for (const path of files) {
    const open = afforded.filter(({ flip, left }) => left.has(path) && !attributionFor(flip).file);
    // With one change in all, the head without it is the base, which is already measured.
    const trials = trees.changed.length === 1 ? caused : await tryRevert(inquiry, path, open, allowance);
    for (const { flip, counts, like, short } of trials) {
      if (like === 'before') attributionFor(flip).file = { path, reverted: counts };
      if (short !== 'stopped' && (counts.runs > 0 || short)) open.find((each) => each.flip === flip)?.left.delete(path);
    }
  }

  for (const { flip, left } of searches.filter((each) => !attributionFor(each.flip).file)) {
    attributionFor(flip).note = whyNoFile(suspects.get(flip.testCase.agent)?.length ?? 0, left.size);
  }
}

async function tryRevert(
  { suite, runner, trees, baseAgents }: Inquiry,
  path: string,
  open: { flip: Flip }[],
  allowance: { attempts: number },
): Promise<Trial[]> {
  if (open.length === 0 || runner.stopped) return [];
  const flips = open.map(({ flip }) => flip);
  const agents = path === configPath(suite.dir) ? baseAgents : suite.config.agents;
  const kept = trees.changed.filter((other) => other !== path);
  return trees.withCopy(kept, (root) =>
    tryFlips(runner.on({ name: `reverted:${path}`, root, agents }), flips, [screening, ...totals], allowance),
  );
}

function whyNoFile(suspects: number, untried: number): string {
  if (suspects === 0) return "No harness file changed, so the cause lies outside the agent's `harness`.";
  if (untried > 0) return `No file is named: the search ended with ${untried} of ${suspects} changed files not tried.`;
  return 'No single file explains it: reverting each changed harness file in turn did not mend it.';
}
