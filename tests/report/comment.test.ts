import { expect, test } from 'vitest';
import { renderComment } from '../../src/report/markdown/comment.ts';
import { approval, attempt, blocked, flip, reason, report, row, weakening } from './sample-reports.ts';

const comment = (shown, options = {}) =>
  renderComment(shown, { limit: 65_000, runUrl: 'https://example.com/run/1', ...options });
const title = (shown) => comment(shown).split('\n')[0];
const unfolded = (shown) => comment(shown).split('<details>')[0];

test('a blocked pull request reads verdict, the finding, what to do, and then the table', () => {
  const text = unfolded(blocked());
  const places = [
    '## ❌ Evals failed: this change breaks august-total\n',
    'They add up to 900.',
    '`number: 1280`',
    '0 of 5 passed; the baseline has 12 of 12',
    'broken by agent/system.md: 0 of 5 here, 5 of 5 with that file reverted',
    '**What to do:** Fix or revert the change to agent/system.md.',
    '| Category | Required | Before | This change | Change | Result |',
    '| `lookup` | 80% | 100% | **50%** (25–75%) | −50 pts | ❌ fail, 1 case worse |',
  ].map((part) => text.indexOf(part));
  expect(places).not.toContain(-1);
  expect(places).toEqual(places.toSorted((a, b) => a - b));
});

test('fixed and flaky cases, errors, cost, reuse, sandbox and triggers are folded', () => {
  const attempts = [
    attempt(1, 'error', { error: 'api', reason: 'overloaded' }),
    attempt(2, 'pass', { sandbox: 'bubblewrap' }),
  ];
  const shown = blocked(undefined, { reused: 4 });
  shown.rows.push(row('slow', 'ep', { attempts }));
  const parts = [
    'no-id',
    '退款说明',
    '1 error (api): overloaded',
    '**Judge cost**: $0.03',
    '4 attempts from',
    'bubblewrap',
    '`agent/system.md`',
  ];
  for (const part of parts) {
    expect(comment(shown)).toContain(part);
    expect(unfolded(shown)).not.toContain(part);
  }
});

test('a flip that the base commit shares is not blamed on the pull request', () => {
  const text = comment(blocked([flip('total', { cause: 'drift', attribution: { base: { passes: 0, runs: 5 } } })]));
  expect(text).toContain('the base fails too, so it is not this change: 0 of 5 here, 0 of 5 on the base commit');
  expect(text).not.toContain('revert');
});

test('a category that meets its bar gets no green tick while it holds a flip', () => {
  expect(comment(blocked([flip('note', { category: 'refund' })]))).toMatch(
    /\| `refund` .*\| ⚠️ pass, but 1 case worse \|/,
  );
});

test('an unresolved case is named in the headline of a pass', () => {
  const rows = [row('steady'), row('wobbly', 'pfpfp', { change: 'unresolved' })];
  expect(title(report({ rows }))).toBe('## ✅ Evals passed: 2 of 2 cases passing; wobbly may have got worse');
});

test('a pass that excuses drift says so in its headline', () => {
  const excused = report({ rows: [flip('total', { cause: 'drift' })], warnings: [reason('drift', 'total')] });
  expect(title(excused)).toContain('0 of 1 case passing; the base fails too (total)');
});

test('a one-off miss is reported in the open', () => {
  const warnings = [reason('one_off_miss', 'total', 'total missed once, and the miss did not come back.')];
  expect(unfolded(report({ warnings }))).toContain('total missed once');
});

test('a missing key reads "not evaluated" and why', () => {
  const reasons = [reason('missing_key', 'orders', 'Set the secret.'), reason('not_run', 'overall')];
  const shown = report({ verdict: 'inconclusive', reasons, rows: [row('total', '')] });
  expect(title(shown)).toBe('## ⚠️ Evals not measured: there is no model key');
  expect(comment(shown)).toContain('Set the secret.');
  expect(comment(shown)).not.toContain('✅');
});

test('a check with nothing to run says so', () => {
  expect(title(report({ rows: [] }))).toBe('## ✅ Evals passed: no file of an agent and no case changed');
});

test.each(['disk_full', 'constructor'])('the unknown reason code %s still reads well', (code) => {
  const shown = report({ verdict: 'inconclusive', reasons: [reason(code, 'run', 'Free some space.')] });
  expect(title(shown)).toBe(`## ⚠️ Evals not measured: ${code.replace('_', ' ')}`);
  expect(unfolded(shown)).toContain('- Free some space.');
});

