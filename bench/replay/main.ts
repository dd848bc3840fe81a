// What a month of pull requests pays with replay and without it, and how long a replay takes.

import { sum } from '../../src/stats/distribution.ts';
import { percent, whole } from '../../src/text/figures.ts';
import { type CheckResult, runMonth } from './month.ts';
import { timeReplay } from './timing.ts';

const paid = (checks: CheckResult[]) => sum(checks.map((each) => each.paid));
const blocked = (checks: CheckResult[]) => `${checks.filter((each) => each.blocked).length} of ${checks.length}`;

const seconds = await timeReplay();
console.log(`Replaying 180 attempts of a module agent: ${seconds.toFixed(1)} s (target: at most 15 s)`);

const seed = Number(process.argv[2] ?? 1);
const [live, replayed] = [await runMonth(seed, false), await runMonth(seed, true)];
const row = (name: string, describe: (checks: CheckResult[]) => string) => [name, describe(live), describe(replayed)];
const ofKind = (kind: string) => (checks: CheckResult[]) => whole(paid(checks.filter((each) => each.kind === kind)));
const rows = [
  ['', 'Without replay', 'With replay'],
  row('Attempts paid', (checks) => whole(paid(checks))),
  row('35 that touch no harness', ofKind('other')),
  row('38 that change code', ofKind('code')),
  row('27 that change the requests', ofKind('prompt')),
  row('Broken commits blocked', (checks) => blocked(checks.filter(({ isBroken }) => isBroken))),
  row('Harmless commits blocked', (checks) => blocked(checks.filter(({ isBroken }) => !isBroken))),
];
console.log(rows.map((cells) => `| ${cells.join(' | ')} |`).join('\n'));

const share = paid(replayed) / paid(live);
const missed = live.filter((each, at) => each.isBroken && each.blocked && !replayed[at]?.blocked).length;
console.log(`Share paid: ${percent(share)} (target: at most 25%). Missed only with replay: ${missed} (target: 0).`);
if (share > 0.25 || missed > 0 || seconds > 15) process.exitCode = 1;
