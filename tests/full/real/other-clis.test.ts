import { readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { call } from '../../agents/coding/clis.ts';
import { oneCase } from '../../agents/coding/one-case.ts';
import { otherClis } from '../../real/other-clis.ts';
import { pinnedPath, runWith } from '../../real/real-cli.ts';
import { messagesApi } from '../../support/messages-api.ts';
import { copyForNextDay } from '../../support/next-day.ts';

const docsServer = readFileSync(new URL('docs-server.mjs', import.meta.url), 'utf8');
const skill = '---\nname: notes\ndescription: Writes notes.\n---\nStart every note with the word Dear.\n';
const png = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const listOutcomes = ({ tool_calls }) => tool_calls.map(({ error, denied_by }) => denied_by ?? error ?? 'ran');

describe.each(otherClis)('$type', (cli) => {
  const { type, shell, write, read, settings } = cli;
  const run = (agent, setup, replies) => runWith(oneCase({ type, ...agent }, setup), replies);

  test("measures the harness's model, with a skill, a subagent and the cost", async () => {
    const files = {
      ...settings({ model: cli.models[0] }),
      ...cli.reviewer,
      '.agents/skills/notes/SKILL.md': skill,
      [cli.rules]: 'Always be polite.',
    };
    const checks = [{ skill_used: 'notes' }, { delegated_to: 'reviewer' }, { equals: 'done' }];
    const { transcript, attempt, requests, sent, key } = await run({}, { files, testCase: { checks } }, [
      { text: 'First the skill.', ...cli.useSkill('notes') },
      cli.delegate('reviewer'),
      read(cli.rules),
      cli.handBack('Fine.'),
      read('missing.txt'),
      call('no_such_tool', {}),
      shell('ls'),
      'done',
    ]);
    expect(attempt.outcome).toBe('pass');
    expect(transcript.tool_calls).toMatchObject([
      { action: { kind: 'skill', target: 'notes' } },
      { action: { kind: 'subagent', target: 'reviewer' } },
      { action: { kind: 'read' }, subagent: 'reviewer', result: expect.stringContaining('Always be polite.') },
      { error: 'failed' },
      { error: 'unknown_tool' },
      { error: 'denied' },
    ]);
    expect(transcript).toMatchObject({ model: cli.models[1], model_calls: 8 });
    expect(transcript.usd).toBeGreaterThan(0);
    expect(sent).toContain('Start every note');
    expect(requests[0].apiKey).toBe(key);
  });

  test('keeps to the patterns of allowed_tools, and tells a hook from them', async () => {
    const files = { ...settings({ guard: 'if grep -q push; then echo No. >&2; exit 2; fi' }), 'a.txt': 'a' };
    const { transcript } = await run(
      { allowed_tools: ['Bash(git *)', 'Bash(npm test*)', 'Write(out.txt)'] },
      { files },
      [
        ...['git status', 'git nope', 'npm test', 'git push', 'git status && rm a.txt', 'npm version patch'].map(shell),
        write('out.txt', 'x'),
        write('other.txt', 'x'),
        'done',
      ],
    );
    expect(listOutcomes(transcript)).toEqual(['ran', 'failed', 'failed', 'hook', 'denied', 'denied', 'ran', 'denied']);
    expect(transcript.diff.files.map(({ path }) => path)).toEqual(['out.txt']);
  });

  test('a whole shell sees no key, and the settings as they were committed', async () => {
    const files = settings({});
    const [file] = Object.keys(files);
    const { transcript, sent, key } = await run({ allowed_tools: ['Bash'] }, { files }, [
      shell(`echo $(env) > env.txt; cat env.txt; git diff --stat -- ${file}`),
      'done',
    ]);
    expect(transcript.tool_calls[0].result).not.toContain('file changed');
    expect(transcript.diff.files.map(({ path }) => path)).toEqual(['env.txt']);
    expect(sent + transcript.diff.patch).not.toContain(key);
  });

  test('calls only the allowed tools of an MCP server, and a mock in its place', async () => {
    const files = { ...settings({ hasDocs: true }), 'tools/docs.mjs': docsServer };
    const replies = [call(cli.mcpTool('search'), {}), call(cli.mcpTool('erase'), {}), 'done'];
    const real = await run({ allowed_tools: [cli.mcpTool('search')] }, { files }, replies);
    expect(real.transcript.tool_calls).toMatchObject([{ result: 'search ran' }, { error: 'denied' }]);
    const testCase = { mocks: { docs: { search: 'from the mock' } } };
    const mocked = await run({}, { files: { ...files, 'tools/docs.mjs': 'broken(' }, testCase }, replies);
    expect([mocked.attempt.outcome, mocked.transcript.tool_calls[0].result]).toEqual(['pass', 'from the mock']);
  });

  test('names each part of the harness that did not load', async () => {
    const files = {
      ...settings({ hasDocs: true, guard: `${cli.folder}/hooks/missing.sh` }),
      [`${cli.folder}/agents/bad.md`]: '---\nname: bad\n---\nNo description.',
    };
    const { transcript, code } = await run({}, { files }, [read('a.txt'), 'done']);
    expect(code).not.toBe(0);
    for (const part of ['agents/bad.md', 'MCP server docs', 'missing.sh'])
      expect(transcript.not_loaded.join('\n')).toContain(part);
  });

  test('holds a conversation with earlier messages and a picture', async () => {
    const testCase = {
      prompt: 'Look at this.',
      attachments: cli.takesFiles && ['evals/my dot.png'],
      messages: [
        { role: 'user', text: 'My name is Ada.' },
        { role: 'assistant', text: 'Hello, Ada.' },
      ],
      turns: ['Finish.'],
    };
    const files = { 'evals/my dot.png': Buffer.from(png, 'base64'), ...settings({}) };
    const { requests, attempt, stderr } = await run({}, { testCase, files }, ['A dot.', 'done']);
    expect(attempt?.outcome, stderr).toBe('pass');
    expect(JSON.stringify(requests[0].body).includes(png)).toBe(!!cli.takesFiles);
    expect(JSON.stringify(requests[1].body)).toMatch(/My name is Ada.*Hello, Ada.*Look at this.*A dot.*Finish/);
  });

  test('reports a hook that sends the agent back to work', async () => {
    const atEnd = `[ -e ~/once ] || { touch ~/once; echo '{"decision":"block","reason":"Run the tests."}'; }`;
    const { transcript } = await run({}, { files: settings({ atEnd }) }, ['Too early.', 'done']);
    expect(transcript).toMatchObject({ answer: 'done', hook_blocks: [{ event: 'Stop', reason: 'Run the tests.' }] });
  });

  test.each([
    ['max_turns', { max_turns: 2 }, [read('a.txt')]],
    ['refusal', {}, [{ text: 'done', stop_reason: 'refusal' }]],
  ])('an attempt that ends in %s fails', async (reason, agent, replies) => {
    const { transcript, attempt } = await run(agent, { files: settings({}) }, replies);
    expect([attempt.outcome, transcript.cut_short]).toEqual(['fail', reason]);
  });

  test('replays on the next day, in another folder, with no key', async () => {
    const replies = [
      cli.useSkill('notes'),
      shell('pwd'),
      cli.delegate('reviewer'),
      cli.handBack('Fine.'),
      'Seen.',
      'done',
    ];
    const api = await messagesApi(({ number }) => replies[number - 1]);
    onTestFinished(api.close);
    const unused = (body) => ({
      '.agents/skills/other/SKILL.md': `---\nname: other\ndescription: Is not used.\n---\n${body}`,
    });
    const files = {
      ...{ ...settings({}), ...cli.reviewer, ...unused('Before.'), '.agents/skills/notes/SKILL.md': skill },
      'evals/dot.png': Buffer.from(png, 'base64'),
    };
    const testCase = { attachments: cli.takesFiles && ['evals/dot.png'], turns: ['Finish.'] };
    const agent = { type, allowed_tools: ['Bash', 'Skill', 'Agent'] };
    const repo = oneCase(agent, { files, testCase, config: { baseline_runs: 1, pr: 'affected' } });
    expect((await repo.report(['baseline'], { env: { ...pinnedPath, ...api.env } })).report.passed).toBe(1);
    repo.commit();
    const copy = (await copyForNextDay(repo)).write(unused('After.'));
    const { report } = await copy.report(['check', '--base', 'main'], { env: pinnedPath });
    expect(report, JSON.stringify(report.replay)).toMatchObject({ verdict: 'pass', replay: { unchanged: 1 } });
    expect(api.count()).toBe(replies.length);
  });

  test('a refused key stops the run', async () => {
    const { code, report } = await run({}, { files: settings({}) }, [{ status: 401 }]);
    expect([code, report.reasons[0].code]).toEqual([3, 'unauthorized']);
  });

  test('runs scripted with no key, and as the judge', async () => {
    const verdict = { json: { answers: [{ evidence: 'It says so.', answer: 'yes' }] } };
    const files = {
      'evals/script.yaml': { default: [{ replies: [read('a.txt'), 'done, ada@example.com'] }] },
      'evals/judge.yaml': { default: [{ when: 'done, ada@example.com', replies: [verdict] }] },
    };
    const config = { judge: { type, script: 'evals/judge.yaml' } };
    const repo = oneCase(
      { type, script: 'evals/script.yaml' },
      { files, config, testCase: { must_mention: ['It is done.'] } },
    );
    const { code, stdout, stderr } = await repo.cli(['run', '--scripted'], { env: pinnedPath });
    expect(code, stdout + stderr).toBe(0);
  });
});
