import type { History, PackedCounts } from './history.ts';
import { isSuperseded } from './incident.ts';
import type { WatchedCase } from './pool.ts';

/**
 * The counts that the gap to the hold-outs is measured from. Tuning raises the baseline step by step, so these stay
 * as they first were. They start afresh with new hold-outs, and with a baseline recorded during an incident.
 */
export function originOf(
  { origin = {}, incident }: History,
  cases: WatchedCase[],
  baseline: string | null,
): PackedCounts {
  const accepted = incident && !incident.closed && isSuperseded(incident, baseline);
  const newHoldouts = cases.some((each) => each.holdout && each.baseline && !origin[each.identity]);
  const kept = accepted || newHoldouts ? {} : origin;
  return Object.fromEntries(
    cases.flatMap(({ identity, baseline: now }) => (now ? [[identity, kept[identity] ?? [now.passes, now.runs]]] : [])),
  );
}

export function heldToOrigin(cases: WatchedCase[], origin: PackedCounts): WatchedCase[] {
  return cases.map((each) => {
    const [passes = 0, runs = 0] = origin[each.identity] ?? [];
    return { ...each, baseline: each.baseline && { ...each.baseline, passes, runs } };
  });
}
