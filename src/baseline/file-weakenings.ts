// These compare the files of two suites. The baseline may lag behind them, so it cannot say what was demanded.

import type { Baseline, Edit, Weakening } from '../core/baseline.ts';
import { indexCases } from '../core/baseline.ts';
import { getBar } from '../core/policy.ts';
import { isUnder, meanRate } from '../core/tally.ts';
import { noUsage } from '../core/transcript.ts';
import { computeCost } from '../models/prices.ts';
import { listEdits } from '../text/edits.ts';
import type { CaseFacts, SuiteFacts } from './differences.ts';
import { createWeakening, exactPercent, findPolicyWeakenings, narrows } from './policy-weakenings.ts';

function* findCaseChanges(id: string, was: CaseFacts, now: CaseFacts, suite: SuiteFacts): Generator<Weakening> {
  const smokeOnly = suite.policy.pr === 'smoke';
  if (now.category !== was.category) yield createWeakening('case_moved', id, was.category, now.category);
  if (now.covers && (!was.covers || narrows(was.covers, now.covers))) {
    yield createWeakening('narrower_selection', `${id}.covers`, was.covers, now.covers);
  }
  if (smokeOnly && was.smoke && !now.smoke) yield createWeakening('narrower_selection', `${id}.smoke`, true, false);
}

function* findCaseWeakenings(was: SuiteFacts, now: SuiteFacts, edited: Map<string, Edit[]>): Generator<Weakening> {
  for (const [id, before] of was.cases) {
    const [after, edits] = [now.cases.get(id), edited.get(id)];
    if (after) yield* findCaseChanges(id, before, after, now);
    else yield createWeakening('case_removed', id, 'a case', undefined);
    if (edits) yield { ...createWeakening('case_edited', id, before.fingerprint, after?.fingerprint), edits };
  }
  for (const [id, { quarantine = '' }] of now.cases) {
    const before = was.cases.get(id)?.quarantine;
    if (quarantine > (before ?? '')) yield createWeakening('quarantined', id, before, quarantine);
  }
}

/** Without a bar, the baseline's rate is the minimum. So a first bar under that rate asks for less. */
function* findLowFirstBars(was: SuiteFacts, now: SuiteFacts, baseline: Baseline): Generator<Weakening> {
  const lines = indexCases(baseline);
  for (const category of [...new Set([...was.cases.values()].map((each) => each.category)), undefined]) {
    const [before, after] = [was, now].map(({ policy: { bars } }) =>
      category === undefined ? bars.overall : getBar(bars, category),
    );
    if (before !== undefined || after === undefined) continue;
    const members = [...was.cases].filter(([, each]) => category === undefined || each.category === category);
    if (isUnder(after, meanRate(members.flatMap(([id]) => lines.get(id) ?? [])) ?? 0))
      yield createWeakening('lower_bar', category ?? 'overall', "the baseline's rate", exactPercent(after));
  }
}

/** A limit on cost is only as strict as the prices. A first price for a model that was already in use hides no rise. */
function* findLowerPrices(was: SuiteFacts, now: SuiteFacts, baseline: Baseline): Generator<Weakening> {
  if (!was.prices || was.policy.limits.cost === undefined) return;
  const kinds = ['input_tokens', 'output_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens'];
  for (const model of Object.keys({ ...was.prices, ...now.prices })) {
    const [before = [], after = []] = [was, now].map(({ prices = {} }) =>
      kinds.flatMap((kind) => computeCost(model, { ...noUsage, [kind]: 1000 }, prices).usd ?? []),
    );
    const isNew = before.length === 0 && !Object.values(baseline.models).flat().includes(model);
    if (!isNew && !before.some((usd, at) => usd > (after[at] ?? usd))) continue;
    const [old, set] = [was, now].map(({ prices }) => JSON.stringify(prices?.[model]) ?? 'the built-in price');
    yield createWeakening('looser_policy', `prices.${model}`, isNew ? undefined : old, set);
  }
}

function addGraderEdits(weakening: Weakening, was: SuiteFacts, now: SuiteFacts): Weakening {
  const role = (['judge', 'user'] as const).find((name) => weakening.kind === `${name}_changed`);
  const [before, after] = [was, now].map(({ graders }) => role && graders?.[role]);
  if (!before || !after) return weakening;
  const files = listEdits('', before.files, after.files).map(({ key }) => ({ key }));
  return { ...weakening, edits: [...listEdits('', before.keys, after.keys), ...files] };
}

/** Compares the settings, the graders' code and the hold-outs. */
function findSettingWeakenings(was: SuiteFacts, now: SuiteFacts, baseline: Baseline): Weakening[] {
  // A policy reads an unset `harness` as `**`. It may really be the whole monorepo, or only the files that are named.
  const firstSet = Object.entries(was.harnesses ?? {}).flatMap(([name, before]) => {
    const set = !was.policy.written.agents[name]?.harness && now.policy.written.agents[name]?.harness;
    return set && !set.some((glob) => glob.startsWith('!')) ? { subject: `${name}.harness`, before, set } : [];
  });
  const kept = was.holdouts.filter((name) => now.holdouts.includes(name)).length;
  return [
    ...[...findPolicyWeakenings(was.policy, now.policy)]
      .filter(({ subject }) => !firstSet.some((each) => each.subject === subject))
      .map((weakening) => addGraderEdits(weakening, was, now)),
    ...firstSet.flatMap(({ subject, before, set }) =>
      narrows(before, set) ? createWeakening('narrower_selection', subject, before, set) : [],
    ),
    ...findLowFirstBars(was, now, baseline),
    ...findLowerPrices(was, now, baseline),
    // A file that is no longer imported counts too, because an alias may now lead to another one.
    ...[...was.graderImports].flatMap(([file, before]) => {
      const after = now.graderImports.get(file);
      return after === before ? [] : createWeakening('grader_changed', file, before, after);
    }),
    ...(kept < was.holdouts.length
      ? [createWeakening('holdouts_removed', 'hold-outs', was.holdouts.length, kept)]
      : []),
  ];
}

/** Lists every way in which the files of `now` demand less. `edited` has the cases that may have become easier. */
export const findFileWeakenings = (
  was: SuiteFacts,
  now: SuiteFacts,
  baseline: Baseline,
  edited: Map<string, Edit[]>,
): Weakening[] => [...findSettingWeakenings(was, now, baseline), ...findCaseWeakenings(was, now, edited)];

export const suiteDeleted = (before: Baseline | undefined): Weakening =>
  createWeakening(
    'suite_deleted',
    'suite',
    before ? `${Object.keys(before.cases).length} cases` : 'a suite',
    undefined,
  );
