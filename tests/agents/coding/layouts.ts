export const markdown = (frontMatter, body = 'The body.') =>
  `---\n${Object.entries(frontMatter)
    .map(([key, value]) => `${key}: ${value}\n`)
    .join('')}---\n${body}\n`;

const described = markdown({ description: 'Does a thing.' });
const named = (name) => markdown({ name, description: 'Does a thing.' });

const parts = (folder) => ({
  [`${folder}/skills/notes/SKILL.md`]: named('release-notes'),
  [`${folder}/skills/notes/references/style.md`]: 'Be brief.',
  [`${folder}/skills/colon/SKILL.md`]: markdown({ description: 'Use when: asked', 'argument-hint': '[a] [b]' }),
  [`${folder}/skills/windows/SKILL.md`]: `\uFEFF${described.replaceAll('\n', '\r\n')}`,
  [`${folder}/skills/tabs/SKILL.md`]: '---\ndescription: a: b\nmetadata:\n\tkey: value\n---\nThe body.',
  [`${folder}/skills/plain/SKILL.md`]: 'No front matter.',
  [`${folder}/agents/review.md`]: named('reviewer'),
  [`${folder}/agents/team/deep.md`]: named('diver'),
  [`${folder}/commands/ship.md`]: described,
  [`${folder}/commands/git/tag.md`]: 'Tag it.',
});

const skills = ['colon', 'notes', 'plain', 'tabs', 'windows'];

/** Ways to lay out a Claude Code harness, and the names that it then has. tests/full/real checks them with the CLI. */
export const layouts = [
  {
    name: 'a project',
    files: { ...parts('.claude'), '.claude/agents/README.md': 'A document.' },
    names: [...skills, 'reviewer', 'diver', 'git:tag', 'ship'],
  },
  {
    name: 'a plugin at the root',
    plugins: ['.'],
    files: { ...parts('.'), '.claude-plugin/plugin.json': { name: 'kit' } },
    names: [...skills, 'reviewer', 'team:diver', 'git:tag', 'ship'].map((name) => `kit:${name}`),
  },
  {
    name: 'a manifest with its own paths',
    plugins: ['kit'],
    files: {
      'kit/.claude-plugin/plugin.json': { name: 'kit', skills: './more', agents: ['./a.md'], commands: ['./do'] },
      ...Object.fromEntries(
        ['skills/one/SKILL', 'more/two/SKILL', 'a', 'agents/unused', 'do/it', 'commands/unused'].map((file) => [
          `kit/${file}.md`,
          described,
        ]),
      ),
    },
    names: ['kit:one', 'kit:two', 'kit:a', 'kit:it'],
  },
  {
    name: 'a marketplace',
    plugins: ['.'],
    files: {
      '.claude-plugin/marketplace.json': {
        name: 'shop',
        plugins: [
          { name: 'office', source: './', strict: false, skills: ['./skills/pdf'] },
          { name: 'art', source: './', strict: false, skills: ['./skills/paint'] },
          { name: 'ops', source: './plugins/operations' },
          { name: 'far', source: { source: 'github', repo: 'example/far' } },
        ],
      },
      'skills/pdf/SKILL.md': described,
      'skills/paint/SKILL.md': described,
      'plugins/operations/commands/deploy.md': described,
    },
    names: ['office:pdf', 'art:paint', 'ops:deploy'],
  },
  {
    name: 'a folder of skills, and a single skill',
    plugins: ['team/skills', 'solo'],
    files: { 'team/skills/pdf/SKILL.md': described, 'solo/SKILL.md': named('one') },
    names: ['skills:pdf', 'solo:one'],
  },
];
