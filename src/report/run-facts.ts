import type { ToolUse } from '../core/attempt.ts';
import type { LeftOut, Report, Row, SpendChange } from '../core/report.ts';
import type { Spend } from '../core/spend.ts';
import { limitNames, spendKinds, sumCost } from '../core/spend.ts';
import { count, decimal, dollars, duration, formatSpend, none, percent, whole } from '../text/figures.ts';
import { showList } from '../text/wording.ts';
import { listNames } from './headline.ts';
import { describeGuarded } from './results.ts';

const describeCost = ({ usd, tokens }: Spend) =>
  `${usd === null ? 'price unknown' : dollars(usd)}, ${count(tokens, 'token')}`;

const formatVersions = (byAgent: Record<string, string[]>) =>
  Object.entries(byAgent)
    .filter(([, names]) => names.length > 0)
    .map(([agent, names]) => `${agent}: ${names.join(', ')}`)
    .join('; ');

/** "51 attempts in 4.2s, $0.31" */
export function describeEffort({ rows, holdouts, duration_ms, cost, scripted, ...report }: Report): string {
  const attempts = report.attempts ?? rows.reduce((sum, row) => sum + row.attempts.length, holdouts?.runs ?? 0);
  const total = sumCost(cost).usd;
  const usd = total === null ? 'cost unknown' : dollars(total);
  return `${count(attempts, 'attempt')} in ${duration(duration_ms)}, ${usd}${scripted ? ' (scripted)' : ''}`;
}

const leftOutReasons: Record<LeftOut['why'], (names: string) => string> = {
  smoke: () => 'by `pr: smoke`',
  covers: () => 'by `covers`',
  impacted: (names) => `by \`pr: impacted\`, for not using ${names} in the baseline`,
  unchanged: (names) => `because nothing changed for ${names}`,
};

/** Says what the verdict is not about. Every output shows this right under its headline. */
export function listCaveats({ left_out = [], not_started }: Report): string[] {
  const leftOut = left_out.map(
    ({ why, cases, names }) => `${count(cases, 'case')} ${leftOutReasons[why](listNames(names))}`,
  );
  return [
    leftOut.length > 0 && `Left out: ${leftOut.join('; ')}.`,
    not_started &&
      `Not this commit: with no \`start\`, passbar measured the service that was already running for ${listNames(not_started)}. ` +
        'The result says nothing about this change, unless you deployed it there first.',
  ].filter((caveat) => typeof caveat === 'string');
}

export const describeIgnored = (files: string[]): string =>
  `Ignored ${count(files.length, 'changed file')} that no agent or case is known to use`;

/** What a run cost and what it ran on, as labels and values. Facts that do not apply are left out. */
export function listRunFacts(report: Report): [string, string][] {
  const { cost, holdouts, reused } = report;
  const attempts = report.rows.flatMap((row) => row.attempts);
  const sandboxes = [...new Set(attempts.flatMap(({ sandbox }) => sandbox ?? []))];
  const cut = attempts.filter(({ judge }) => judge?.cut).length;
  const [k, chance] = Object.entries(report.pass_k).at(-1) ?? [];
  const facts: [string, string | false | undefined][] = [
    ['Agent cost', attempts.length > 0 && describeCost(cost.agent)],
    ['Judge cost', (cost.judge.tokens > 0 || cost.judge.usd !== 0) && describeCost(cost.judge)],
    ['User cost', cost.user && describeCost(cost.user)],
    ['Reused', reused > 0 && `${count(reused, 'attempt')} from earlier runs, not paid for again`],
    [
      'Reliability',
      Number(k) > 1 && `${percent(chance ?? null)} chance that ${k} attempts of a case all pass (pass^${k})`,
    ],
    [
      'Hold-outs',
      holdouts?.rate === null
        ? 'not measured'
        : holdouts &&
          `${whole(holdouts.passing)} of ${whole(holdouts.cases)} passing, ` +
            `rate ${percent(holdouts.rate)}, baseline ${percent(holdouts.baseline)}`,
    ],
    ['New rules', report.mode === 'check' && report.mutants && describeGuarded(report.mutants)],
    [
      'Not observed',
      report.unobserved &&
        `${showList(report.unobserved)} sent no request through the gateway, so calls and cost are as reported`,
    ],
    ['Models', formatVersions(report.models)],
    ['CLIs', formatVersions(report.cli_versions)],
    ['Sandbox', sandboxes.map((kind) => (kind === 'none' ? 'none (the agent could read the suite)' : kind)).join('; ')],
    ['Cut', cut > 0 && `${count(cut, 'transcript')} shortened for the judge`],
  ];
  return facts.flatMap(([label, value]) => (value ? [[label, value]] : []));
}

