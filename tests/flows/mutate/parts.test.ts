import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { collectRules, keepChangedRules } from '../../../src/flows/mutate/rules/collect.ts';
import { removeFromFiles } from '../../../src/flows/mutate/rules/rule.ts';
import { editProject } from '../../../src/project/checkout.ts';
import { openBase, openWorkingTree } from '../../../src/project/revision.ts';
import { loadSuite } from '../../../src/suite/load.ts';
import { project } from '../../support/project.ts';

const hook = (command) => ({ type: 'command', command });
const settings = (...commands) =>
  JSON.stringify({ model: 'x', hooks: { PreToolUse: [{ matcher: 'Bash', hooks: commands.map(hook) }] } }, null, 2);

function harness() {
  const repo = project({
    'AGENTS.md': '# Rules\n\n- Run the tests.\n',
    '.claude/skills/notes/SKILL.md': '---\nname: notes\ndescription: Writes notes.\n---\nUse the past tense.\n',
    '.claude/skills/notes/fill.py': '',
    '.claude/skills/notes/evals/answers.md': 'The answer is 4.\n',
    '.claude/agents/reviewer.md': '---\nname: reviewer\ndescription: Reviews.\n---\nBe strict.\n',
    '.claude/settings.json': settings('sh .claude/guard.sh', 'true'),
    '.claude/guard.sh': 'exit 2\n',
    '.mcp.json': { mcpServers: { tracker: { command: 'node' } } },
    'evals/passbar.yaml': { agents: { coder: { type: 'claude-code' } } },
    'evals/cases/a.json': { id: 'a', prompt: 'Hi', expected: 'ok' },
  });
  symlinkSync('AGENTS.md', join(repo.dir, 'CLAUDE.md'));
  repo.commit('start');
  const collect = async () => {
    const suite = await loadSuite(repo.dir, 'evals');
    return { suite, ...(await collectRules(suite, { agents: ['coder'], listTools: async () => [] })) };
  };
  return { repo, collect };
}

const show = (rules) => rules.map(({ kind, file, line, text }) => `${kind} ${file}:${line} ${text}`);

describe("the rules of a coding CLI's harness", () => {
  it('are its text, once for linked files, and its skills, subagents, hooks and servers', async () => {
    const { rules, leftOut } = await harness().collect();
    expect(show(rules)).toEqual([
      'text .claude/agents/reviewer.md:5 Be strict.',
      'text .claude/skills/notes/SKILL.md:5 Use the past tense.',
      'text AGENTS.md:3 Run the tests.',
      'skill .claude/skills/notes/SKILL.md:1 notes: Writes notes.',
      'subagent .claude/agents/reviewer.md:1 reviewer: Reviews.',
      'hook .claude/settings.json:8 PreToolUse Bash: sh .claude/guard.sh',
      'hook .claude/settings.json:12 PreToolUse Bash: true',
      expect.stringMatching(/^tool \.mcp\.json:\d tracker/),
    ]);
    expect(leftOut).toEqual(['.claude/skills/notes/evals/answers.md']);
  });

  it('are removed from a copy, which gets them back with its next edit', async () => {
    const { suite, rules } = await harness().collect();
    const copy = await openWorkingTree(suite.project).checkout();
    const read = (file) => readFileSync(join(copy.root, file), 'utf8');
    try {
      const { paths } = await editProject(
        copy,
        suite.project,
        removeFromFiles([rules[2], rules[3], rules[5], rules[7]]),
      );
      expect(paths.filter((path) => path.includes('notes'))).toEqual([]);
      expect(read('CLAUDE.md')).toBe('# Rules\n\n');
      expect(read('.claude/settings.json').trim()).toBe(settings('true'));
      expect(JSON.parse(read('.mcp.json'))).toEqual({ mcpServers: {} });
      await copy.edit(new Map());
      expect(read('CLAUDE.md') + read('.claude/skills/notes/SKILL.md')).toMatch(/Run the tests.*past tense/s);
    } finally {
      await copy.remove();
    }
  });

  it('include a skill whose folder is a link', async () => {
    const { repo, collect } = harness();
    repo.write({ 'shared/poems/SKILL.md': '---\nname: poems\n---\nRhyme.\n' });
    symlinkSync('../../shared/poems', repo.path('.claude/skills/poems'));
    const { suite, rules } = await collect();
    const own = rules.filter(({ file }) => file.includes('poems'));
    expect(show(own)).toEqual(['text shared/poems/SKILL.md:4 Rhyme.', 'skill .claude/skills/poems/SKILL.md:1 poems']);
    const copy = await openWorkingTree(suite.project).checkout();
    try {
      expect((await editProject(copy, suite.project, removeFromFiles([own[1]]))).paths).not.toContain(
        'shared/poems/SKILL.md',
      );
      await copy.edit(new Map());
      expect(readFileSync(join(copy.root, '.claude/skills/poems/SKILL.md'), 'utf8')).toContain('Rhyme');
    } finally {
      await copy.remove();
    }
  });

  it("are new when a change edits a hook's script or a description, and not when it renames a file", async () => {
    const { repo, collect } = harness();
    repo.git('mv', '.claude/agents/reviewer.md', '.claude/agents/checker.md');
    repo.write({
      '.claude/guard.sh': 'exit 0\n',
      '.claude/settings.json': settings('echo new', 'sh .claude/guard.sh', 'true'),
      '.claude/skills/notes/SKILL.md':
        '---\nname: notes\ndescription: Writes release notes.\n---\nUse the past tense.\n',
    });
    const { suite, rules } = await collect();
    const changed = await keepChangedRules(suite, rules, await openBase(repo.dir, 'HEAD'));
    expect(changed.map(({ text }) => text)).toEqual([
      'notes: Writes release notes.',
      'reviewer: Reviews.',
      'PreToolUse Bash: echo new',
      'PreToolUse Bash: sh .claude/guard.sh',
    ]);
  });
});
