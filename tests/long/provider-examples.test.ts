import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, repoRoot } from '../support/project.ts';

test.each([
  ['openai', ['--scripted'], 'system.md', [/A refund is.*/, ''], 'refund-for-late-parcel'],
  ['mcp', ['--scripted'], 'server.mjs', ["'shipped'", "'lost'"], 'order-status'],
  ['http', [], 'server.mjs', ['= 100', '= 1000'], 'large-refund'],
])('examples/%s passes, and the gate blames a change that breaks it', async (name, flags, file, [from, to], id) => {
  const repo = project();
  cpSync(join(repoRoot, 'examples', name), repo.dir, { recursive: true });
  // The broken file must count as harness because the agent names it, and not because a glob matches it.
  const config = repo.read('evals/passbar.yaml').replace(/ +harness: .*\n/, '');
  repo.write({
    'notes.md': '',
    'evals/passbar.yaml': config.replace('    type:', '    harness: [notes.md]\n    type:'),
  });
  expect(await repo.cli(['baseline', ...flags])).toMatchObject({ code: 0 });
  repo.commit();
  repo.git('switch', '-qc', 'change');
  expect(await repo.cli(['run', ...flags])).toMatchObject({ code: 0 });

  repo.write({ [file]: repo.read(file).replace(from, to) });
  const { code, report } = await repo.report(['check', '--base', 'main', ...flags]);
  expect(code).toBe(1);
  expect(report.rows.filter(({ change }) => change === 'flip')).toMatchObject([{ id, cause: 'pr' }]);
});

test.each([
  ['mcp', ['--scripted']],
  ['http', []],
])('a change after which the server of examples/%s cannot start fails the gate', async (name, flags) => {
  const repo = project();
  cpSync(join(repoRoot, 'examples', name), repo.dir, { recursive: true });
  await repo.cli(['baseline', ...flags]);
  repo.commit();
  repo.git('switch', '-qc', 'change');
  repo.write({ 'server.mjs': 'throw new Error("no database");' });
  expect(await repo.cli(['check', '--base', 'main', ...flags])).toMatchObject({ code: 1 });
});
