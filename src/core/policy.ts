export interface Bars {
  overall?: number;
  default?: number;
  categories: Record<string, number>;
}

/** The settings of `passbar.yaml` that decide what runs and what fails. */
export interface Rules {
  runs: number;
  baseline_runs: number;
  confirm: number;
  bars: Bars;
  pr: 'affected' | 'smoke';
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
}

/** A baseline lacks the rules that were added after it was recorded. */
export type StoredPolicy = Partial<Rules> & Omit<Policy, keyof Rules>;

export const defaultRules: Rules = {
  runs: 3,
  baseline_runs: 12,
  confirm: 17,
  bars: { categories: {} },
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

const usesDefault = (rules: Rules, name: TunableRule): boolean =>
  rules.is_default?.[name] ?? rules[name] === firstDefaults[name];

/** Adds `is_default` only where it is needed, so that most baselines stay exactly as the first release wrote them. */
export function markDefaults(rules: Rules, written: Partial<Record<TunableRule, number>>): Rules {
  const marks = tunableRules
    .map((name) => [name, written[name] === undefined] as const)
    .filter(([name, isDefault]) => isDefault !== usesDefault(rules, name));
  return marks.length > 0 ? { ...rules, is_default: Object.fromEntries(marks) } : rules;
}

/** Gives today's default to each rule that a stored policy lacks or marks as a default. */
export function fillPolicyDefaults(stored: StoredPolicy): Policy {
  const policy = { ...defaultRules, ...stored };
  // The stored value is not trusted, or a mark that was added by hand could hide a weaker value in the config.
  for (const name of tunableRules) if (stored.is_default?.[name]) policy[name] = defaultRules[name];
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

export const getBar = (bars: Bars, category: string): number | undefined =>
  Object.hasOwn(bars.categories, category) ? bars.categories[category] : bars.default;