test('approvals say who accepted what and why, and whether GitHub confirms it', () => {
  const approvals = [approval(), approval({ by: 'owner', confirmed: true })];
  const text = unfolded(report({ approvals, unapproved: [weakening({ kind: 'case_removed', subject: 'total' })] }));
  expect(text).toContain('Approved by maintainer on 2026-11-30 (self-declared)');
  expect(text).toContain('Approved by owner on 2026-11-30 (confirmed by GitHub)');
  expect(text).toContain('> Shorter answers are worth it.');
  expect(text).toContain('| bars.tone | the required pass rate went from 80% to 70% |');
  expect(text).toMatch(/Needs approval[^#]*\| total \| the case.* was removed/);
});

test('an unknown price is not shown as zero', () => {
  const text = comment(report({ cost: { agent: { tokens: 9, usd: null }, judge: { tokens: 0, usd: 0 } } }));
  expect(text).toContain('cost unknown');
  expect(text).not.toContain('$0');
});

test.each([65_000, 4000, 500])('2,000 flips fit in %i bytes, keep the verdict and say what was left out', (limit) => {
  const attempts = [attempt(1, 'fail', { answer: '订单'.repeat(2000) })];
  const text = comment(blocked(Array.from({ length: 2000 }, (_, n) => flip(`case-${n}`, { attempts }))), { limit });
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(limit);
  expect(text).toMatch(/^## ❌ Evals failed: this change breaks 2,000 cases\n/);
  expect(text).toContain('left out');
  const shown = text.match(/^#### /gm)?.length;
  if (limit > 500) expect(text).toContain(`${(2000 - shown).toLocaleString('en')} more failing cases left out`);
});

test('the title tells apart this change, the base, a missing approval and what was not measured', () => {
  const shared = flip('total', { cause: 'unknown', attribution: { base_fails: true } });
  const weakened = report({ verdict: 'fail', reasons: [reason('weakening', 'tone')], unapproved: [weakening()] });
  const both = blocked(undefined, { unapproved: [weakening()] });
  both.reasons.push(reason('weakening', 'tone'));
  const stopped = report({ verdict: 'inconclusive', reasons: [reason('budget', 'run')] });
  expect([blocked([shared]), weakened, both, stopped].map(title)).toEqual([
    '## ❌ Evals failed: the base fails too (total)',
    '## ❌ Evals need approval: the change to bars.tone may let more failures through',
    '## ❌ Evals failed: this change breaks august-total; the change to bars.tone needs approval',
    '## ⚠️ Evals not measured: the budget stopped the run',
  ]);
  expect(comment(blocked(), { suite: 'shop/evals' })).toMatch(/^## ❌ Evals in `shop\/evals` failed: /);
});

test('the title leaves out a pass rate that fell through the cases that it names', () => {
  const reasons = [reason('reproduced_miss', 'august-total'), reason('broken_bar', 'overall')];
  expect(title(blocked(undefined, { reasons }))).toBe('## ❌ Evals failed: this change breaks august-total');
});

test('cases that broke in the same way are grouped, and each leads to its transcripts', () => {
  const failing = (id, criterion, tool) =>
    flip(id, {
      attempts: [attempt(1, 'fail', { criterion, answer: id, tools: tool && { [tool]: { calls: 1 } } })],
      base_attempts: [attempt(1, 'pass')],
    });
  const flips = [
    failing('a', 'number: 30'),
    failing('b', 'contains: no', 'refund'),
    failing('c&d)', 'number: 30'),
    failing('e', 'contains: sorry', 'refund'),
    { ...failing('f', 'number: 30'), cause: 'drift', attribution: {} },
  ];
  const text = comment(blocked(flips), { pageUrl: 'https://example.com/page' });
  const open = text.replace(/<details>[\s\S]*?<\/details>/g, '');
  expect([...open.matchAll(/^(#### ❌|\*\*In the same way:\*\*) \[`(.*)`\]/gm)].map((match) => match[2])).toEqual([
    'a',
    'c&d)',
    'b',
    'e',
    'f',
  ]);
  expect(open.match(/^#### /gm)).toHaveLength(3);
  expect(open).toContain('(https://example.com/page#case=c%26d%29)');
});

test('the line that accepts is offered only where it works, after the advice to edit an outdated case', () => {
  const accept = {
    names: ['august-total', 'bars.tone'],
    outdated: [{ id: 'august-total', criterion: 'number: 1280' }],
  };
  const shown = blocked(undefined, { accept, accept_with: 'passbar baseline --accept x' });
  expect(unfolded(shown)).toContain('accept it with `passbar baseline --accept x`');
  expect(comment(shown)).not.toContain('/passbar');
  expect(comment(shown, { canAccept: true })).toMatch(
    /first edit august-total \(evals\/cases\/orders.yaml:7\).*\n\n```text\n\/passbar accept august-total, bars.tone: WHY\n```/,
  );
  expect(comment(shown, { canAccept: true, suite: 'shop/evals' })).toContain(
    '\n/passbar shop/evals accept august-total,',
  );
});

test('quarantined cases are listed, and one that has recovered says so', () => {
  const quarantined = [
    { id: 'total', reason: 'Slow API', until: '2027-03-01', state: 'recovered', counts: { passes: 12, runs: 12 } },
  ];
  expect(unfolded(report({ quarantined }))).toContain('| `total` | 12 of 12 | 2027-03-01 | Slow API | has recovered');
});

test('replay says how many cases are unchanged, and shows what the model saw differently', () => {
  const differences = [{ place: 'the system prompt', removed: ['30 days'], added: ['60 days\n- x'], cases: ['total'] }];
  const shown = report({ rows: [row('total'), row('a'), row('b')], replay: { unchanged: 2, differences, notes: [] } });
  expect(title(shown)).toContain('; 2 of 3 cases send the model exactly what they sent before');
  expect(unfolded(shown)).toContain('**The system prompt**, in `total`\n\n```diff\n- 30 days\n+ 60 days\n+ - x\n```');
});

test('a case that names several agents shows them side by side', () => {
  const on = (agent) => ({ agent, shared_id: 'total' });
  const shown = blocked([flip('total@codex', on('codex'))]);
  shown.rows.unshift(row('total@claude', 'ppp', on('claude')));
  expect(unfolded(shown)).toContain('| Case | claude | codex |\n| :- | :- | :- |\n| `total` | ✅ 3 of 3 | ❌ 0 of 5 |');
});
