export const call = (name, input) => ({ tool_calls: [{ name, arguments: input }] });

/** How each CLI spells the same things. */
export const clis = [
  {
    type: 'claude-code',
    program: 'claude',
    npmPackage: '@anthropic-ai/claude-code',
    version: '2.1.358',
    rules: 'CLAUDE.md',
    read: (path) => call('Read', { file_path: path }),
    write: (path, content) => call('Write', { file_path: path, content }),
    shell: (command) => call('Bash', { command }),
    delegate: (name) => call('Agent', { subagent_type: name, description: 'Review', prompt: 'Review it.' }),
    reviewer: {
      '.claude/agents/reviewer.md':
        '---\nname: reviewer\ndescription: Reviews.\nmodel: claude-haiku-5-5\ntools: Read, Bash\n---\nYou are the reviewer.',
    },
    mcp: { '.mcp.json': { mcpServers: { docs: { command: 'node', args: ['tools/docs.mjs'] } } } },
    mcpTool: (name) => `mcp__docs__${name}`,
    folder: '.claude',
    useSkill: (name) => call('Skill', { skill: name }),
  },
  {
    type: 'opencode',
    program: 'opencode',
    npmPackage: 'opencode-ai',
    version: '1.19.5',
    rules: 'AGENTS.md',
    read: (path) => call('read', { filePath: path }),
    write: (path, content) => call('write', { filePath: path, content }),
    shell: (command) => call('bash', { command }),
    delegate: (name) => call('task', { subagent_type: name, description: 'Review', prompt: 'Review it.' }),
    reviewer: {
      '.opencode/agents/reviewer.md':
        '---\ndescription: Reviews.\nmode: subagent\nmodel: anthropic/claude-haiku-5-5\npermission:\n  bash: allow\n---\nYou are the reviewer.',
    },
    mcp: { 'opencode.json': { mcp: { docs: { type: 'local', command: ['node', 'tools/docs.mjs'] } } } },
    mcpTool: (name) => `docs_${name}`,
    folder: '.opencode',
    useSkill: (name) => call('skill', { name }),
  },
];

/** Codex has only a shell to read with, and so it has scenarios of its own. */
export const codex = {
  type: 'codex',
  program: 'codex',
  npmPackage: '@openai/codex',
  version: '0.177.4',
  rules: 'AGENTS.md',
  read: (path) => codex.shell(`cat ${path}`),
  write: (path, content) =>
    codex.shell(`apply_patch <<'END'\n*** Begin Patch\n*** Add File: ${path}\n+${content}\n*** End Patch\nEND`),
  shell: (cmd) => call('exec_command', { cmd }),
  mcpTool: (name) => `mcp__docs.${name}`,
  folder: '.agents',
  useSkill: (name) => codex.shell(`sed -n 1,99p .agents/skills/${name}/SKILL.md`),
};
