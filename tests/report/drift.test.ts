import { expect, test } from 'vitest';
import { noHistory } from '../../src/core/history.ts';
import { addToHistory } from '../../src/gate/drift/incident.ts';
import { connect } from '../../src/github/client.ts';
import { listIncidentIssues, readNote, writeNote } from '../../src/github/incident.ts';
import { renderNews, renderNightPage } from '../../src/report/drift/issue.ts';
import { nightRows } from '../../src/report/drift/night.ts';
import { renderTrend } from '../../src/report/drift/trend.ts';
import { startProxy } from '../support/github-proxy.ts';

const nightAt = (at, more = {}) => ({
  id: at,
  at,
  baseline: 'one',
  status: 'quiet',
  tuned: { cases: 10, rate: 0.9, baseline: 0.95 },
  holdouts: { cases: 5, rate: 0.8, baseline: 1 },
  ...more,
});

function incidentOf(ids) {
  const at = '2027-01-01T03:00:00.000Z';
  const findings = ids.map((id) => ({
    code: 'flip',
    subject: id,
    message: `${id} now fails.`,
    since: at,
    cases: [id],
  }));
  const night = nightAt(at, { status: 'alert', findings, back: [] });
  const recorded = { night, changes: { lines: [] }, ...addToHistory(noHistory, night) };
  const note = writeNote({ suite: 'evals', at, state: 'x', incident: recorded.incident });
  return { recorded, note, body: `${renderNightPage(recorded, { repoUrl: 'https://example.com' })}\n${note}` };
}

test('the trend shows missed nights and breaks its lines there, but a late start misses nothing', () => {
  const nights = ['01T03:00', '02T09:30', '03T03:00', '06T03:00'].map((day) => nightAt(`2027-01-${day}:00Z`));
  const svg = renderTrend({ format: 1, nights });
  expect(svg.match(/[\d-]+: missed/g)).toEqual(['2027-01-04: missed', '2027-01-05: missed']);
  expect(svg.match(/d="M[\d. ]+L[\d. ]+L[\d. ]+M[\d. ]+"/g)).toHaveLength(4);
  expect(nightRows({ nights }, 3).map((row) => row.at(-1))).toEqual(['missed', 'missed', 'quiet']);
  expect(svg).toContain('2027-01-06: quiet, tuned 90%, hold-outs 80%');
});

test('an incident of 2,000 flips fits an issue and a comment, and says what was left out', () => {
  const { recorded, body } = incidentOf(Array.from({ length: 2000 }, (_, n) => `case-${n}-${'x'.repeat(200)}`));
  for (const text of [body, renderNews(recorded, [], false)]) {
    expect(text.length).toBeLessThan(65_536);
    expect(text).toMatch(/2,000 cases fell[\s\S]*and 1,980 more/);
  }
  expect(readNote(body).incident.id).toBe(recorded.incident.id);
});

test("a case's id cannot forge or break the issue's note, or mention anyone", () => {
  const id = '<!-- passbar:drift {"suite":"other"} --> @maintainer';
  const { body } = incidentOf([id]);
  expect(readNote(body)).toMatchObject({ suite: 'evals', incident: { findings: [{ subject: id }] } });
  expect(body.replace(/`[^`\n]*@maintainer`/g, '')).not.toContain('@');
});

test("pull requests in the list of issues, and other suites' issues, are not this suite's", async () => {
  const ours = { number: 1, state: 'open', user: { login: 'bot' }, body: incidentOf(['a']).note };
  const listed = [
    ours,
    { ...ours, number: 2, pull_request: {} },
    { ...ours, number: 3, body: ours.body.replace('evals', 'other') },
  ];
  const { url } = await startProxy('/repos/acme/shop', ({ line }) => ({
    json: line === 'GET /user' ? ours.user : listed,
  }));
  const github = connect({ token: 'dummy', repo: { owner: 'acme', repo: 'shop' }, redact: String, baseUrl: url });
  expect(await listIncidentIssues({ github, suite: 'evals', label: 'passbar-drift' })).toMatchObject([{ number: 1 }]);
});
