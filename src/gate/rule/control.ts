import { countFailures } from '../../stats/p-values.ts';
import type { GroupState } from './group-trials.ts';
import { type CaseState, runRound, type Steps } from './state.ts';

const mostControls = 5;

/**
 * A copy of the base that lacks a file or a build can answer every case wrongly, and that looks like drift. So before
 * drift excuses a fall, the base must pass something. It gets some cases that the head has always passed.
 */
export function* requireWorkingBase(cases: CaseState[], groups: GroupState[]): Steps {
  const excused = [...cases, ...groups].filter(({ finding }) => finding === 'drift');
  if (excused.length === 0 || cases.some(({ base }) => base.passes > 0)) return;
  const controls = cases
    .filter(({ hasBase, isChanged, record, head }) => hasBase && !isChanged && record && countFailures(head) === 0)
    .slice(0, mostControls);
  const planned = controls.map((state) => ({ state, base: Math.ceil(mostControls / controls.length) }));
  if (!(yield* runRound(planned, 'screen')) || controls.some(({ base }) => base.passes > 0)) return;
  for (const each of excused) each.finding = 'unknown';
  for (const state of cases) state.hasBadCopy = true;
}
