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
}

/** The rules, and what else a pull request could change to go easy on itself. A baseline holds a snapshot. */
export interface Policy extends Rules {
  agents: Record<string, { type: string; harness: string[] }>;
  judge: { name: string; fingerprint: string } | null;
}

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

export const barOf = (bars: Bars, category: string): number | undefined =>
  Object.hasOwn(bars.categories, category) ? bars.categories[category] : bars.default;
