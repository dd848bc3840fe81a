import { isDeepStrictEqual } from 'node:util';
import { agentTypes } from '../agents/registry.ts';
import type { Policy, WrittenPolicy } from '../core/policy.ts';
import { resolveRules } from '../core/policy.ts';

/** Gives today's default to each setting that is not written. */
export function resolvePolicy(written: WrittenPolicy): Policy {
  const agents = Object.entries(written.agents).map(([name, { type, harness }]) => {
    // A baseline may name a type that this release does not have.
    return [name, { type, harness: harness ?? agentTypes[type]?.defaultHarness ?? ['**'] }] as const;
  });
  const { judge, user } = written;
  return { ...resolveRules(written), agents: Object.fromEntries(agents), judge, user, written };
}

/** Takes from `after` each value that neither side wrote. */
function alignUnwritten<T extends object>(
  before: T,
  after: T,
  written: (Partial<Record<keyof T, unknown>> | undefined)[],
): T {
  const aligned = { ...before };
  for (const key of Object.keys(after) as (keyof T)[]) {
    if (written.every((side) => side?.[key] === undefined)) aligned[key] = after[key];
  }
  return aligned;
}

/** Returns `before` with the values of `after` where both use the default, as a changed default is no policy change. */
export function alignDefaults(before: Policy, after: Policy): Policy {
  const written = [before.written, after.written];
  const agents = Object.entries(before.agents).map(([name, was]) => {
    const now = after.agents[name];
    const writtenAgents = written.map(({ agents }) => agents[name]);
    return [name, now?.type === was.type ? alignUnwritten(was, now, writtenAgents) : was] as const;
  });
  const calibrations = written.map(({ calibration }) => calibration);
  return {
    ...alignUnwritten(before, after, written),
    calibration: alignUnwritten(before.calibration, after.calibration, calibrations),
    agents: Object.fromEntries(agents),
  };
}

/** Lists the settings whose values differ. To write out a default is no change. */
export function findChangedSettings(before: Policy, after: Policy): [key: string, before: unknown, after: unknown][] {
  // JSON drops the keys whose value is undefined, as it did when the baseline was written.
  const [was, now] = JSON.parse(JSON.stringify([alignDefaults(before, after), after]));
  return Object.keys(after)
    .filter((key) => key !== 'written' && !isDeepStrictEqual(was[key], now[key]))
    .map((key) => [key, was[key], now[key]]);
}
