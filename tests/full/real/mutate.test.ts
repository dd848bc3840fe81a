import { expect, test } from 'vitest';
import { clis } from '../../agents/coding/clis.ts';
import { pinnedPath } from '../../real/real-cli.ts';
import { messagesApi } from '../../support/messages-api.ts';
import { project } from '../../support/project.ts';

const [claude] = clis;
const hook = (command) => ({ type: 'command', command });
const skill = (name) => `---\nname: ${name}\ndescription: Writes ${name}.\n---\n`;

test('Claude Code runs without each kind of rule', async () => {
  const api = await messagesApi(({ body }) => {
    const sent = JSON.stringify(body);
    if (!sent.includes('tool_result')) return claude.shell('echo hello');
    return sent.includes('Use metres') && sent.includes('Writes minutes') ? 'ok' : 'no';
  });
  const repo = project({
    'CLAUDE.md': '- Use metres.\n- Sign off.\n',
    '.claude/skills/minutes/SKILL.md': skill('minutes'),
    '.claude/skills/poems/SKILL.md': skill('poems'),
    '.claude/settings.json': { hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [hook('exit 2'), hook('true')] }] } },
    'evals/passbar.yaml': { agents: { coder: { type: 'claude-code', allowed_tools: ['Bash', 'Skill'] } }, runs: 1 },
    'evals/cases/a.json': { id: 'a', prompt: 'Go.', expected: 'ok', checks: [{ hook_blocked: { tool: 'Bash' } }] },
  });
  repo.commit();
  const { report } = await repo.report(['mutate'], { env: { ...pinnedPath, ...api.env } }).finally(api.close);
  expect(report.mutants.map(({ text, status, note = '' }) => `${text} ${status}${note}`)).toEqual([
    'Use metres. caught',
    'Sign off. survived',
    'minutes: Writes minutes. caught',
    'poems: Writes poems. survived',
    'PreToolUse Bash: exit 2 caught',
    'PreToolUse Bash: true survived',
  ]);
}, 600_000);
