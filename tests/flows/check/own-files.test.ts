import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inlineAgent } from '../../support/inline-agent.ts';
import { codes, row, toy } from '../../support/toy.ts';

/** `answer` is an expression. Case `a` is wrong if that says "bad", or while the model has drifted. */
const agent = (answer) =>
  inlineAgent(`
import * as fs from 'node:fs';
const at = (file) => new URL('../' + file, import.meta.url);
const read = (file) => fs.readFileSync(at(file), 'utf8');
function render(to) {
  if (!fs.existsSync(at(to)) || fs.statSync(at(to)).mtimeMs < fs.statSync(at('agent/prompt.md')).mtimeMs)
    fs.writeFileSync(at(to), read('agent/prompt.md'));
  return read(to);
}
export default async ({ caseId }) =>
  (${answer}.includes('bad') || fs.existsSync(process.env.HOME + '/drifted')) && caseId === 'a' ? 'no' : 'ok';`);

const start = (answer, files = {}, config = {}) =>
  toy({
    config,
    files: {
      '.gitignore': 'gen\nnode_modules\n',
      'agent/main.mjs': agent(answer),
      'agent/prompt.md': 'fine',
      'gen/prompt': 'fine',
      ...files,
    },
  }).branch();

const drift = (repo) => writeFileSync(join(repo.home, 'drifted'), '');

test.each(['gen/prompt', 'node_modules/.cache/prompt'])(
  'an agent that builds %s as it starts has its own on each side',
  async (built) => {
    const repo = await start(`render('${built}')`, { [built]: 'fine' });
    repo.write({ 'agent/prompt.md': 'bad', 'agent/other.md': 'new' });
    const { code, report } = await repo.check();
    expect([code, repo.read(built)]).toEqual([1, 'bad']);
    expect(row(report, 'a')).toMatchObject({
      cause: 'pr',
      passes: 0,
      attribution: { file: { path: 'agent/prompt.md' } },
    });
  },
);

test("a base that reads the head's build output is no base, also when attempts are reused", async () => {
  const repo = await start("read('gen/prompt')", {}, { on_drift: 'warn' });
  repo.write({ 'agent/prompt.md': 'bad', 'gen/prompt': 'bad' });
  for (const _run of [1, 2]) {
    const { code, report } = await repo.check(['--reuse']);
    expect([code, row(report, 'a').cause]).toEqual([1, 'unknown']);
    expect(row(report, 'a').attribution.note).toContain('gen/prompt is not in git');
  }
});

test('what the head built from a file that it adds is noticed', async () => {
  const repo = await start("(read('agent/prompt.md') + fs.readdirSync(at('gen')).map((file) => read('gen/' + file)))");
  repo.write({ 'agent/prompt.md': 'reworded', 'agent/extra.md': 'bad', 'gen/extra.txt': 'bad' });
  expect(row((await repo.check()).report, 'a').attribution.note).toContain('gen/extra.txt is not in git');
});

test('a change of the model beside a harmless edit is drift, also for an agent that reads ignored data', async () => {
  const repo = await start("(read('agent/prompt.md') + read('gen/prompt'))", {}, { on_drift: 'warn' });
  drift(repo);
  repo.write({ 'agent/prompt.md': 'reworded', 'README.md': 'new', 'gen/prompt': 'downloaded' });
  const { code, report } = await repo.check();
  expect([code, row(report, 'a').cause]).toEqual([0, 'drift']);
});

test.each([
  ['.github/workflows/evals.yml', '', 1, 'evals.yml changed'],
  ['.env.ci', '', 1, '.env.ci changed'],
  ['backend/server.js', 'http://localhost:8123', 1, 'fixed port'],
  ['agent/unused.md', '', 0, 'not seen to read its own agent/unused.md'],
])('a shared fall beside a change to %s has no known cause', async (file, url, exit, note) => {
  const repo = await start(`(read('agent/prompt.md') + '${url}')`, { [file]: '// old' }, { on_drift: 'warn' });
  drift(repo);
  repo.write({ 'agent/prompt.md': 'reworded', [file]: '// new' });
  const { code, report } = await repo.check();
  expect([code, codes(report).includes('flip a')]).toEqual([exit, exit === 1]);
  expect(row(report, 'a')).toMatchObject({
    cause: 'unknown',
    attribution: { base_fails: true, note: expect.stringContaining(note) },
  });
});

test('an ignored file that may be made from a change outside the harness is not excused', async () => {
  const repo = await start("(read('agent/prompt.md') + read('gen/prompt'))", { 'render.sh': '' }, { on_drift: 'warn' });
  repo.write({ 'agent/prompt.md': 'reworded', 'render.sh': 'echo bad', 'gen/prompt': 'bad' });
  const { code, report } = await repo.check();
  expect([code, row(report, 'a').attribution.note]).toEqual([1, expect.stringContaining('made from render.sh')]);
});
