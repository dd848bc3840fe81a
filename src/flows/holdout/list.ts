import type { Counts } from '../../gate/tally.ts';
import { readBaseline } from '../../suite/baseline-file.ts';
import { sealedFiles } from '../../suite/holdout/inventory.ts';
import { holdoutNames, openHoldouts } from '../../suite/holdouts.ts';
import { loadSuite } from '../../suite/load.ts';
import type { Session } from '../session.ts';

export interface Listed {
  name: string;
  sealed: boolean;
  baseline?: Counts;
}

/** Needs no key. Given one, it also proves that every sealed file opens. */
export async function listHoldouts({ root, evals, env }: Session): Promise<Listed[]> {
  const suite = await loadSuite(root, evals);
  if (env.PASSBAR_HOLDOUT_KEY) {
    const { errors, close } = await openHoldouts(suite, env.PASSBAR_HOLDOUT_KEY);
    await close();
    if (errors[0]) throw errors[0];
  }
  const sealed = sealedFiles(suite);
  const baseline = await readBaseline(root, suite.dir);
  return (await holdoutNames(suite)).map((name) => ({
    name,
    sealed: sealed.has(name),
    baseline: baseline?.holdouts[name],
  }));
}
