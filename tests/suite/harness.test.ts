import { expect, test } from 'vitest';
import { listNamedFiles } from '../../src/agents/registry.ts';
import { indexProjectFiles, isSuiteFile } from '../../src/project/files.ts';
import { openHarness } from '../../src/project/harness.ts';
import { createGlobMatcher } from '../../src/text/globs.ts';
import { project } from '../support/project.ts';

const harnessFiles = async (root, dir, agent) => openHarness(await indexProjectFiles(root, dir), agent).files;

test.each([
  [['agent/**'], 'agent/.hidden/a.md', true],
  [['./agent/'], 'agent/a/b.md', true],
  [['.claude'], '.claude/settings.json', true],
  [['agent'], 'agents/a.md', false],
  [['agent/*'], 'agent/a/b.md', false],
  [['*.md'], 'docs/a.md', false],
  [['agent/**', '!agent/*.md'], 'agent/README.md', false],
  [['**', '!docs', 'docs/rules.md'], 'docs/rules.md', true],
  [['!docs/**'], 'src/a.ts', true],
  [['app/(shop)/[id].md'], 'app/(shop)/[id].md', true],
  [[], 'a', false],
])('%j against %s', (globs, path, matches) => {
  expect(createGlobMatcher(globs)(path)).toBe(matches);
});

test.each([
  [['**'], '../other/a.md', false],
  [['!docs'], '../other/a.md', false],
  [['../../shared'], '../../shared/a/b.md', true],
  [['../../shared/*.md'], '../shared/a.md', false],
  [['../*/rules.md'], 'rules.md', true],
  [['../*/rules.md'], '../../rules.md', false],
  [['../../**/*.md'], '../other/a.md', true],
  [['../..', '!docs'], 'docs/a.md', false],
  [['../../teams/billing/a.md'], 'a.md', true],
  [['../../../a.md'], 'a.md', false],
])('in teams/billing, %j against %s', (globs, path, matches) => {
  expect(createGlobMatcher(globs, 'teams/billing/')(path)).toBe(matches);
});

test("a command's words that look like paths are named files", () => {
  const command = ['/usr/bin/python3', '-u', './my agent.py', '--rules=conf/rules', 'https://example.com/a', 'go'];
  expect(listNamedFiles({ type: 'command', command })).toEqual(['my agent.py', 'conf/rules']);
});

test("the suite's records are never harness, wherever the suite is", () => {
  expect(isSuiteFile('evals', 'evals/holdouts/a.age')).toBe(true);
  expect(isSuiteFile('.', 'cases/a.yaml')).toBe(true);
  expect(isSuiteFile('./qa/evals/', 'qa/evals/labels.jsonl')).toBe(true);
  expect(isSuiteFile('evals', 'evals/harness/system.md')).toBe(false);
  expect(isSuiteFile('evals', 'cases/a.yaml')).toBe(false);
});

test('harness files are those that git tracks or would track, and those that the agent names', async () => {
  const user = project({
    '.gitignore': 'build/\n',
    'old/gone.md': '',
    'build/agent.js': '',
    'build/junk': '',
    'evals/cases/a.yaml': '',
  });
  user.commit();
  user.write({ old: null }).write({ '新 file.md': '', old: 'now a file' });
  expect(await harnessFiles(user.dir, 'evals', { type: 'module', module: 'build/agent.js' })).toEqual([
    '.gitignore',
    'build/agent.js',
    'old',
    '新 file.md',
  ]);
});

test('a coding CLI takes its standard files, outside git too', async () => {
  const files = [
    '.claude/agents/r.md',
    '.mcp.json',
    'CLAUDE.md',
    'api/CLAUDE.md',
    'README.md',
    'node_modules/x/CLAUDE.md',
  ];
  const user = project(Object.fromEntries(files.map((file) => [file, ''])));
  expect(await harnessFiles(user.dir, 'evals', { type: 'claude-code' })).toEqual(files.slice(0, 4));
});

test("OpenCode's harness has the skills that several CLIs share", async () => {
  const { dir } = project({ '.agents/skills/a/SKILL.md': '', '.agents/notes.md': '' });
  expect(await harnessFiles(dir, 'evals', { type: 'opencode' })).toEqual(['.agents/skills/a/SKILL.md']);
});
