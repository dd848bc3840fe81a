import { expect, test } from 'vitest';
import { project } from '../../support/project.ts';
import { byPrompt, runImport } from './imported.ts';

const plugin = {
  '.claude-plugin/plugin.json': { name: 'release' },
  '.mcp.json': { mcpServers: { tracker: { command: 'node' } } },
  'skills/notes/SKILL.md': '---\nname: notes\ndescription: Writes release notes.\n---\nBe brief.\n',
};

test('the cases of `claude plugin eval` come across with their graders, context and mocks', async () => {
  const { cases, config, stdout, user } = await runImport(
    {
      ...plugin,
      'evals/mocks/tracker/list.md': '---\nexpect: { id: string }\n---\nNo issues.\n',
      'evals/draft/prompt.md': '---\nmax_turns: 5\ntags: [smoke]\nenv: { EVAL_A: b }\n---\n\nWrite the notes.\n',
      'evals/draft/graders/fired.md': `---\ntype: tool_used\ntool: Skill\ninput_match: '"skill"\\s*:\\s*"(?:[\\w-]+:)?notes"'\n---\n`,
      'evals/draft/graders/tone.md': '---\ntype: llm\nfocus: trace\n---\nPASS if it is brief.\n',
      'evals/draft/seed.sh': 'git init\n',
      'evals/draft/data/log.txt': 'v1',
      'evals/draft/case.yaml': `schema_version: "1.1"
name: draft
context: { scaffold_script: seed.sh, add_dirs: [data] }
execution: { prompt: Not this., max_turns: 9, allowed_tools: [Write] }
graders:
  - { type: regex, pattern: sorry, flags: i, match: not_contains }
  - { type: regex, pattern: '^# v', target: { source: file, path: NOTES.md } }
  - { type: tool_used, tool: Bash, input_match: push, min: 0, max: 0 }
  - { type: tool_used, tool: Read, min: 2 }
  - { type: file_exists, path: '*.md' }
  - { type: regex, pattern: a, match: 'count:2' }
  - { type: baseline, baseline_file: b.jsonl }
`,
      'evals/live/case.yaml': 'name: live\nexecution: { prompt: Go. }\ngraders: [{ type: regex, pattern: a }]\n',
      'evals/live/mocks/tracker/create.md': 'Made {{input.title}}',
    },
    ['evals'],
  );
  expect(config).toMatchObject({ agents: { 'claude-code': { plugins: ['.'] } }, judge: { type: 'anthropic' } });
  expect(cases).toMatchObject([
    {
      id: 'draft',
      inputs: { prompt: 'Write the notes.' },
      setup: ['bash', '-c', 'git init\n'],
      options: { max_turns: 5, allowed_tools: ['Write'], mocks: { tracker: { list: { result: 'No issues.' } } } },
      checks: [
        { not_regex: '(?i)sorry' },
        { file: { path: 'NOTES.md', regex: '^# v' } },
        { tool_not_called: { name: 'Bash', arguments: { $regex: 'push' } } },
        { tool_called: 'Read' },
        { tool_called: 'Read' },
        { diff: { touches: ['*.md'] } },
        { skill_used: 'notes' },
      ],
      statements: ['PASS if it is brief.'],
      judgeReads: 'trace',
      tags: ['smoke', 'incomplete'],
    },
  ]);
  expect(user.read('evals/fixtures/draft/data/log.txt')).toBe('v1');
  for (const place of [
    'draft/case.yaml:11',
    'draft/case.yaml:12',
    'draft/prompt.md:4',
    'list.md:2',
    'live/case.yaml:1',
  ]) {
    expect(stdout).toContain(place);
  }
  expect(stdout).toContain('every run executes');
  expect((await user.cli(['import', 'evals/draft/case.yaml'])).stdout).toMatch(/1 case already.*Nothing was written/s);
});

test("skill-creator's evals and trigger tests come across, but not those of a skill that is missing", async () => {
  const evals = [
    {
      id: 1,
      prompt: 'Sum it up.',
      expected_output: 'Notes',
      files: ['evals/files/log.txt'],
      expectations: ['Names v1'],
    },
    { id: 2, prompt: 'Be quick.', assertions: [{ text: 'Is short' }] },
    { id: 3, prompt: 'Say hi.', expected_output: 'A greeting' },
    { id: 4, prompt: 'Read it.', files: ['gone.txt'], expectations: ['Reads'] },
  ];
  const triggers = [
    { query: 'Draft notes', should_trigger: true },
    { query: 'Fix a bug', should_trigger: false },
  ];
  const { cases, stdout, user } = await runImport(
    {
      ...plugin,
      'skills/notes/evals/evals.json': { skill_name: 'notes', evals },
      'skills/notes/evals/files/log.txt': 'v1',
      'skills/notes/evals/trigger_eval.json': triggers,
    },
    ['skills'],
  );
  expect(byPrompt(cases)).toMatchObject({
    'Sum it up.\n\nInput files: evals/files/log.txt': {
      statements: ['Names v1'],
      judgeReads: 'trace',
      files: [expect.stringMatching(/evals\/files\/log.txt$/)],
    },
    'Be quick.': { statements: ['Is short'], category: 'notes' },
    'Say hi.': { statements: [expect.stringContaining('A greeting')] },
    'Draft notes': { checks: [{ skill_used: 'notes' }] },
    'Fix a bug': { checks: [{ skill_not_used: 'notes' }] },
  });
  expect([cases.length, stdout]).toEqual([5, expect.stringContaining('gone.txt does not exist')]);
  const other = await user.cli(['import', 'skills/notes/evals/trigger_eval.json', '--skill', 'absent']);
  expect([other.code, other.stdout]).toEqual([2, expect.stringContaining('has no skill absent')]);
});

test('init offers the import until it is done, and its config has the judge that the cases need', async () => {
  const evals = { skill_name: 'notes', evals: [{ id: 1, prompt: 'Be quick.', expectations: ['Is short'] }] };
  const user = project({ ...plugin, 'skills/notes/evals/evals.json': evals });
  const offer = /passbar (import .*)/.exec((await user.cli(['init'])).stdout)[1];
  expect((await user.cli(offer.split(' '))).stdout).toContain('1 case imported');
  expect((await user.cli(['init'])).stdout).not.toContain('passbar import');
});