/** "2 errors (api): overloaded", with the reason of the last one. */
export function describeErrors({ attempts }: Pick<Row, 'attempts'>): string | undefined {
  const errors = attempts.filter(({ outcome }) => outcome === 'error');
  const sources = [...new Set(errors.map(({ error }) => error))].join(', ');
  const last = errors.at(-1);
  const turn = last?.failed_turn ? ` in turn ${last.failed_turn.number}` : '';
  return last && `${count(errors.length, 'error')} (${sources})${turn}: ${last.reason}`;
}

function describeChange(before: number, now: number): string {
  if (before === 0) return none;
  if (now >= 2 * before) return `${decimal(now / before)}×`;
  const size = whole(Math.abs(now / before - 1) * 100);
  return size === '0' ? '0' : `${now > before ? '+' : '−'}${size}%`;
}

/** The change in cost, tokens and time, as text. One that is unknown, or zero on both sides, is left out. */
export const listSpendChanges = (change: Pick<SpendChange, 'before' | 'now'> | undefined) =>
  limitNames.flatMap((limit) => {
    const { key, label } = spendKinds[limit];
    const format = (amount: number) => (limit === 'tokens' ? whole(amount) : formatSpend(limit, amount));
    const [before, now] = [change?.before[key], change?.now[key]];
    if (before == null || now == null || (before + now === 0 && limit !== 'latency')) return [];
    return { limit, label, before: format(before), now: format(now), change: describeChange(before, now) };
  });

export const listSpendRows = (change: Pick<SpendChange, 'before' | 'now'> | undefined): string[][] =>
  listSpendChanges(change).map(({ label, before, now, change }) => [label, before, now, change]);

/** From this many calls to one tool in an attempt, the agent is probably piecing an answer together. */
const manyCalls = 4;

interface Tool extends Pick<ToolUse, 'calls' | 'errors' | 'duration_ms'> {
  name: string;
  /** Case ids, by what was seen in them. */
  seen: Record<'many' | 'invalid' | 'denied' | 'blocked' | 'failed', Set<string>>;
}

function toolsOf(rows: Row[]): Tool[] {
  const tools = new Map<string, Tool>();
  for (const { id, attempts, expects_tool_errors } of rows) {
    for (const [name, use] of attempts.flatMap((attempt) => Object.entries(attempt.tools ?? {}))) {
      const tool = tools.get(name) ?? {
        name,
        calls: 0,
        errors: 0,
        duration_ms: 0,
        seen: { many: new Set(), invalid: new Set(), denied: new Set(), blocked: new Set(), failed: new Set() },
      };
      tools.set(name, tool);
      tool.calls += use.calls;
      tool.errors += use.errors;
      tool.duration_ms += use.duration_ms;
      if (use.calls >= manyCalls) tool.seen.many.add(id);
      if (expects_tool_errors) continue;
      if (use.invalid_arguments > 0) tool.seen.invalid.add(id);
      if (use.denied > (use.blocked ?? 0)) tool.seen.denied.add(id);
      if (use.blocked) tool.seen.blocked.add(id);
      if (use.errors > use.invalid_arguments + use.denied) tool.seen.failed.add(id);
    }
  }
  return [...tools.values()].sort((a, b) => b.calls - a.calls);
}

function hintsFor({ name, seen }: Tool): string[] {
  const hints: [Set<string>, string, string][] = [
    [
      seen.many,
      `was called ${manyCalls} or more times in one attempt`,
      'it, or the tool before it, may return too little',
    ],
    [seen.invalid, 'got invalid arguments', 'its description or schema may be unclear'],
    [seen.denied, 'was denied', 'add it to `allowed_tools` if the agent needs it'],
    [seen.blocked, "was blocked by a hook or the harness's permissions", '`allowed_tools` does not change that'],
    [seen.failed, 'failed where no error is expected', 'the prompt or its description may not say when to call it'],
  ];
  return hints
    .filter(([ids]) => ids.size > 0)
    .map(([ids, what, why]) => `${name} ${what} (${listNames([...ids])}): ${why}.`);
}

export const toolColumns = ['Tool', 'Calls', 'Errors', 'Time per call', 'Total time'];

/** A row of `toolColumns` for each tool, the busiest first, and what those figures suggest. */
export function summarizeToolUse(rows: Row[]): { table: string[][]; hints: string[] } {
  const tools = toolsOf(rows);
  return {
    table: tools.map(({ name, calls, errors, duration_ms }) => [
      name,
      whole(calls),
      whole(errors),
      duration(duration_ms / calls),
      duration(duration_ms),
    ]),
    hints: tools.flatMap(hintsFor),
  };
}
