import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { brotliCompressSync, brotliDecompressSync } from 'node:zlib';
import { expect, onTestFailed, test } from 'vitest';
import { seededRandom } from '../../../src/gate/simulate.ts';
import { runCliInProcess } from '../../support/in-process.ts';
import { cleanEnv } from '../../support/machine.ts';
import * as invariants from './invariants.ts';
import { blows, expectNothingLeft, listFiles, readLines, seeds } from './run.ts';
import { chooseObservedScenario, chooseScenario, createProject } from './scenario.ts';
import { prompts, startWorld } from './world.ts';

// Each seed picks an agent, a conversation, a change and faults, and runs `passbar check` against the base commit.

/** The seconds of an attempt. Only a seed with hangs starts short, and it moves on when the machine is too slow for that. */
const timeouts = [3, 12, 48, 300];

/** What can happen to a recording's bytes. `at` is a random share of their length. */
const damage = {
  whole: (bytes) => bytes,
  cut: (bytes, at) => bytes.subarray(0, at * bytes.length),
  damaged: (bytes, at) => bytes.with(at * bytes.length, 255 - bytes.at(at * bytes.length)),
  // This one still unpacks.
  edited(bytes, at) {
    const plain = brotliDecompressSync(bytes);
    return brotliCompressSync(plain.with(at * plain.length, 55));
  },
};

async function prepare(choose, seed, timeout) {
  const random = seededRandom(seed);
  const scenario = choose(random);
  const world = await startWorld(random, scenario);
  const repo = createProject(scenario, world.url);
  // The baseline is not under test, and costs least in this process.
  const recorded = await runCliInProcess(['baseline'], { cwd: repo.dir, env: { ...cleanEnv(repo.home), ...repo.env } });
  expect(recorded.code, recorded.stdout + recorded.stderr).toBe(0);
  if (damage[scenario.recording]) {
    const [file] = listFiles(repo.path('.passbar/recordings'));
    writeFileSync(file, damage[scenario.recording](readFileSync(file), random()));
    repo.write({ '.passbar/journal': null });
  } else repo.write({ '.passbar': null });
  repo.propose(prompts[scenario.change], timeout);
  Object.assign(world, { deployed: prompts[scenario.change], answered: [], isCalm: false, isRecording: false });
  return { random, scenario, world, repo };
}

/** The blow comes soon after a random request, or in one run of five at a random time from the start. */
async function runCheck({ random, world, repo }, { blow = 'none', flags = [] }) {
  const journals = listFiles(repo.path('.passbar/journal'));
  const running = repo.cli(
    ['check', '--base', 'main', '--out', '.passbar/out.json', '--junit', '.passbar/out.xml', ...flags],
    repo,
  );
  let dealt = 'none';
  let timer;
  const dealAfter = (ms) => {
    timer = setTimeout(() => {
      dealt = blow;
      blows[blow](running.child);
    }, ms);
  };
  let countdown = random() < 0.2 ? -1 : Math.floor(random() ** 2 * 60);
  if (countdown < 0) dealAfter(random() * 2000);
  world.onRequest = () => countdown-- === 0 && dealAfter(random() * 40);
  const result = await running;
  clearTimeout(timer);
  const entries = listFiles(repo.path('.passbar/journal'))
    .filter((file) => !journals.includes(file))
    .flatMap(readLines)
    .map((line) => JSON.parse(line));
  const report = repo.has('.passbar/out.json') ? repo.json('.passbar/out.json') : undefined;
  return { ...result, blow: dealt, entries, report };
}

/** A hang makes one attempt time out, and a blocked process all that use it. Any other time-out is the machine's. */
function wasTooSlow({ world, entries }) {
  if (world.faults.some(({ fault }) => fault === 'block')) return false;
  const own = entries.filter((entry) => invariants.isTimeOut(entry) && entry.attempt.error === 'agent');
  return (
    own.length >
    world.faults.filter(({ role, server, fault }) => role === 'agent' && server !== 'model' && fault === 'hang').length
  );
}

const runs = [
  ...seeds('1-40').map((seed) => ['plain', seed, chooseScenario]),
  ...seeds('1-20').map((seed) => ['observed', seed, chooseObservedScenario]),
];

test.runIf(process.platform === 'linux').each(runs)(
  '%s, seed %i: faults bring no wrong verdict, and nothing is lost, leaked or left',
  { timeout: 1_800_000 },
  async (_family, seed, choose) => {
    const { hangs } = choose(seededRandom(seed));
    let run;
    onTestFailed(() =>
      console.log(seed, JSON.stringify(run?.scenario), run?.blow, run?.stdout, run?.stderr.slice(-1000)),
    );

    for (const timeout of hangs ? timeouts : timeouts.slice(-1)) {
      const setup = await prepare(choose, seed, timeout);
      run = { ...setup, timeout, ...(await runCheck(setup, setup.scenario)) };
      invariants.expectDocumentedExit(run);
      invariants.expectNoWrongPass(run);
      invariants.expectNoAttemptLost(run);
      invariants.expectNoLeak(run);
      await expectNothingLeft(run.repo);
      if (!wasTooSlow(run)) break;
    }
    invariants.expectNoFalseBlame(run);
    const { scenario, world, repo, blow, code, signal, timeout, entries } = run;
    const faults = world.faults.length;
    const onBase = entries.filter(({ harness }) => harness === 'base').length;
    const isUpset = entries.some(({ attempt }) => attempt.outcome === 'error' && attempt.error !== 'agent');
    if (faults === 0 && blow === 'none' && !isUpset && !entries.some(invariants.isTimeOut))
      invariants.expectRightVerdict(run);

    // Whatever the faults left in the journal, a calm run that reuses it is right.
    const resumed = scenario.resumes && scenario.rates.own === 0 && !hangs;
    if (resumed) {
      world.isCalm = true;
      run = { ...run, ...(await runCheck(run, { flags: ['--reuse'] })) };
      invariants.expectRightVerdict(run);
      await expectNothingLeft(repo);
    }
    const outcome = {
      seed,
      ...scenario,
      blow,
      timeout,
      faults,
      attempts: entries.length,
      onBase,
      replayed: entries.filter(({ attempt }) => attempt.reused).length,
      resumed,
      end: signal ?? code,
    };
    if (process.env.PASSBAR_FAULT_LOG) appendFileSync(process.env.PASSBAR_FAULT_LOG, `${JSON.stringify(outcome)}\n`);
  },
);
