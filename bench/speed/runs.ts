// Compares `passbar run` with the floor, and with promptfoo if it is given.

import { type ApiRequest, messagesApi } from '../../tests/support/messages-api.ts';
import { floor, type Program, passbar, type Size } from './programs.ts';
import {
  divide,
  formatRatios,
  formatTiming,
  type Section,
  type Subject,
  type Timing,
  time,
  timeInTurns,
  withFolder,
} from './time.ts';

interface Work extends Size {
  latencyMs?: number;
  /** Every fifth request is answered 429, with `retry-after: 1`. */
  limited?: boolean;
}

interface Workload extends Work {
  name: string;
  repeats: number;
  /** The most that passbar may take, as a multiple of the floor. */
  most?: { seconds: number; megabytes?: number };
  withRival?: boolean;
}

const tight = { seconds: 1.25, megabytes: 1 };
const slow = { cases: 200, runs: 3, latencyMs: 200, withRival: true };
const [small, large] = ['10,000 attempts of 2,000 cases', '100,000 attempts'];

const workloads: Workload[] = [
  { name: '36 attempts', cases: 12, runs: 3, repeats: 11, most: { seconds: 1.5 }, withRival: true },
  { name: small, cases: 2000, runs: 5, repeats: 5, most: tight, withRival: true },
  { name: '10,000 attempts of 10,000 cases', cases: 10_000, runs: 1, repeats: 5, most: tight },
  {
    name: '2,500 conversations with tools',
    cases: 500,
    runs: 5,
    conversation: true,
    repeats: 3,
    most: { seconds: 1.25 },
  },
  { name: '600 attempts at 200 ms', ...slow, repeats: 3, most: { seconds: 1.05 } },
  {
    name: '2,000 attempts of a module at 200 ms',
    cases: 400,
    runs: 5,
    latencyMs: 200,
    module: true,
    repeats: 1,
    most: { seconds: 1.15 },
  },
  { name: '600 attempts, a fifth answered 429', ...slow, limited: true, repeats: 1, most: { seconds: 1.3 } },
  { name: large, cases: 20_000, runs: 5, repeats: 1 },
];

function reply({ limited, conversation, latencyMs }: Work, { number, body }: ApiRequest) {
  if (limited && number % 5 === 0) return { status: 429, retry_after: 1 };
  // A turn is four messages: the question, a call, its result and the answer.
  if (conversation && body.messages.length % 4 === 1)
    return { tool_calls: [{ name: 'find_order', arguments: { id: 7 } }] };
  return { text: 'ok', latency_ms: latencyMs };
}

/** Throws if the program loses an attempt, because its time would then mean nothing. */
export async function timeRun(node: string, program: Program, work: Work): Promise<Timing> {
  const api = await messagesApi((request) => reply(work, request), { keepRequests: false });
  return withFolder(program.files(work, api.url), async (folder) => {
    const timing = await time(node, program.command(work), folder, { ...api.env, ...program.env });
    const lost = work.cases * work.runs - program.passes(folder, timing.stdout);
    if (lost !== 0) throw new Error(`${program.name} lost ${lost} attempts.`);
    return timing;
  }).finally(api.close);
}

/** promptfoo runs once for each workload, and only on the first subject's Node. */
export async function compareRuns(subjects: Subject[], rival: Program | undefined, only: string): Promise<Section> {
  const columns = [
    'Work',
    'Node',
    'Floor',
    'passbar',
    '÷ floor: time, CPU, memory',
    'Target: time, memory',
    'promptfoo ÷ floor',
  ];
  const section: Section = { columns, rows: [], missed: [] };
  const earlier = new Map<Subject, Timing>();
  for (const workload of workloads.filter(({ name }) => name.includes(only))) {
    for (const subject of subjects) {
      const { name, most, repeats } = workload;
      const title = `${name}, on Node ${subject.version}`;
      console.error(`${title}…`);
      const measure = (program: Program) => () => timeRun(subject.node, program, workload);
      const [least, ours] = (await timeInTurns(repeats, [floor, passbar(subject.cli)].map(measure))) as [
        Timing,
        Timing,
      ];
      const theirs = rival && workload.withRival && subject === subjects[0] && (await measure(rival)());
      const ratios = divide(ours, least);
      section.rows.push([
        name,
        subject.version,
        formatTiming(least),
        formatTiming(ours),
        formatRatios(ratios),
        most ? `≤ ${Object.values(most).join(', ')}` : '',
        theirs ? formatRatios(divide(theirs, least)) : '',
      ]);

      if (ratios.seconds > (most?.seconds ?? Infinity)) section.missed.push(`${title}: time`);
      if (ratios.megabytes > (most?.megabytes ?? Infinity)) section.missed.push(`${title}: memory`);
      if (name === small) earlier.set(subject, ours);
      const mostSeconds = 10 * 1.2 * (earlier.get(subject)?.seconds ?? Infinity);
      if (name === large && (ours.seconds > mostSeconds || ours.megabytes >= 1024)) {
        section.missed.push(`${title}: over 20% slower for each attempt, or 1 GB or more`);
      }
    }
  }
  return section;
}
