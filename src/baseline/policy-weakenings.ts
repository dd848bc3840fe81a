import type { Weakening, WeakeningKind } from '../core/baseline.ts';
import type { Bars, Policy } from '../core/policy.ts';
import { getBar, presets } from '../core/policy.ts';
import { limitNames } from '../core/spend.ts';
import { createGlobMatcher } from '../text/globs.ts';
import { alignDefaults } from './policy.ts';

const isExclusion = (glob: string) => glob.startsWith('!');

/**
 * Makes sample paths that represent all that a glob matches. They have several depths, and names that no real file has.
 */
function makeSamplePaths(glob: string): string[] {
  const path = glob.replace(/^(\.?\/)+|\/+$/g, '').replace(/^\.?$/, '**');
  const mayBeFolder = !path.endsWith('*') && !/[^/]\.[^/]+$/.test(path);
  return (mayBeFolder ? [path, `${path}/**`] : [path]).flatMap((each) =>
    ['', '\u{1}/', '\u{1}/\u{2}/\u{3}/'].map((folders) =>
      each.replace(/\*\*$/, '**/*').replaceAll('**/', folders).replaceAll('*', '\u{4}'),
    ),
  );
}

/** Pairs each glob that adds files with the later `!` globs. A list that starts with `!` starts from `**`. */
function listInclusions(globs: string[]): { glob: string; except: string[] }[] {
  const all = isExclusion(globs[0] ?? '') ? ['**', ...globs] : globs;
  return all.flatMap((glob, at) => (isExclusion(glob) ? [] : { glob, except: all.slice(at).filter(isExclusion) }));
}

/**
 * `?`, `[a-z]` and `!(x)` can match a sample path and still leave out a real file, so they include only an equal glob.
 */
const includes = (wide: string, narrow: string): boolean =>
  wide === narrow || (!/[?[(]/.test(wide) && makeSamplePaths(narrow).every(createGlobMatcher([wide])));

/** Says whether `after` may leave out a file that `before` matched. In doubt, it says yes. */
export function narrows(before: string[], after: string[]): boolean {
  const later = listInclusions(after);
  return listInclusions(before).some(
    (was) => !later.some((now) => includes(now.glob, was.glob) && now.except.every((one) => was.except.includes(one))),
  );
}

type Value = string | number | boolean | string[] | undefined;

const show = (value: Value): string => (Array.isArray(value) ? value.join(', ') : String(value ?? '')) || 'none';

export const createWeakening = (kind: WeakeningKind, subject: string, before: Value, after: Value): Weakening => ({
  kind,
  subject,
  before: show(before),
  after: show(after),
});

export const exactPercent = (rate: number | undefined) =>
  rate === undefined ? undefined : `${Number((rate * 100).toFixed(4))}%`;

function* lowerBars(before: Bars, after: Bars): Generator<Weakening> {
  const named = new Set([...Object.keys(before.categories), ...Object.keys(after.categories)]);
  const bars = [
    ['overall', before.overall, after.overall] as const,
    ['default', before.default, after.default] as const,
    ...[...named].map((category) => [category, getBar(before, category), getBar(after, category)] as const),
  ];
  for (const [subject, was, now] of bars) {
    if (was !== undefined && (now === undefined || now < was)) {
      yield createWeakening('lower_bar', subject, exactPercent(was), exactPercent(now));
    }
  }
}

/** `confirm: 0` is the strictest setting. Above it, more confirmation convicts more. */
const strictness = (confirm: number) => (confirm === 0 ? Number.POSITIVE_INFINITY : confirm);

function* looserRules(before: Policy, after: Policy): Generator<Weakening> {
  const rules: [string, (policy: Policy) => Value, (policy: Policy) => number | boolean][] = [
    ['preset', (p) => p.preset, (p) => Object.keys(presets).indexOf(p.preset)],
    ...limitNames.map((name): (typeof rules)[number] => [
      `limits.${name}`,
      (p) => p.limits[name],
      (p) => -(p.limits[name] ?? Number.POSITIVE_INFINITY),
    ]),
    ['runs', (p) => p.runs, (p) => p.runs],
    ['baseline_runs', (p) => p.baseline_runs, (p) => p.baseline_runs],
    ['confirm', (p) => p.confirm, (p) => strictness(p.confirm)],
    ['on_unresolved', (p) => p.on_unresolved, (p) => p.on_unresolved === 'fail'],
    ['on_drift', (p) => p.on_drift, (p) => p.on_drift === 'fail'],
    ['calibration.required', (p) => p.calibration.required, (p) => p.calibration.required],
    ['calibration.agreement', (p) => p.calibration.agreement, (p) => p.calibration.agreement],
    ['calibration.false_passes', (p) => p.calibration.false_passes, (p) => -p.calibration.false_passes],
  ];
  for (const [subject, value, rigour] of rules) {
    if (rigour(after) < rigour(before)) yield createWeakening('looser_policy', subject, value(before), value(after));
  }
  const opened = after.approvers.length === 0 || after.approvers.some((name) => !before.approvers.includes(name));
  if (before.approvers.length > 0 && opened) {
    yield createWeakening('looser_policy', 'approvers', before.approvers, after.approvers);
  }
}

/** Each of these can run fewer cases than the one before it. */
const selections: Policy['pr'][] = ['affected', 'impacted', 'smoke'];

export function* findPolicyWeakenings(earlier: Policy, after: Policy): Generator<Weakening> {
  const before = alignDefaults(earlier, after);
  yield* lowerBars(before.bars, after.bars);
  yield* looserRules(before, after);
  if (selections.indexOf(after.pr) > selections.indexOf(before.pr))
    yield createWeakening('narrower_selection', 'pr', before.pr, after.pr);

  for (const role of ['judge', 'user'] as const) {
    if (!before[role] || before[role].fingerprint === after[role]?.fingerprint) continue;
    const name = ({ [role]: agent }: Policy) => (agent ? `${agent.name} (${agent.fingerprint})` : undefined);
    yield createWeakening(`${role}_changed`, role, name(before), name(after));
  }
  const agents = new Map(Object.entries(after.agents));
  for (const [name, was] of Object.entries(before.agents)) {
    // An agent that is gone shows in its cases, which are removed or edited.
    const now = agents.get(name) ?? was;
    if (now.type !== was.type) yield createWeakening('agent_type_changed', name, was.type, now.type);
    // A `!` glob also leaves out files that the agent imports, wherever it stands in the list.
    const excludesMore = now.harness.some((glob) => glob.startsWith('!') && !was.harness.includes(glob));
    if (excludesMore || narrows(was.harness, now.harness))
      yield createWeakening('narrower_selection', `${name}.harness`, was.harness, now.harness);
  }
}
