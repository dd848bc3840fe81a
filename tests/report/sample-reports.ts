const group = (name, rest = {}) => ({
  name,
  cases: 1,
  bar: 0.8,
  baseline: 1,
  rate: 1,
  interval: [0.6, 1],
  result: 'pass',
  ...rest,
});

export const attempt = (number, outcome, rest = {}) => ({
  number,
  outcome,
  score: { pass: 1, fail: 0, error: null }[outcome],
  answer: outcome === 'pass' ? 'They add up to 1,280.' : 'They add up to 900.',
  ...(outcome === 'fail' && { criterion: 'number: 1280' }),
  reason: outcome === 'fail' ? 'the answer holds 900' : '',
  tool_calls: 2,
  tool_errors: 0,
  tokens: 1500,
  usd: 0.004,
  duration_ms: 1200,
  ...rest,
});

/** `outcomes` is a letter an attempt: p, f or e. */
export function row(id, outcomes = 'ppp', rest = {}) {
  const attempts = [...outcomes].map((letter, n) => attempt(n + 1, { p: 'pass', f: 'fail', e: 'error' }[letter]));
  const amount = (letter) => outcomes.split(letter).length - 1;
  const [passes, runs] = [amount('p'), amount('p') + amount('f')];
  return {
    id,
    category: 'lookup',
    agent: 'orders',
    source: { file: 'evals/cases/orders.yaml', line: 7 },
    grader: 'checks',
    status: runs === 0 ? 'not_run' : passes === runs ? 'pass' : passes * 2 > runs ? 'flaky' : 'fail',
    pass: runs === 0 ? null : passes * 2 > runs,
    score: runs === 0 ? null : passes / runs,
    passes,
    runs,
    errors: amount('e'),
    baseline: { passes: 12, runs: 12, errors: 0 },
    change: 'held',
    attempts,
    ...rest,
  };
}

export const reason = (code, subject, message = `${subject} has a ${code}.`) => ({ code, subject, message });

export const report = ({ rows = [row('total')], ...rest } = {}) => ({
  format: 1,
  id: 'sample',
  version: 'sample',
  mode: 'check',
  scripted: false,
  started: '2026-12-01T09:30:00.000Z',
  duration_ms: 4200,
  verdict: 'pass',
  reasons: [],
  warnings: [],
  passed: rows.filter(({ pass }) => pass).length,
  total: rows.length,
  pass_k: { 1: 0.9, 3: 0.75 },
  categories: [group('lookup')],
  overall: group('overall'),
  cost: { agent: { tokens: 45_000, usd: 0.12 }, judge: { tokens: 3000, usd: 0.03 } },
  reused: 0,
  triggers: ['agent/system.md'],
  unapproved: [],
  approvals: [],
  models: { orders: ['claude-sonnet-5-6'] },
  cli_versions: {},
  rubric_versions: {},
  journal: null,
  rows,
  ...rest,
});

export const flip = (id, rest = {}) =>
  row(id, 'fffff', {
    change: 'flip',
    cause: 'pr',
    attribution: { base: { passes: 5, runs: 5 }, file: { path: 'agent/system.md', reverted: { passes: 5, runs: 5 } } },
    ...rest,
  });

/** A failed check whose flips are `flips`, beside a passing, a flaky and a fixed case. */
export const blocked = (flips = [flip('august-total')], rest = {}) =>
  report({
    verdict: 'fail',
    reasons: flips.map(({ id }) => reason('flip', id)),
    categories: [group('lookup', { rate: 0.5, interval: [0.25, 0.75], result: 'fail' }), group('refund')],
    overall: group('overall', { bar: 33 / 36, rate: 0.7, interval: [0.5, 0.85], result: 'warn' }),
    rows: [
      row('order-ids'),
      ...flips,
      row('退款说明', 'pfppp', { category: 'refund' }),
      row('no-id', 'ppp', { change: 'fixed', baseline: { passes: 2, runs: 12, errors: 0 } }),
    ],
    ...rest,
  });

export const weakening = (rest = {}) => ({ kind: 'lower_bar', subject: 'tone', before: '80%', after: '70%', ...rest });

export const approval = (rest = {}) => ({
  by: 'maintainer',
  at: '2026-11-30T10:00:00.000Z',
  note: 'Shorter answers are worth it.',
  accepted: [weakening()],
  confirmed: false,
  ...rest,
});

/** A report with `text` in every place that a user or a model can write to. */
export function filledWith(text) {
  const tools = { [text]: { calls: 9, errors: 3, invalid_arguments: 1, denied: 1, duration_ms: 5 } };
  const attempts = [
    attempt(1, 'fail', { answer: text, criterion: text, reason: text, model: text, tools }),
    attempt(2, 'error', { error: 'agent', reason: text }),
  ];
  const shared = { category: text, agent: text, source: { file: text, line: 1 }, errors: 1, attempts };
  const weakenings = [weakening({ subject: text, before: text, after: text })];
  const steps = [{ tool: text, text, error: text }, { text }];
  const contrast = {
    prompt: text,
    turn: { number: 2, of: 2, prompt: text },
    shared_calls: 1,
    now: steps,
    before: steps,
  };
  const rows = [
    flip(text, {
      ...shared,
      contrast,
      shared_id: text,
      attribution: { file: { path: text, reverted: { passes: 5, runs: 5 } } },
    }),
    row(`${text}2`, 'pf', { ...shared, change: 'unresolved', cause: 'unknown', attribution: { note: text } }),
    row(`${text}3`, 'ppf', { ...shared, shared_id: text, agent: `${text}2` }),
  ];
  return blocked([rows[0]], {
    version: text,
    rows,
    reasons: [reason('flip', text), reason('weakening', text, text)],
    warnings: [reason('one_off_miss', text, text)],
    categories: [group(text)],
    triggers: [text],
    models: { [text]: [text] },
    replay: {
      unchanged: 1,
      differences: [{ place: text, removed: [text], added: [text], cases: [text] }],
      notes: [text],
    },
    quarantined: [{ id: text, reason: text, until: '2027-03-01', state: 'active' }],
    accept: {
      names: [text],
      outdated: [{ id: text, criterion: text, reason: text }],
      offers: [],
      settings: { policy: { agents: {}, judge: null }, holdouts: [] },
    },
    accept_with: text,
    unapproved: weakenings,
    approvals: [approval({ by: text, at: text, note: text, accepted: weakenings })],
  });
}
