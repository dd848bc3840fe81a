export interface Bars {
  overall?: number;
  default?: number;
  categories: Record<string, number>;
}

export type LimitName = 'cost' | 'tokens' | 'latency';

/** From the cheapest to the most thorough. */
export const presets = {
  cheap: { runs: 2, confirm: 60 },
  standard: { runs: 3, confirm: 60 },
  thorough: { runs: 5, confirm: 120 },
};

export type Preset = keyof typeof presets;

/** The settings of `passbar.yaml` that decide what runs and what fails. */
export interface Rules {
  /** Gives `runs` and `confirm` their defaults. */
  preset: Preset;
  runs: number;
  baseline_runs: number;
  confirm: number;
  bars: Bars;
  /** How many times as much as on the base an attempt may take. */
  limits: Partial<Record<LimitName, number>>;
  pr: 'affected' | 'impacted' | 'smoke';
  on_unresolved: 'warn' | 'fail';
  on_drift: 'fail' | 'warn';
  approvers: string[];
  calibration: {
    required: boolean;
    /** The judge is trusted above this agreement. */
    agreement: number;
    /** The most false passes allowed in categories whose bar is 100%. */
    false_passes: number;
  };
  /** Says whether the config leaves a rule to its default, where `usesDefault` could not tell from the value. */
  is_default?: Partial<Record<TunableRule, boolean>>;
}

/** The rules, and the other settings that a pull request could change to weaken the gate. A baseline stores a copy. */
export interface Policy extends Rules {
  agents: Record<string, { type: string; harness: string[] }>;
  judge: { name: string; fingerprint: string } | null;
  /** It is undefined for a suite that has no simulated user. */
  user?: { name: string; fingerprint: string };
}

/** A baseline lacks the rules that were added after it was recorded. */
export type StoredPolicy = Partial<Rules> & Omit<Policy, keyof Rules>;

export const defaultRules: Rules = {
  preset: 'standard',
  ...presets.standard,
  is_default: { runs: true, confirm: true },
  baseline_runs: 12,
  bars: { categories: {} },
  limits: {},
  pr: 'affected',
  on_unresolved: 'warn',
  on_drift: 'fail',
  approvers: [],
  calibration: { required: false, agreement: 0.9, false_passes: 0 },
};

/**
 * These are the rules whose default may change, with the values that the first release stored whether or not the config
 * set them. Never edit a value. Before you change the default of another rule, add the rule here.
 */
const firstDefaults = { runs: 3, confirm: 17 };

type TunableRule = keyof typeof firstDefaults;

const tunableRules = Object.keys(firstDefaults) as TunableRule[];

export const usesDefault = (rules: Rules, name: TunableRule): boolean =>
  rules.is_default?.[name] ?? rules[name] === firstDefaults[name];

/** Adds `is_default` only where it is needed, so that most baselines stay exactly as the first release wrote them. */
export function markDefaults<T extends Rules>(rules: T, written: Partial<Record<TunableRule, number>>): T {
  const marks = tunableRules
    .map((name) => [name, written[name] === undefined] as const)
    .filter(([name, isDefault]) => isDefault !== usesDefault(rules, name));
  return marks.length > 0 ? { ...rules, is_default: Object.fromEntries(marks) } : rules;
}

/** Gives today's default to each rule that a stored policy lacks or marks as a default. */
export function fillPolicyDefaults(stored: StoredPolicy): Policy {
  const policy = { ...defaultRules, is_default: undefined, ...stored };
  // The stored value is not trusted, or a mark that was added by hand could hide a weaker value in the config.
  for (const name of tunableRules) if (stored.is_default?.[name]) policy[name] = presets[policy.preset][name];
  return policy;
}

/** Returns `before` with the values of `after` where both use the default, as a changed default is no policy change. */
export function alignDefaults(before: Policy, after: Policy): Policy {
  const aligned = { ...before, is_default: after.is_default };
  for (const name of tunableRules) {
    if (usesDefault(before, name) && usesDefault(after, name)) aligned[name] = after[name];
  }
  return aligned;
}

/** Returns the policy to store. A default that the stored policy has already stays as it is written, so that the file does not change. */
export function keepStoredDefaults(stored: Policy | undefined, now: Policy): Policy {
  const kept = { ...now };
  const written: Partial<Record<TunableRule, number>> = {};
  for (const name of tunableRules) {
    if (!usesDefault(now, name)) written[name] = now[name];
    else if (stored?.preset === now.preset && usesDefault(stored, name)) kept[name] = stored[name];
  }
  return markDefaults({ ...kept, is_default: undefined }, written);
}

/** Leaves out the settings that are newer than the first release while they are not used. */
export const omitUnusedRules = ({ preset, limits, ...policy }: Policy): StoredPolicy => ({
  ...(preset !== defaultRules.preset && { preset }),
  ...policy,
  ...(Object.keys(limits).length > 0 && { limits }),
});

export const getBar = (bars: Bars, category: string): number | undefined =>
  Object.hasOwn(bars.categories, category) ? bars.categories[category] : bars.default;

/** Reads a share written 0.8, 80% or 33/36. Returns NaN for other text. */
export function parseShare(text: string): number {
  const [, amount, percent, outOf] = /^(\d*\.?\d+)\s*(?:(%)|\/\s*(\d+))?$/.exec(text) ?? [];
  // Dividing by 100 could round, and then 91.7% would not equal 0.917.
  return percent ? Number(`${amount}e-2`) : Number(amount) / Number(outOf ?? 1);
}
