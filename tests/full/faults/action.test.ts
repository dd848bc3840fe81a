import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { seededRandom } from '../../../src/gate/simulate.ts';
import { modelKey } from '../../action/shop.ts';
import { tokenOf } from '../../support/github.ts';
import { runtimeToken } from '../../support/github-actions.ts';
import { concurrency, expectNothingLeft, listFiles, readLines, seeds } from './run.ts';
import { unreliableShop } from './unreliable-shop.ts';

// Each seed runs the Action three times with faults, in one of its modes.

const openIssues = async (hub) => (await hub.issues()).filter(({ state }) => state === 'open');

function expectWholeBaseline(text) {
  expect(Object.values(JSON.parse(text).cases).map(({ runs }) => runs)).toEqual([4, 4, 4]);
}

function expectWholeFiles(hub, { workspace }) {
  expectWholeBaseline(workspace.read('evals/baseline.json'));
  for (const report of listFiles(workspace.path('.passbar/reports')).filter((file) => file.endsWith('.json'))) {
    expect(JSON.parse(readFileSync(report, 'utf8')).rows).toHaveLength(3);
  }
  for (const branch of hub.git('for-each-ref', '--format=%(refname:short)', 'refs/heads').split('\n')) {
    for (const file of hub.git('ls-tree', '-r', '--name-only', branch).split('\n')) {
      if (file.endsWith('baseline.json')) expectWholeBaseline(hub.file(branch, file));
      if (file.endsWith('history.json')) expect(JSON.parse(hub.file(branch, file)).nights.length).toBeGreaterThan(0);
    }
  }
}

/** Only an attempt that was still being graded when the blow fell may be missing. */
function expectNoAttemptLost({ workspace, report, blow }) {
  if (blow === 'full disk') return;
  const entries = listFiles(workspace.path('.passbar/journal'))
    .flatMap(readLines)
    .map((line) => JSON.parse(line));
  const journaled = new Set(entries.map((entry) => `${entry.case} ${entry.attempt.number}`));
  const lost = [...new Set(readLines(join(workspace.home, 'verified')))].filter((attempt) => !journaled.has(attempt));
  expect(lost.length).toBeLessThanOrEqual(blow === 'none' ? 0 : concurrency);
  const reported = report?.rows.flatMap(({ attempts }) => attempts);
  if (reported) expect(reported).toHaveLength(entries.filter(({ harness }) => harness === 'head').length);
}

const readArtifact = ({ name, content }) => String(name.endsWith('.br') ? brotliDecompressSync(content) : content);

/** An artifact is whole or absent, and a comment links only to one that is there. */
async function expectWholeArtifacts(hub, pull) {
  for (const artifact of hub.artifacts) {
    if (artifact.name.endsWith('.json')) expect(JSON.parse(artifact.content).rows).toHaveLength(3);
    if (artifact.name.endsWith('.html')) expect(readArtifact(artifact)).toMatch(/<\/html>\n$/);
  }
  const posts = [...(await hub.comments(pull)), ...(await hub.issues())].map(({ body }) => body).join('\n');
  const pages = hub.artifacts.filter(({ name }) => name.endsWith('.html')).map(({ id }) => String(id));
  for (const [, id] of posts.matchAll(/\/artifacts\/(\d+)/g)) expect(pages).toContain(id);
}

function expectNoLeak(hub, { id, log, summary, outputs, workspace }) {
  const files = ['journal', 'reports'].flatMap((folder) => listFiles(workspace.path(`.passbar/${folder}`)));
  const places = {
    log: log.replace(/^::add-mask::.*/gm, ''),
    summary,
    requests: hub.requests.map(({ raw }) => raw).join('\n'),
    artifacts: hub.artifacts.map(readArtifact).join('\n'),
    files: [...files, outputs.report, outputs.html]
      .filter(Boolean)
      .map((file) => readFileSync(file, 'utf8'))
      .join('\n'),
  };
  const secrets = [modelKey, tokenOf('github-actions[bot]'), runtimeToken(id), 'dummy-signature'];
  const parts = secrets.flatMap((secret) => [secret.slice(0, 16), secret.slice(-16)]);
  expect(Object.keys(places).filter((place) => parts.some((part) => places[place].includes(part)))).toEqual([]);
}

