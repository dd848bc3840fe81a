import type { AttemptCount, Share, WholeNumber } from './bounded.ts';
import type { LimitName } from './spend.ts';

export interface Bars {
  overall?: Share;
  default?: Share;
  categories: Record<string, Share>;
}

/** From the cheapest to the most thorough. */
export const presets = {
  cheap: { runs: 2, confirm: 60 },
  standard: { runs: 3, confirm: 60 },
  thorough: { runs: 5, confirm: 120 },
};

export type Preset = keyof typeof presets;

interface RuleValues {
  /** Gives `runs` and `confirm` their defaults. */
  preset: Preset;
  /** @minimum 1 */
  runs: AttemptCount;
  /** @minimum 1 */
  baseline_runs: AttemptCount;
  confirm: AttemptCount;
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
    agreement: Share;
    /** The most false passes allowed in categories whose bar is 100%. */
    false_passes: WholeNumber;
  };
}

/** Only the rules that the config sets. */
export interface WrittenRules extends Partial<Omit<RuleValues, 'calibration'>> {
  calibration?: Partial<RuleValues['calibration']>;
}

/** The settings of `passbar.yaml` that decide what runs and what fails, with their defaults filled in. */
export interface Rules extends RuleValues {
  written: WrittenRules;
}

/** What a baseline stores: the rules, and the other settings that a pull request could change to weaken the gate. */
export interface WrittenPolicy extends WrittenRules {
  agents: Record<string, { type: string; harness?: string[] }>;
  judge: { name: string; fingerprint: string } | null;
  /** It is undefined for a suite that has no simulated user. */
  user?: { name: string; fingerprint: string };
}

/** A written policy with its defaults filled in. */
export interface Policy extends Rules, Pick<WrittenPolicy, 'judge' | 'user'> {
  agents: Record<string, { type: string; harness: string[] }>;
  written: WrittenPolicy;
}

export function resolveRules(written: WrittenRules): Rules {
  const preset = written.preset ?? 'standard';
  return {
    preset,
    runs: written.runs ?? presets[preset].runs,
    baseline_runs: written.baseline_runs ?? 12,
    confirm: written.confirm ?? presets[preset].confirm,
    bars: written.bars ?? { categories: {} },
    limits: written.limits ?? {},
    pr: written.pr ?? 'affected',
    on_unresolved: written.on_unresolved ?? 'warn',
    on_drift: written.on_drift ?? 'fail',
    approvers: written.approvers ?? [],
    calibration: {
      required: written.calibration?.required ?? false,
      agreement: written.calibration?.agreement ?? 0.9,
      false_passes: written.calibration?.false_passes ?? 0,
    },
    written,
  };
}

export const defaultRules = resolveRules({});

export const usesDefault = ({ written }: Rules, name: keyof WrittenRules): boolean => written[name] === undefined;

export const getBar = (bars: Bars, category: string): number | undefined =>
  Object.hasOwn(bars.categories, category) ? bars.categories[category] : bars.default;

/** Reads a share written 0.8, 80% or 33/36. Returns NaN for other text. */
export function parseShare(text: string): number {
  const [, amount, percent, outOf] = /^(\d*\.?\d+)\s*(?:(%)|\/\s*(\d+))?$/.exec(text) ?? [];
  // Dividing by 100 could round, and then 91.7% would not equal 0.917.
  return percent ? Number(`${amount}e-2`) : Number(amount) / Number(outOf ?? 1);
}
