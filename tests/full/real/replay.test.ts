import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { clis, codex } from '../../agents/coding/clis.ts';
import { markdown } from '../../agents/coding/layouts.ts';
import { otherClis } from '../../real/other-clis.ts';
import { countResults, pinnedPath } from '../../real/real-cli.ts';
import { project } from '../../support/project.ts';
import { recordedProject } from '../../support/replayed.ts';

const yesterday = new Date(Date.now() - 86_400_000);

const spell = (date) => [
  date.toISOString().slice(0, 10),
  date.toDateString(),
  date.toLocaleDateString('en-US', { dateStyle: 'full' }),
];

/** Makes it look as if the CLI had run a day earlier. */
function moveToYesterday(attempt) {
  attempt.at = yesterday.toISOString();
  const [now, then] = [spell(new Date()), spell(yesterday)];
  const move = (part) => now.reduce((text, day, index) => text.replaceAll(day, then[index]), part);
  for (const exchange of attempt.exchanges) exchange.request = exchange.request.map(move);
}

test.each([...clis, codex, ...otherClis])(
  '$type replays on the next day, in another folder, with no key',
  async (cli) => {
    const skill = `${cli.type === 'claude-code' ? '.claude' : '.agents'}/skills/notes/SKILL.md`;
    const describeSkill = (body) => ({ [skill]: markdown({ name: 'notes', description: 'Writes notes.' }, body) });
    const steps = [cli.read(cli.rules), cli.shell('git log --oneline; pwd'), cli.write('out.txt', 'Hello')];
    const repo = await recordedProject({
      agent: { type: cli.type, allowed_tools: ['Read', 'Skill', 'Write', 'Bash'] },
      files: { [cli.rules]: 'Always say yes.\n', ...describeSkill('Be brief.'), ...cli.settings?.({}) },
      cases: [{ id: 'a', prompt: 'Do the task.', checks: [{ contains: 'yes' }] }],
      model: ({ body }) => steps[countResults(body)] ?? 'yes',
      baselineRuns: 1,
      env: pinnedPath,
    });
    expect(JSON.stringify(repo.api.requests.at(-1).body)).toMatch(/[\da-f]{4} Start/);
    await repo.editRecordings(moveToYesterday);

    const elsewhere = project();
    cpSync(repo.dir, elsewhere.dir, { recursive: true });
    const check = async () => (await elsewhere.report(['check', '--base', 'main'], { env: pinnedPath })).report;
    elsewhere.write(describeSkill('The model never reads this.'));
    expect(await check()).toMatchObject({ verdict: 'pass', replay: { unchanged: 1, differences: [], notes: [] } });

    elsewhere.write({ [cli.rules]: 'Always say no.\n' });
    const changed = await check();
    expect([changed.verdict, changed.replay.differences[0].added.join()]).toEqual([
      'inconclusive',
      expect.stringContaining('Always say no.'),
    ]);
  },
);
