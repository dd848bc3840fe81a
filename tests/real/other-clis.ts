import { call } from '../agents/coding/clis.ts';

const docs = { docs: { command: 'node', args: ['tools/docs.mjs'] } };
const reviewer = '---\nname: reviewer\ndescription: Reviews.\n---\nYou are the reviewer.';

/** How Gemini CLI and Copilot CLI spell the same things. `settings` gives the files for a model, a hook and MCP servers. */
export const otherClis = [
  {
    type: 'gemini',
    rules: 'GEMINI.md',
    folder: '.gemini',
    models: ['gemini-2.5-pro', 'gemini-2.5-pro'],
    read: (path) => call('read_file', { file_path: path }),
    write: (path, content) => call('write_file', { file_path: path, content }),
    shell: (command) => call('run_shell_command', { command }),
    delegate: (name) => call('invoke_agent', { agent_name: name, prompt: 'Review it.' }),
    handBack: (result) => call('complete_task', { result }),
    reviewer: { '.gemini/agents/reviewer.md': reviewer },
    mcpTool: (name) => `mcp_docs_${name}`,
    useSkill: (name) => call('activate_skill', { name }),
    settings: ({ model = 'gemini-2.5-flash', guard, atEnd, hasDocs }) => ({
      '.gemini/settings.json': {
        model: { name: model },
        security: { auth: { selectedType: 'oauth-personal' } },
        hooks: {
          BeforeTool: guard ? [{ hooks: [{ type: 'command', command: guard }] }] : [],
          AfterAgent: atEnd ? [{ hooks: [{ type: 'command', command: atEnd }] }] : [],
        },
        mcpServers: hasDocs ? { docs: { ...docs.docs, trust: true } } : {},
      },
    }),
  },
  {
    type: 'copilot',
    rules: '.github/copilot-instructions.md',
    folder: '.github',
    takesFiles: true,
    models: ['claude-haiku-4.5', 'claude-haiku-4-5'],
    read: (path) => call('view', { path }),
    write: (path, text) => call('create', { path: `/tmp/attempt/workspace/${path}`, file_text: text }),
    shell: (command) => call('bash', { command, description: 'Run it' }),
    delegate: (name) =>
      call('task', { agent_type: name, name, description: 'Review', prompt: 'Review it.', mode: 'sync' }),
    handBack: (text) => ({ text }),
    reviewer: { '.github/agents/reviewer.agent.md': reviewer },
    mcpTool: (name) => `docs-${name}`,
    useSkill: (skill) => call('skill', { skill }),
    settings: ({ model, guard, atEnd, hasDocs }) => ({
      '.github/copilot/settings.json': { model },
      '.github/hooks/guard.json': {
        version: 1,
        hooks: {
          preToolUse: guard ? [{ type: 'command', bash: guard }] : [],
          agentStop: atEnd ? [{ type: 'command', bash: atEnd }] : [],
        },
      },
      '.mcp.json': { mcpServers: hasDocs ? docs : {} },
    }),
  },
];
