import { symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { claudeCode } from '../../../src/agents/coding/claude-code/cli.ts';
import { createUseFinder } from '../../../src/agents/coding/components/used.ts';
import { listComponents } from '../../../src/agents/registry.ts';
import { findAction } from '../../../src/core/transcript.ts';
import { project } from '../../support/project.ts';
import { layouts, markdown } from './layouts.ts';

const list = (files, plugins = undefined, type = 'claude-code') =>
  listComponents(project(files).dir, { type, plugins });
const manifest = { 'kit/.claude-plugin/plugin.json': { name: 'kit' } };

test.each(layouts)('the components of $name get the names that the CLI gives them', ({ files, plugins, names }) => {
  const { components, errors } = list(files, plugins);
  expect(components.map(({ name }) => name)).toEqual(names);
  expect(errors).toEqual([]);
});

test('a skill has its other names and the files beside it, also through a link', () => {
  const repo = project({
    'shared/notes/SKILL.md': markdown({ name: 'log' }),
    'shared/notes/a/b.md': '',
    '.claude/x': '',
  });
  symlinkSync('../shared', repo.path('.claude/skills'));
  symlinkSync('..', repo.path('shared/notes/a/loop'));
  expect(listComponents(repo.dir, { type: 'claude-code' }).components).toMatchObject([
    { name: 'notes', aliases: ['log'], file: '.claude/skills/notes/SKILL.md', files: ['.claude/skills/notes/a/b.md'] },
  ]);
});

test.each([
  [{ '.claude/settings.json': '{ broken' }, '.claude/settings.json is not valid JSON'],
  [{ 'kit/hooks/hooks.json': '{ broken' }, 'kit/hooks/hooks.json is not valid JSON'],
  [{ 'kit/agents/a.md': '---\nname: [a\ndescription: "b\n---\n' }, 'subagent kit/agents/a.md does not parse'],
  [{ 'kit/skills/a/SKILL.md': '---\ndescription: No end.\nThe body.' }, 'skill kit/skills/a/SKILL.md does not parse'],
  [{ 'kit/.claude-plugin/marketplace.json': { plugins: [{ name: 'x', source: '../..' }] } }, 'x of kit/'],
])('%j is an error that names the file', (files, words) => {
  expect(list({ ...manifest, ...files }, ['kit']).errors).toEqual([expect.stringContaining(words)]);
});

test('an entry of plugins with nothing to load is an error, and a plugin from elsewhere is named as skipped', () => {
  expect(list({ 'kit/notes.txt': '' }, ['kit']).errors).toEqual([expect.stringContaining('names kit, which has no')]);
  expect(list(layouts[3].files, ['.']).skipped).toEqual([expect.stringContaining('plugin far')]);
});

test("OpenCode's components come from its folders and from a config with comments", () => {
  const files = {
    '.claude/skills/notes/SKILL.md': markdown({ name: 'log' }),
    '.opencode/agents/team/review.md': markdown({ mode: 'subagent' }),
    'opencode.jsonc': '{ // Ours.\n"command": { "ship": { "template": "See http://x,}" }, }, "mcp": { "docs": {} } }',
  };
  expect(list(files, undefined, 'opencode')).toMatchObject({
    components: [{ name: 'log' }, { name: 'team/review' }, { frontMatter: { template: 'See http://x,}' } }],
    mcpServers: [{ name: 'docs' }],
    errors: [],
  });
});

describe('what a turn used', () => {
  const rule = 'Always start with the oldest change of the release';
  const files = {
    ...manifest,
    'kit/skills/notes/SKILL.md': markdown({ name: 'log' }, `# Notes\n${rule}.`),
    'kit/skills/notes-long/SKILL.md': markdown({}),
    'kit/agents/reviewer.md': markdown({ skills: 'notes, absent' }),
    'kit/commands/ship.md': markdown({}),
    'kit/commands/tell.md': markdown({}, 'Follow @kit/skills/notes/style.md'),
  };
  const call = (name, input, more = {}) => ({
    calls: [{ name, arguments: input, action: findAction(claudeCode.tools, { name, arguments: input }), ...more }],
  });
  test.each([
    [call('Skill', { skill: 'log' }), ['kit:notes model']],
    [call('Skill', { skill: 'simplify' }), ['simplify model']],
    [call('Skill', { skill: 'notes' }, { error: 'denied' }), []],
    [{ calls: [], slashCommand: 'kit:ship' }, ['kit:ship slash_command']],
    [{ calls: [], slashCommand: 'kit:tell' }, ['kit:tell slash_command', 'kit:notes read']],
    [call('Agent', { subagent_type: 'kit:reviewer' }), ['kit:reviewer model', 'kit:notes preload']],
    [{ calls: [], mainAgent: 'reviewer' }, ['kit:reviewer preload', 'kit:notes preload']],
    [call('Bash', { command: 'cat /plugins/kit/skills/notes-long/a.md' }), ['kit:notes-long read']],
    [call('Glob', { pattern: '**' }, { result: 'kit/skills/notes/SKILL.md' }), []],
    [{ calls: [], hookOutputs: [JSON.stringify({ context: `# Notes\n${rule}.` })] }, ['kit:notes read']],
  ])('%j', (evidence, used) => {
    const found = createUseFinder(list(files, ['kit']))(evidence);
    expect(found.map(({ name, by }) => `${name} ${by}`)).toEqual(used);
  });
});
