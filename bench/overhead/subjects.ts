export interface Subject {
  type: string;
  rules: string;
  /** In each round. */
  attempts: number;
  read: { name: string; arguments: Record<string, string> };
  /** The same attempt as one would make it by hand, in a workspace that is already there. */
  direct(place: { home: string; url: string }): { command: string[]; env: Record<string, string> };
}

const words = (line: string) => line.split(' ');

export const subjects: Subject[] = [
  {
    type: 'claude-code',
    rules: 'CLAUDE.md',
    attempts: 20,
    read: { name: 'Read', arguments: { file_path: 'src/file-1.js' } },
    direct: ({ home }) => ({
      command: [
        ...words('claude -p --output-format stream-json --verbose --model claude-sonnet-5-6 --setting-sources project'),
        ...words('--strict-mcp-config --no-session-persistence --permission-mode dontAsk'),
        ...words('--tools Read,Glob,Grep,Skill,Agent'),
      ],
      env: {
        CLAUDE_CODE_TMPDIR: home,
        XDG_RUNTIME_DIR: home,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
      },
    }),
  },
  {
    type: 'opencode',
    rules: 'AGENTS.md',
    attempts: 5,
    read: { name: 'read', arguments: { filePath: 'src/file-1.js' } },
    direct: ({ url }) => ({
      command: words('opencode run --format json --pure --title eval -m anthropic/claude-sonnet-5-6'),
      env: {
        OPENCODE_CONFIG_CONTENT: JSON.stringify({
          snapshot: false,
          permission: { edit: 'deny', bash: 'deny', webfetch: 'deny' },
          provider: { anthropic: { options: { baseURL: `${url}/v1` }, models: { 'claude-sonnet-5-6': {} } } },
        }),
        OPENCODE_DISABLE_AUTOUPDATE: '1',
        OPENCODE_DISABLE_MODELS_FETCH: '1',
        OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
        OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      },
    }),
  },
];
