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
    agents: Record<string, {
        type: string;
        harness: string[];
    }>;
    judge: {
        name: string;
        fingerprint: string;
    } | null;
}
export declare const defaultRules: Rules;
export declare const barOf: (bars: Bars, category: string) => number | undefined;
