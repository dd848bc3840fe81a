// What a month of pull requests to a plugin costs with `pr: impacted`, beside `pr: affected`. The real check runs on
// real commits, and the agent is simulated.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createSession } from '../../src/core/session.ts';
import { recordBaseline } from '../../src/flows/baseline/baseline.ts';
import { check } from '../../src/flows/check/check.ts';
import { seededRandom } from '../../src/gate/simulate.ts';
import { openBase } from '../../src/project/revision.ts';
import { renderTable } from '../../src/report/terminal/table.ts';
import { sum } from '../../src/stats/distribution.ts';
import { writeFileAtomic } from '../../src/system/files/write.ts';
import { percent, whole } from '../../src/text/figures.ts';
import { createPluginFiles, range, simulateClaudeCode, skillFile } from './plugin.ts';

const skills = 20;
const random = seededRandom(14);

/** Four in five pull requests edit one skill's body. One in nine, of every kind, breaks something. */
const month = range(100).map((number) => {
  const skill = Math.floor(random() * skills);
  const breaks = number % 9 === 0;
  const addLine = (text: string) => `${text}${breaks ? 'BROKEN' : `Note ${number}`}\n`;
  const describe = (text: string) =>
    text.replace('Use for', breaks ? `Use for topic-${(skill + 1) % skills}. Or for` : 'Use for, say,');
  const others = [
    { file: skillFile(skill), edit: describe },
    { file: 'CLAUDE.md', edit: addLine },
    { file: 'hooks/guard.sh', edit: addLine },
    { file: skillFile(skill, `more-${number}.md`), edit: addLine },
  ];
  const other = number % 5 === 4 ? others[Math.floor(number / 5) % others.length] : undefined;
  return { file: skillFile(skill), edit: addLine, ...other, isBody: !other, breaks };
});

async function runMonth(pr: string) {
  const root = mkdtempSync(join(tmpdir(), 'passbar-bench-'));
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com', ...args], { cwd: root });
  const commit = () => [git('add', '-A'), git('commit', '-qm', 'Change')];
  const log = { note() {}, progress() {} };
  const { signal } = new AbortController();
  const session = createSession({
    root,
    evals: 'evals',
    scripted: false,
    env: {},
    signal,
    log,
    createAgent: simulateClaudeCode,
  });
  const files = new Map(Object.entries(createPluginFiles(skills, pr)));
  for (const [file, text] of files) await writeFileAtomic(join(root, file), text);
  git('init', '-q');
  await recordBaseline(session);
  commit();

  const results = [];
  for (const [number, { file, edit, ...kind }] of month.entries()) {
    // A check remembers what blocked its branch before, so each pull request needs its own.
    git('switch', '-qc', `change-${number}`);
    await writeFileAtomic(join(root, file), edit(files.get(file) ?? ''));
    const { verdict, attempts = 0, cost } = await check(session, { base: await openBase(root, 'HEAD') });
    results.push({ ...kind, blocked: verdict !== 'pass', attempts, tokens: cost.agent.tokens });
    if (kind.breaks) {
      git('add', '-A');
      git('reset', '-q', '--hard');
    } else {
      files.set(file, readFileSync(join(root, file), 'utf8'));
      commit();
    }
  }
  rmSync(root, { recursive: true });
  return results;
}

const [affected, impacted] = [await runMonth('affected'), await runMonth('impacted')];
type Result = (typeof affected)[number];

const groups: [name: string, keep: (result: Result) => boolean, target: number][] = [
  ['Harmless body edits', ({ isBody, breaks }) => isBody && !breaks, 0.1],
  ['All body edits', ({ isBody }) => isBody, 0.1],
  ['All harmless changes', ({ breaks }) => !breaks, 0.3],
  ['The month', () => true, 0.3],
];
const rows = groups.flatMap(([name, keep, target]) =>
  (['attempts', 'tokens'] as const).map((key) => {
    const [before = 0, now = 0] = [affected, impacted].map((all) => sum(all.filter(keep).map((each) => each[key])));
    if (now > before * target) process.exitCode = 1;
    return [
      name,
      key,
      whole(before),
      whole(now),
      percent(now / before),
      `${percent(target)} ${now > before * target ? 'MISSED' : 'met'}`,
    ];
  }),
);
console.log(
  renderTable(['Pull requests', 'Cost', 'affected', 'impacted', 'Share', 'Target'], rows, {
    right: ['affected', 'impacted', 'Share'],
  }),
);

for (const [name, results] of Object.entries({ affected, impacted })) {
  const count = (breaks: boolean) => {
    const all = results.filter((each) => each.breaks === breaks);
    return `${all.filter(({ blocked }) => blocked).length} of ${all.length}`;
  };
  console.log(`${name}: blocked ${count(true)} regressions, and ${count(false)} harmless changes`);
}
if (affected.some(({ blocked }, index) => blocked && !impacted[index]?.blocked)) process.exitCode = 1;
