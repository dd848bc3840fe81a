// The real check runs on real commits, with the real recorder. The agent and its model are simulated in this process.

import { linkSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createSession, type Session, systemClock } from '../../src/core/session.ts';
import { answerOnly } from '../../src/core/transcript.ts';
import { recordBaseline } from '../../src/flows/baseline/baseline.ts';
import { check } from '../../src/flows/check/check.ts';
import { run } from '../../src/flows/run/run.ts';
import { type Random, seededRandom } from '../../src/gate/simulate.ts';
import { openBase } from '../../src/project/revision.ts';
import { likeTuned } from '../accuracy/scenarios.ts';
import { caseIds, createRepository } from './repository.ts';

export interface CheckResult {
  kind: 'other' | 'code' | 'prompt';
  isBroken: boolean;
  blocked: boolean;
  paid: number;
}

interface Push {
  files: Record<string, string>;
  isBroken: boolean;
}

function shuffle<T>(items: T[], random: Random): T[] {
  return items
    .map((item) => ({ item, order: random() }))
    .sort((a, b) => a.order - b.order)
    .map(({ item }) => item);
}

/** Five of each kind that can break something do so in their second push, and mend it in their third. */
function planPulls(random: Random, steady: string[]) {
  const ofKind = (kind: CheckResult['kind'], count: number) =>
    Array.from({ length: count }, (_, index) => ({ kind, index }));
  return shuffle([...ofKind('other', 35), ...ofKind('code', 38), ...ofKind('prompt', 27)], random).map(
    ({ kind, index }, number) => {
      const victim = kind !== 'other' && index < 5 ? steady[Math.floor(random() * steady.length)] : undefined;
      let wording = 0;
      const pushes = [0, 1, 2].map((push): Push => {
        const isBroken = victim !== undefined && push === 1;
        if (push > 0 && (2 * index + push) % 3 === 0) wording += 1;
        const text = `Change ${number}.${kind === 'prompt' ? wording : push}${isBroken ? ` Spoil ${victim}.` : ''}`;
        const file = { other: 'README.md', code: 'app/main.mjs', prompt: 'app/prompt.md' }[kind];
        const beside: Push['files'] = kind === 'prompt' ? { 'app/main.mjs': `// Change ${number}.${push}` } : {};
        return { files: { [file]: `// ${text}`, ...beside }, isBroken };
      });
      return { kind, pushes };
    },
  );
}

export async function runMonth(seed: number, reuse: boolean): Promise<CheckResult[]> {
  const random = seededRandom(seed);
  const rates = new Map(likeTuned(caseIds.length)(random).map((rate, index) => [caseIds[index] as string, rate]));
  const pulls = planPulls(
    random,
    caseIds.filter((id) => (rates.get(id) ?? 0) > 0.9),
  );
  const { root, git, commit, remove } = await createRepository({ 'app/main.mjs': '', 'app/prompt.md': '' }, { reuse });
  let [paid, days, runs] = [0, 0, 0];

  const createAgent: Session['createAgent'] = (_, { root: folder }) => {
    const [code, system] = ['main.mjs', 'prompt.md'].map((file) => readFileSync(join(folder, 'app', file), 'utf8')) as [
      string,
      string,
    ];
    function askModel(id: string): string {
      paid += 1;
      return !system.includes(`Spoil ${id}.`) && random() < (rates.get(id) ?? 0) ? 'yes' : 'no';
    }
    return {
      start: async ({ caseId, tape }) => ({
        async send({ prompt }) {
          const request = { path: '/v1/messages', body: { system, messages: [prompt] } };
          const reply = tape && 'play' in tape ? tape.play(request)?.body : askModel(caseId);
          if (tape && 'record' in tape) tape.record(request)({ status: 200, body: reply ?? '' });
          return answerOnly(code.includes(`Spoil ${caseId}.`) ? 'spoiled' : (reply ?? 'refused'));
        },
        async close() {},
      }),
      async close() {},
    };
  };

  /** Gives a run the recordings that the Action would, and returns the one that it made. */
  async function withRecordings(readable: string[], work: (session: Session) => Promise<unknown>): Promise<string[]> {
    const folder = join(root, '.git/recordings', `${runs++}`);
    mkdirSync(folder, { recursive: true });
    for (const [index, file] of readable.entries()) linkSync(file, join(folder, `${999 - index}-given.json.br`));
    const clock = { ...systemClock, now: () => Date.now() + days * 86_400_000 };
    const shared = {
      root,
      evals: 'evals',
      scripted: false,
      env: {},
      signal: new AbortController().signal,
      clock,
      createAgent,
    };
    await work(createSession({ ...shared, log: { note() {}, progress() {} }, recordings: { folder, notes: [] } }));
    rmSync(join(root, '.passbar/journal'), { recursive: true, force: true });
    return readdirSync(folder).flatMap((name) => (name.includes('given') ? [] : join(folder, name)));
  }

  let ofMain = await withRecordings([], (session) => recordBaseline(session));
  await commit();
  const results: CheckResult[] = [];
  for (const [number, { kind, pushes }] of pulls.entries()) {
    if (Math.floor(number * 0.3) > days) {
      days += 1;
      ofMain = await withRecordings([], (session) => run(session));
    }
    git('switch', '-qc', `change-${number}`);
    let own: string[] = [];
    // The last check is the merge queue's.
    for (const { files, isBroken } of [...pushes, { files: {}, isBroken: false }]) {
      await commit(files);
      const before = paid;
      const made = await withRecordings([...own, ...ofMain], async (session) => {
        const { verdict } = await check(session, { base: await openBase(root, 'main') });
        results.push({ kind, isBroken, blocked: verdict !== 'pass', paid: paid - before });
      });
      own = [...made, ...own];
    }
    git('branch', '-f', 'main');
    ofMain = [...own, ...ofMain];
  }
  remove();
  return results;
}
