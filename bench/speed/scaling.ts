// Shows that a baseline and a check take time in proportion to their attempts, by timing them on two sizes of suite.

import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { whole } from '../../src/text/figures.ts';
import { messagesApi } from '../../tests/support/messages-api.ts';
import { writeSuite } from './programs.ts';
import { formatTiming, type Section, type Subject, type Timing, time, withFolder } from './time.ts';

const sizes = [1250, 5000] as const;
/** The most that an attempt of the larger suite may take, as a multiple of one of the smaller. */
const most = 1.2;

interface Step extends Timing {
  name: string;
  attempts: number;
  baseAttempts: number;
}

/** The system prompt is the change under test. The model fails each question that starts with it. */
const checks = [
  { name: 'A check with one flip', system: 'Question 1249' },
  { name: 'A check with all flipped', system: 'Question' },
];
const harmless = 'Be brief.';

async function timeSteps({ node, cli }: Subject, cases: number): Promise<Step[]> {
  let systems: string[] = [];
  const api = await messagesApi(
    ({ system, prompt }) => {
      systems.push(system);
      return prompt.startsWith(system) ? 'no' : 'ok';
    },
    { keepRequests: false },
  );
  const suite = writeSuite(cases, { agent: { system: 'system.md', harness: ['system.md'] } });

  return withFolder({ ...suite, 'system.md': harmless }, async (cwd) => {
    const git = (...args: string[]) =>
      execFileSync('git', ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com', ...args], { cwd });
    async function runStep(name: string, args: string[], wantedCode: number): Promise<Step> {
      console.error(`${name}, of ${whole(cases)} cases…`);
      systems = [];
      const timing = await time(node, [cli, ...args], cwd, api.env);
      if (timing.code !== wantedCode) throw new Error(`${name} exited with code ${timing.code}:\n${timing.stdout}`);
      const head = readFileSync(join(cwd, 'system.md'), 'utf8');
      return {
        ...timing,
        name,
        attempts: systems.length,
        baseAttempts: systems.filter((each) => each !== head).length,
      };
    }

    git('init', '-q', '-b', 'main');
    const steps = [await runStep('A full baseline', ['baseline'], 0)];
    git('add', '-A');
    git('commit', '-qm', 'Record the baseline');
    for (const { name, system } of checks) {
      writeFileSync(join(cwd, 'system.md'), system);
      steps.push(await runStep(name, ['check', '--base', 'main'], 1));
      // This removes the stored suspects, which would give the next check a head start.
      git('clean', '-qfdx');
    }
    return steps;
  }).finally(api.close);
}

export async function compareSizes(subject: Subject): Promise<Section> {
  const [fewer, more] = [await timeSteps(subject, sizes[0]), await timeSteps(subject, sizes[1])];
  const getMsEach = ({ seconds, attempts }: Step) => (seconds * 1000) / attempts;
  const missed: string[] = [];
  const rows = more.map((step, index) => {
    const smaller = fewer[index] as Step;
    const ratio = getMsEach(step) / getMsEach(smaller);
    const cpuRatio = (step.cpuSeconds / step.attempts / smaller.cpuSeconds) * smaller.attempts;
    if (ratio > most) missed.push(`${step.name}: over ${most} times as slow for each attempt`);
    const ratios = `${ratio.toFixed(2)}, ${cpuRatio.toFixed(2)}`;
    return [
      step.name,
      whole(step.attempts),
      whole(step.baseAttempts),
      formatTiming(step),
      `${getMsEach(step).toFixed(2)} ms`,
      ratios,
    ];
  });
  const [title, ratios] = [
    `${whole(sizes[1])} cases, on Node ${subject.version}`,
    `÷ ${whole(sizes[0])} cases: time, CPU`,
  ];
  return { columns: [title, 'Attempts', 'On the base', 'passbar', 'Each attempt', ratios], rows, missed };
}