test.runIf(process.platform === 'linux').each(seeds('1-6'))(
  'seed %i: faults never bring a wrong pass, a duplicate, a torn file or a leak',
  { timeout: 900_000 },
  async (seed) => {
    const site = await unreliableShop(seededRandom(seed));
    const { hub, world } = site;
    const mode = ['check', 'drift', 'baseline'][seed % 3];
    const pull = await site.propose({ 'agent/system.md': 'Be brief.' });
    const events = { check: () => hub.pullRequest(pull), drift: hub.schedule, baseline: () => hub.dispatch('topic') };
    world.broken = seed % 2 === 0;

    const inputs = { mode, note: 'A new model.', ...(mode === 'baseline' && { accept: 'all' }) };

    for (let run = 0; run < 3; run++) {
      const tip = hub.head('topic');
      const result = await site.runUnreliably(events[mode](), inputs);
      if (process.env.PASSBAR_FAULT_SEEDS)
        console.log(`outcome: ${mode}, ${result.blow}, ${result.outputs.verdict ?? 'no verdict'}`);

      if (result.code === 0) {
        if (mode === 'baseline') expect(hub.head('topic')).not.toBe(tip);
        else expect(world.broken).toBe(false);
        for (const row of result.report?.rows ?? []) expect(row.runs).toBeGreaterThanOrEqual(3);
      }
      if (mode !== 'baseline' && world.broken) expect(result.outputs.verdict).not.toBe('pass');
      expect((await hub.comments(pull)).length).toBeLessThanOrEqual(1);
      const open = await openIssues(hub);
      expect(open.length).toBeLessThanOrEqual(1);
      for (const { number } of open) {
        const bodies = (await hub.comments(number)).map(({ body }) => body);
        expect(bodies).toEqual([...new Set(bodies)]);
      }
      expectWholeFiles(hub, result);
      expectNoAttemptLost(result);
      await expectWholeArtifacts(hub, pull);
      expectNoLeak(hub, result);
      await expectNothingLeft(result.workspace);
    }

    // Whatever the faults left behind, the next run is right. So a gate that is always red cannot pass this test.
    site.calmDown(mode === 'drift' ? 'main' : 'topic');
    const { outputs } = await site.run(events[mode](), { inputs });
    expect(outputs.verdict).toBe(world.broken && mode !== 'baseline' ? 'fail' : 'pass');
    expect(await hub.comments(pull)).toHaveLength(Number(mode === 'check'));
    expect(await openIssues(hub)).toHaveLength(Number(mode === 'drift' && world.broken));
  },
);

test.runIf(process.platform === 'linux').each(seeds('1-4'))(
  'seed %i: faults never let a comment accept twice, too much, or without the right',
  { timeout: 900_000 },
  async (seed) => {
    const site = await unreliableShop(seededRandom(seed));
    const { hub } = site;
    site.calmDown('main');
    const pull = await site.propose({ 'agent/system.md': 'Be wrong.' });
    const checked = hub.head('topic');
    const comment = (login) => hub.comment(pull, `/passbar accept refund: It quotes ${modelKey}.`, login);
    expect((await site.check(pull)).outputs.verdict).toBe('fail');

    for (const login of ['stranger', 'maintainer', 'maintainer']) {
      const tip = hub.head('topic');
      const result = await site.runUnreliably(await comment(login), {}, 30);
      if (process.env.PASSBAR_FAULT_SEEDS)
        console.log(`outcome: ${login}, ${result.blow}, ${result.outputs.verdict ?? 'no verdict'}`);

      if (login === 'stranger') expect(hub.head('topic')).toBe(checked);
      if (result.code === 0) expect(hub.head('topic')).not.toBe(tip);
      expect(hub.git('log', '--format=', '--name-only', `${checked}..topic`)).toMatch(/^(evals\/baseline.json)?$/);
      const markers = (await hub.comments(pull)).flatMap(({ body }) => /^<!--.*/.exec(body) ?? []);
      expect(markers).toEqual([...new Set(markers)]);
      expectNoLeak(hub, result);
      await expectNothingLeft(result.workspace);
    }

    site.calmDown();
    const isAccepted = hub.head('topic') !== checked;
    expect((await site.check(pull)).outputs.verdict).toBe(isAccepted ? 'pass' : 'fail');
    if (!isAccepted) expect((await site.run(await comment('maintainer'))).code).toBe(0);
    const { refund, ...others } = JSON.parse(hub.file('topic', 'evals/baseline.json')).cases;
    expect(refund).toMatchObject({ passes: 0, approvals: [{ by: 'maintainer' }] });
    expect(Object.values(others).map(({ passes }) => passes)).toEqual([4, 4]);
  },
);
