import { expect, inject, onTestFinished, test } from 'vitest';
import { agentTypes } from '../../src/agents/registry.ts';
import { listDifferences } from '../../src/baseline/differences.ts';
import { parseBaseline, readBaseline } from '../../src/baseline/format.ts';
import { formatBaseline } from '../../src/baseline/layout.ts';
import { addWithoutWeakening } from '../../src/baseline/record.ts';
import { presets } from '../../src/core/policy.ts';
import { getSuiteFacts } from '../../src/flows/baseline/recorded.ts';
import { loadSuite } from '../../src/suite/load.ts';
import { copySample } from './sample.ts';

const inProcess = test.skipIf(inject('bundle'));

/** Plays a later release, whose defaults differ or which has new settings. It only works in process. */
function upgrade(defaults) {
  const before = { ...presets.standard };
  Object.assign(presets.standard, defaults);
  onTestFinished(() => {
    for (const key of Object.keys(defaults)) delete presets.standard[key];
    Object.assign(presets.standard, before);
  });
}

/** A project whose baseline has format 1. That baseline is the same with and without `runs: 3`. */
function recordedWith(settings = '') {
  const repo = copySample('gate-1');
  const config = repo.read('evals/passbar.yaml');
  const configure = (more) => repo.write({ 'evals/passbar.yaml': `${config}${more}\n` });
  configure(settings).commit();
  const record = async (...flags) => (await repo.cli(['baseline', '--new', ...flags])).code;
  async function check() {
    const { report } = await repo.report(['check', '--base', 'main']);
    return report.reasons.map(({ code, subject }) => `${code} ${subject}`);
  }
  return { ...repo, configure, record, check };
}

inProcess.each([
  ['', { runs: 2, confirm: 30 }],
  ['runs: 3\nconfirm: 17', { runs: 2, confirm: 30 }],
])('with the settings %j, new defaults %j are neither stale nor a weakening', async (settings, defaults) => {
  const repo = recordedWith(settings);
  upgrade(defaults);
  expect(await repo.check()).toEqual([]);
  expect(await repo.record()).toBe(0);
  expect(await repo.check()).toEqual([]);

  repo.commit();
  Object.assign(presets.standard, { runs: 1, confirm: 4 });
  expect(await repo.check()).toEqual([]);
});

test('a setting that the baseline does not have is read as its default', async () => {
  const repo = recordedWith();
  repo.edit('evals/baseline.json', ({ policy }) => delete policy.on_drift);
  repo.commit();
  expect(await repo.check()).toEqual([]);

  repo.configure('on_drift: warn');
  expect(await repo.check()).toEqual(['weakening on_drift']);
  expect(await repo.record('--base', 'main')).toBe(1);
});

inProcess('a lower value than the baseline has needs a note, even when it equals the new default', async () => {
  const repo = recordedWith();
  upgrade({ runs: 2 });
  repo.configure('runs: 2');
  expect(await repo.record()).toBe(1);
});

inProcess(
  'once a baseline knows that the config sets a rule, falling back to a lower default is a weakening',
  async () => {
    const repo = recordedWith('runs: 3');
    await repo.record();
    repo.commit();
    upgrade({ runs: 2 });
    repo.configure('');
    expect(await repo.check()).toEqual(['weakening runs']);
    expect(await repo.record()).toBe(1);
  },
);

test.each([
  ['confirm: 5', 5, ['weakening confirm']],
  ['', 80, ['weakening confirm']],
])('marking a rule as a default by hand in format 1 hides no weakening (%j)', async (settings, confirm, reasons) => {
  const repo = recordedWith('confirm: 80');
  repo.edit('evals/baseline.json', ({ policy }) => Object.assign(policy, { confirm: 80 }));
  repo.commit();
  repo.configure(settings);
  repo.edit('evals/baseline.json', ({ policy }) => Object.assign(policy, { confirm, is_default: { confirm: true } }));
  expect(await repo.check()).toEqual(reasons);
});

test.each([
  ['confirm: 5', ['weakening confirm']],
  ['', ['weakening confirm']],
])('deleting a rule from the baseline by hand hides no weakening (%j)', async (settings, reasons) => {
  const repo = recordedWith('confirm: 80');
  await repo.record();
  repo.commit();
  repo.configure(settings);
  repo.edit('evals/baseline.json', ({ policy }) => delete policy.confirm);
  expect(await repo.check()).toEqual(reasons);
});

test('a baseline stores only the settings that the config has', async () => {
  const repo = recordedWith();
  const agents = { bot: { type: 'module', module: 'agent/main.mjs' } };
  repo.write({ 'evals/passbar.yaml': JSON.stringify({ agents, pr: 'affected', calibration: { false_passes: 0 } }) });
  expect(await repo.record('--note', 'No bars.')).toBe(0);
  expect(repo.json('evals/baseline.json').policy).toEqual({
    pr: 'affected',
    calibration: { false_passes: 0 },
    agents: { bot: { type: 'module' } },
    judge: null,
  });
});

inProcess.each([[undefined], [['**']]])('a new default harness is no change for the harness %j', async (harness) => {
  const repo = recordedWith();
  repo.write({
    'evals/passbar.yaml': repo
      .read('evals/passbar.yaml')
      .replace('harness: [agent/**], ', harness ? 'harness: ["**"], ' : ''),
  });
  repo.edit('evals/baseline.json', ({ policy }) => Object.assign(policy.agents.bot, { harness: ['**'] }));
  repo.commit();
  const { defaultHarness } = agentTypes.module;
  agentTypes.module.defaultHarness = ['agent/**'];
  onTestFinished(() => void Object.assign(agentTypes.module, { defaultHarness }));
  expect(await repo.check()).toEqual([]);
  expect(await repo.record()).toBe(0);
  expect(await repo.check()).toEqual([]);
});

test.each(['', 'confirm: 17', 'confirm: 30'])(
  'a nightly run rewrites format 1 with the settings %j',
  async (settings) => {
    const repo = recordedWith(settings);
    const before = await readBaseline(repo.dir, 'evals');
    const now = await getSuiteFacts(await loadSuite(repo.dir, 'evals'));
    const lines = new Map([['waived', { ...before.cases.waived, passes: 8 }]]);
    const after = parseBaseline(formatBaseline(addWithoutWeakening(before, lines, now)), 'baseline.json');
    expect([after.cases.waived.passes, listDifferences(after, now)]).toEqual([8, []]);
  },
);
