import { isDeepStrictEqual } from 'node:util';
import type { Attribution } from '../gate/decision.ts';
import { matcher } from '../gate/globs.ts';
import type { Base } from '../git/base.ts';
import { type Trees, treesAt } from '../git/tree.ts';
import type { Harness, Runner } from '../runner/measurement.ts';
import { configPath, peekAgents } from '../suite/config.ts';
import { harnessGlobs, isSuiteFile, namedFiles } from '../suite/harness.ts';
import { messageOf } from '../suite/problems.ts';
import type { Suite } from '../suite/suite.ts';
import { type Flip, proof, type Trial, tryFlips } from './trial.ts';

const baseTotals = [proof, 10, 15];
/** Two misses rule a file out, which is what most files need. */
const revertTotals = [2, ...baseTotals];
const revertCap = { attempts: 200, files: 20 };

const lockfile =
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|requirements[\w.-]*\.txt|go\.sum|[\w.-]+\.lockb?)$/;

interface Inquiry {
  suite: Suite;
  runner: Runner;
  trees: Trees;
  baseAgents: Harness['agents'];
  /** By case id, filled in as causes are found. */
  found: Map<string, Attribution>;
}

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
        const inquiry = { suite, runner, trees: await treesAt(suite.root, base.commit), baseAgents, found };
        await findFiles(inquiry, await tryBase(inquiry, known));
      }
    } catch (error) {
      note = `The base commit could not be tried: ${messageOf(error).split('\n')[0]}`;
    }
  }
  return new Map(flips.map(({ testCase: { id } }) => [id, found.get(id) ?? { cause: 'unknown' as const, note }]));
}

/** Returns the trials of the flips that the change caused. */
async function tryBase({ runner, trees, baseAgents, found }: Inquiry, flips: Flip[]): Promise<Trial[]> {
  const trials = await trees.withCopy([], (root) =>
    tryFlips(runner.on({ name: 'base', root, agents: baseAgents }), flips, baseTotals),
  );
  const dependencies = trees.changed.find((path) => lockfile.test(path));
  for (const trial of trials) found.set(trial.flip.testCase.id, attributionOf(trial, dependencies));
  return trials.filter(({ like }) => like === 'before');
}

function attributionOf({ counts, like, short }: Trial, dependencies: string | undefined): Attribution {
  const base = counts.runs > 0 ? { base: counts } : {};
  const unknown = (note: string): Attribution => ({ cause: 'unknown', ...base, note });
  if (like === 'before') return { cause: 'pr', ...base };
  if (short === 'errors') return unknown('Attempts on the base commit ended in errors.');
  if (short) return unknown("The base commit's agent could not be started, or the run ended first.");
  if (!like) return unknown('The base commit neither clearly passes nor clearly fails.');
  if (dependencies) return unknown(`The base commit ran with this change's dependencies, and ${dependencies} changed.`);
  return { cause: 'drift', ...base };
}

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
async function findFiles(inquiry: Inquiry, caused: Trial[]): Promise<void> {
  const { trees, found } = inquiry;
  const agents = new Set(caused.map(({ flip }) => flip.testCase.agent));
  const suspects = new Map([...agents].map((agent) => [agent, suspectFiles(inquiry, agent)]));
  const files = [...new Set([...suspects.values()].flat())].slice(0, revertCap.files);
  const searches = caused.map(({ flip }) => ({ flip, left: new Set(suspects.get(flip.testCase.agent)) }));
  const attributionFor = ({ testCase }: Flip) => found.get(testCase.id) ?? { cause: 'pr' as const };

  // Better to name the file for some flips than to spread the cap so thin that none is named.
  const afforded = searches.slice(0, Math.floor(revertCap.attempts / (2 * files.length + proof - 2)));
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
    tryFlips(runner.on({ name: `reverted:${path}`, root, agents }), flips, revertTotals, allowance),
  );
}

function whyNoFile(suspects: number, untried: number): string {
  if (suspects === 0) return "No harness file changed, so the cause lies outside the agent's `harness`.";
  if (untried > 0) return `No file is named: the search ended with ${untried} of ${suspects} changed files not tried.`;
  return 'No single file explains it: reverting each changed harness file in turn did not mend it.';
}
