import { expect, test } from 'vitest';
import { openSources } from '../../../src/flows/mutate/rules/locate.ts';
import { editSystemPrompt } from '../../../src/models/gateway/system-prompt.ts';
import { messagesApi } from '../../support/messages-api.ts';
import { project } from '../../support/project.ts';

const fill = (code) => `\${${code}}`;

const source = (lines) => `import { readFileSync } from 'node:fs';
const rules = () => [
${lines.map((line) => `  ${line},`).join('\n')}
].join('\\n');
export default async ({ prompt }) => {
  const body = JSON.stringify({ model: 'claude-sonnet-5-6', system: rules(), messages: [{ role: 'user', content: prompt }] });
  const reply = await fetch(process.env.ANTHROPIC_BASE_URL + '/v1/messages', { method: 'POST', body });
  return (await reply.json()).content[0].text;
};`;

const bot = { type: 'module', module: 'agent/main.mjs', harness: ['agent/**'] };
const inCode = (lines, files = {}) =>
  project({
    'agent/main.mjs': source(lines),
    'evals/passbar.yaml': {
      agents: { bot },
      judge: { type: 'anthropic', model: 'claude-opus-5-6' },
      runs: 1,
      concurrency: 2,
      baseline_runs: 3,
    },
    'evals/cases/a.json': { id: 'a', prompt: 'metres', expected: 'ok' },
    ...files,
  });

/** The model says "ok" if its system prompt has the word of the question. */
async function run(repo, args, how = 'report') {
  const api = await messagesApi(({ system, prompt, body }) => {
    if (body.model !== 'claude-opus-5-6') return system.includes(prompt) ? 'ok' : 'no';
    return { json: { cases: [{ id: 'signs', prompt: 'Sign', checks: [{ equals: 'ok' }] }] } };
  });
  return { ...(await repo[how](args, { env: api.env }).finally(api.close)), asked: api.count() };
}

const listed = ({ mutants }) => mutants.map(({ file, line, status }) => `${file}:${line} ${status}`);

test('rules in code are tried and shown at their lines, and those of a file are not doubled', async () => {
  const repo = inCode(
    [
      `'Use ' + 'metres.'`,
      `\`The time is ${fill('Date.now()')}.\``,
      `readFileSync(new URL('prompt.md', import.meta.url), 'utf8').replace('{{shop}}', 'Pens and More Ltd')`,
      `atob('QmUga2luZC4=')`,
    ],
    { 'agent/prompt.md': 'You work for {{shop}}.' },
  );
  const { code, report } = await run(repo, ['mutate']);
  expect([code, ...listed(report)]).toEqual([
    0,
    'agent/prompt.md:1 survived',
    'agent/main.mjs:3 caught',
    'agent/main.mjs:4 survived',
    expect.stringMatching(/^evals\/passbar.yaml:\d+ survived/),
  ]);
  // No attempt that lacked a rule stands in for the real agent.
  expect((await run(repo, ['run', '--reuse', '--runs', '3'])).report.rows[0]).toMatchObject({ passes: 3 });
});

test('a change tries only its new rules, and nothing when the code is as it was', async () => {
  const repo = inCode([`'Use metres.'`, `'Refund up to 30 dollars.'`]);
  repo.commit('start');
  repo.git('switch', '-qc', 'change');
  expect((await run(repo, ['mutate', '--base', 'main'])).asked).toBe(0);
  repo.write({ 'agent/main.mjs': source([`'Refund up to 60 dollars.'`, `"Use " + "metres."`]) });
  expect(listed((await run(repo, ['mutate', 'agent/main.mjs', '--base', 'main'])).report)).toEqual([
    'agent/main.mjs:3 survived',
  ]);
});

test('the preview calls no model, and says what it cannot know', async () => {
  const { code, stdout, asked } = await run(inCode([`'Use metres.'`]), ['mutate', '--dry-run'], 'cli');
  expect([code, asked, stdout]).toEqual([0, 0, expect.stringContaining('cannot see a prompt in the code of bot')]);
});

test('a prompt that could not be seen leaves the result open', async () => {
  const repo = inCode([], { 'agent/main.mjs': `export default () => { throw new Error('no key'); };` });
  const { code, stdout } = await run(repo, ['mutate']);
  expect([code, stdout]).toEqual([3, expect.stringContaining('system prompt of bot was not seen')]);
});

test('a text that never comes again has not survived', async () => {
  const unique = `crypto.randomUUID().replace(/./g, (digit) => 'abcdefghijklmnop'[parseInt(digit, 16)] ?? ' ')`;
  const { code, report } = await run(inCode([`'Use metres.'`, unique]), ['mutate']);
  expect([code, report.mutants[1].status]).toEqual([3, 'not_measured']);
});

test('`suggest` proves a case for a rule in the code of an agent that has no case', async () => {
  const repo = inCode([`'Sign off.'`]);
  repo.write({ 'evals/cases/a.json': null });
  expect((await run(repo, ['suggest'], 'cli')).code).toBe(0);
  expect(repo.read('evals/suggested.yaml')).toContain('agent/main.mjs:3');
});

test.each([
  [
    '/v1/messages',
    (text) => ({ system: [{ type: 'text', text, cache_control: {} }], messages: [{ role: 'user', content: 'a' }] }),
  ],
  [
    '/v1/chat/completions',
    (content) => ({
      messages: [
        { role: 'developer', content },
        { role: 'user', content: 'a' },
      ],
    }),
  ],
  [
    '/v1/responses',
    (text) => ({ instructions: text, input: [{ role: 'system', content: [{ type: 'input_text', text }] }] }),
  ],
])('only the system prompt of a request to %s is edited', (path, write) => {
  const request = { method: 'POST', path, headers: {}, body: Buffer.from(JSON.stringify(write('a'))) };
  const { body, headers } = editSystemPrompt(request, () => 'né');
  expect([JSON.parse(body), headers['content-length']]).toEqual([write('né'), `${body.length}`]);
});

test.each([
  ["Don't promise a refund to anyone.", 3],
  ['Today is Friday, the first of January.', 5],
  ['Be brief.', 6],
  ['Never promise a discount.', undefined],
])('%j is found in Python at line %s', (text, line) => {
  const python = `# Be nice\nPROMPT = (\n  'Don\\'t promise a '\n  f"refund to anyone.\\n"\n  f"Today is {today()}."\n  "\\nBe brief."\n)`;
  expect(openSources([{ file: 'a.py', text: python }])(text)?.line).toBe(line);
});
