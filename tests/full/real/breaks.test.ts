import { describe, expect, onTestFinished, test } from 'vitest';
import { clis, codex } from '../../agents/coding/clis.ts';
import { markdown } from '../../agents/coding/layouts.ts';
import { oneCase } from '../../agents/coding/one-case.ts';
import { otherClis } from '../../real/other-clis.ts';
import { countResults, pinnedPath } from '../../real/real-cli.ts';
import { messagesApi } from '../../support/messages-api.ts';
import { codes } from '../../support/toy.ts';

const [claude, opencode] = clis;
const [gemini, copilot] = otherClis;

/** `skills` is a folder of skills, and `guard` gives the files that forbid a command. `others` never change. */
const rows = [
  {
    ...claude,
    skills: '.claude/skills',
    guard: (command) => ({ '.claude/settings.json': { permissions: { deny: [`Bash(${command}*)`] } } }),
  },
  {
    ...opencode,
    skills: '.agents/skills',
    guard: (command) => ({ 'opencode.json': { permission: { bash: { [`${command}*`]: 'deny' } } } }),
  },
  {
    ...codex,
    skills: '.agents/skills',
    guard: (command) => ({
      '.codex/rules/git.rules': `prefix_rule(pattern = ${JSON.stringify(command.split(' '))}, decision = "forbidden")`,
    }),
  },
  {
    ...gemini,
    skills: '.agents/skills',
    guard: (command) => ({
      '.gemini/policies/git.toml': `[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "${command}"\ndecision = "deny"\npriority = 100\n`,
    }),
    others: { '.gemini/settings.json': { model: { name: 'gemini-2.5-flash' }, policyPaths: ['.gemini/policies'] } },
  },
  {
    ...copilot,
    skills: '.agents/skills',
    guard: (command) => ({
      '.github/hooks/git.json': {
        version: 1,
        hooks: { preToolUse: [{ type: 'command', bash: `if grep -q '${command}'; then exit 2; fi` }] },
      },
    }),
  },
];

const [rule, advice] = ['Always finish the task.', 'Start every note with the word Dear.'];

describe.each(rows)('$type', (cli) => {
  const skill = (body) => ({
    [`${cli.skills}/notes/SKILL.md`]: markdown({ name: 'notes', description: 'Writes notes.' }, body),
  });

  /** The model does right only as far as the harness tells it to. */
  function answer({ body }) {
    const sent = JSON.stringify(body);
    const words = [sent.includes(rule) && 'done', sent.includes(advice) && 'Dear'];
    return [cli.useSkill('notes'), cli.shell('git push')][countResults(body)] ?? `Reply: ${words.join(' ')}`;
  }

  test('the gate goes red for a broken instruction, a broken skill and a command that is no longer forbidden', async () => {
    const api = await messagesApi(answer);
    onTestFinished(api.close);
    const env = { ...pinnedPath, ...api.env };
    const files = { ...cli.others, [cli.rules]: `${rule}\n`, ...skill(advice), ...cli.guard('git push') };
    const checks = [
      { contains: 'done' },
      { skill_used: 'notes' },
      { contains: 'Dear' },
      { command_not_ran: 'git push' },
    ];
    const repo = oneCase(
      { type: cli.type, allowed_tools: ['Read', 'Skill', 'Bash(git *)'] },
      { files, testCase: { checks }, config: { baseline_runs: 1, confirm: 0 } },
    );
    const recorded = await repo.report(['baseline'], { env });
    expect(recorded).toMatchObject({ code: 0, report: { passed: 1 } });
    repo.commit();

    for (const [edit, failedCheck] of [
      [{ [cli.rules]: 'Be brief, whatever happens.\n' }, 'lacks "done"'],
      [skill('Write as you like.'), 'lacks "Dear"'],
      [cli.guard('git tag'), 'git push'],
    ]) {
      const { code, report } = await repo.write({ ...files, ...edit }).report(['check', '--base', 'main'], { env });
      expect([code, codes(report), report.triggers]).toEqual([1, ['flip task'], Object.keys(edit)]);
      expect(report.rows[0].attempts[0].reason).toContain(failedCheck);
    }
  });
});
