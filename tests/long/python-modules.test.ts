import { execFileSync } from 'node:child_process';
import { readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openWorkingTree } from '../../src/project/revision.ts';
import { loadSuite } from '../../src/suite/load.ts';
import { openHost } from '../../src/system/host/host.ts';
import { findRuntime } from '../../src/system/host/runtime.ts';
import { okCases, validateAgent } from '../agents/anthropic-project.ts';
import { moduleProject } from '../agents/module-project.ts';
import { cleanEnv, project } from '../support/project.ts';

const pythonProject = (source, { file = 'agent.py', ...options } = {}) => moduleProject(source, { file, ...options });

async function attemptOf(source, options) {
  const { rows } = await pythonProject(source, options).run();
  return rows.one.attempts[0];
}

test.each([
  ['def agent(prompt): return prompt', 'one'],
  ['async def agent(case_id, attempt): return f"{case_id} {attempt}"', 'one 1'],
  ['def agent(turn, /, goal, tone="dry", *, messages): return f"{turn} {goal} {tone} {messages}"', '1 None dry []'],
  ['def agent(**all): return " ".join(sorted(all))', 'attachments attempt case_id messages prompt turn workspace'],
])('a function gets the fields that it declares: %s', async (source, answer) => {
  expect(await attemptOf(source)).toMatchObject({ answer });
});

test('a setting can name the function', async () => {
  const options = { file: 'app/chat.py', agent: { module: './app/chat.py:answer' } };
  expect(await attemptOf('def answer(): return "ok é"', options)).toMatchObject({ answer: 'ok é' });
});

test.each([
  ['a dict', 'def agent(): return {"answer": "a", "tool_calls": [{"name": "t", "arguments": {"n": {1}}}]}', 'a'],
  ['a dataclass', '@dataclass\nclass R:\n  answer: str\n  _own: object = print\ndef agent(): return R("a")', 'a'],
  [
    'structured output',
    '@dataclass\nclass R:\n  day: date\ndef agent(): return R(date(2020, 1, 2))',
    '{"day":"2020-01-02"}',
  ],
  [
    'a model',
    'class R:\n  def model_dump(self, **_): return {"n": float("nan")}\ndef agent(): return R()',
    '{"n":null}',
  ],
])('a function may return %s', async (_, source, answer) => {
  const imports = 'from dataclasses import dataclass\nfrom datetime import date\n';
  expect(await attemptOf(imports + source)).toMatchObject({ answer });
});

test.each([
  ['async def agent(): return "ok" if asyncio.get_running_loop() is loop else "another loop"'],
  ['def agent(): return asyncio.run(asyncio.sleep(0, "ok"))'],
])('all calls of a process share the loop of the import, and may run their own: %s', async (source) => {
  const options = { config: { runs: 3, concurrency: 1 } };
  const { rows } = await pythonProject(`import asyncio\nloop = asyncio.get_event_loop()\n${source}`, options).run();
  expect(rows.one.attempts.map(({ answer }) => answer)).toEqual(['ok', 'ok', 'ok']);
});

const word = 'word = "ok"';

test.each([
  ['app/evals.py', 'from .words import word', { 'app/words.py': word }],
  ['app/evals.py', 'from words import word', { 'app/words.py': word }],
  ['my evals/a.b.py', 'from .near import word', { 'my evals/near.py': 'from words import word', 'words.py': word }],
  ['evals/agent.py', 'from agent import word', { 'agent/__init__.py': word }],
  ['json/inspect.py', 'from .words import word', { 'json/words.py': word }],
  ['lib/app/sub/evals.py', 'from .. import word; import app; assert app.sub', { 'lib/app/__init__.py': word }],
  ['evals/run.py', 'from app.words import word', { 'src/app/words.py': word }],
])('%s can run `%s`, and leaves no cache', async (file, line, files) => {
  const repo = pythonProject(`${line}\ndef agent(): return word`, { file, files });
  expect((await repo.run()).rows.one.attempts[0]).toMatchObject({ reason: '', answer: 'ok' });
  expect(readdirSync(repo.dir, { recursive: true }).join()).not.toContain('__pycache__');
});

test('bytecode of an earlier text with the same size and time is not used', async () => {
  const repo = pythonProject('from words import word\ndef agent(): return word', { files: { 'words.py': word } });
  utimesSync(repo.path('words.py'), 1000, 1000);
  execFileSync('python3', ['-m', 'py_compile', 'words.py'], { cwd: repo.dir, env: cleanEnv(repo.home) });
  utimesSync(repo.write({ 'words.py': 'word = "no"' }).path('words.py'), 1000, 1000);
  expect((await repo.run()).rows.one.attempts[0].answer).toBe('no');
});

test('what a module prints goes to the log, whatever it looks like', async () => {
  const source = `import os, sys
def agent():
    print('{"id": 1, "json": "0"}')
    os.system("echo from a child; echo junk 2>/dev/null >&3")
    sys.stdout.close()
    return "ok"`;
  const { code, stderr } = await pythonProject(source).run();
  expect([code, stderr]).toEqual([0, expect.stringMatching(/"json": "0".*from a child/s)]);
});

test.each([
  ['import sys\ndef agent(): sys.exit(0)', 'SystemExit: 0 (agent.py:2)'],
  ['import sys\nasync def agent(): sys.exit(0)', 'SystemExit: 0 (agent.py:2)'],
  ['import os\ndef agent(): os._exit(0)', 'exited with code 0'],
  ['import json\n\ndef agent(): json.loads("")', '(char 0) (agent.py:3)'],
  ['\ndef agent(:', /SyntaxError: .* \(agent.py:2\)/],
  ['import not_installed', "No module named 'not_installed' (agent.py:1)"],
  ['agent = 1', 'it has no function `agent`'],
  ['def agent(request): return "ok"', /nothing for the parameter `request`. It can give: .*prompt/],
  ['def agent(): yield "ok"', 'the type generator, which is not JSON'],
  ['def agent(): pass', 'gave no answer'],
])('%j is an error of the agent', async (source, reason) => {
  const attempt = await attemptOf(source);
  expect([attempt.error, attempt.reason]).toEqual(['agent', expect.any(String)]);
  expect(attempt.reason).toMatch(reason);
});

test.each([
  ['raise Refused(429)', 'api'],
  ['raise ValueError("wrapped") from Refused(529)', 'api'],
  ['raise APITimeoutError()', 'api'],
  ['raise Refused(400)', 'agent'],
])('an agent that is not observed keeps the blame of `%s`', async (line, error) => {
  const source = `class Refused(Exception):
    def __init__(self, status): self.status_code = status
class APIConnectionError(Exception): pass
class APITimeoutError(APIConnectionError): pass
def agent(): ${line}`;
  expect(await attemptOf(source)).toMatchObject({ error });
});

test.each([
  ['def', 'time.sleep(600)'],
  ['async def', 'await asyncio.sleep(600)'],
])('a cancelled run ends a `%s` after its `finally`', async (kind, wait) => {
  const source = `import asyncio, time
${kind} agent():
    try:
        print("waiting")
        ${wait}
    finally:
        open("cleaned", "w").close()`;
  const repo = pythonProject(source);
  const cancel = new AbortController();
  const host = openHost({ root: repo.dir, env: cleanEnv(repo.home), print: () => cancel.abort(new Error('stop')) });
  const calling = host.call({ file: 'agent.py:agent', argument: {}, signal: cancel.signal, secret: false });
  await expect(calling.finally(host.close)).rejects.toThrow('stop');
  expect(repo.has('cleaned')).toBe(true);
});

test('a time-out ends a function that ignores it', async () => {
  const source = 'import signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\ndef agent():\n  while True: pass';
  const attempt = await attemptOf(source, { agent: { timeout: 1 }, config: { confirm: 0 } });
  expect(attempt).toMatchObject({ outcome: 'error', reason: expect.stringMatching(/1 ?s/) });
});

test("the .venv at the repository's top is used, and a missing Python stops the run", async () => {
  const repo = project({
    '.gitignore': '.venv',
    'bot/evals/passbar.yaml': { agents: { bot: { type: 'module', module: 'agent.py' } }, runs: 1 },
    'bot/evals/cases/all.json': okCases('one'),
    'bot/agent.py': 'import sys\ndef agent(): return sys.prefix',
  });
  repo.commit();
  execFileSync('python3', ['-m', 'venv', '--without-pip', '.venv'], { cwd: repo.dir });
  const { report } = await repo.report(['run', '-C', 'bot']);
  expect(report.rows[0].attempts[0].answer).toBe(repo.path('.venv'));

  const copy = await openWorkingTree((await loadSuite(repo.path('bot'), 'evals')).project).checkout();
  onTestFinished(copy.remove);
  expect(findRuntime(copy.root, 'agent.py', {}).command[0]).toBe(join(copy.top, '.venv/bin/python'));

  const { code, stdout, stderr } = await repo.write({ '.venv/bin': null }).cli(['run', '-C', 'bot']);
  expect([code, stdout + stderr]).toEqual([3, expect.stringMatching(/There is no \S+python to run agent.py/)]);
});

test('the judge and the simulated user can be Python functions', async () => {
  const helpers = `def judge(prompt, judging):
    answer = "yes" if judging["schema"] and "You said SO-9" in prompt else "no"
    return {"output": {"answers": [{"evidence": "It was looked for.", "answer": answer}]}}
def user(goal, messages): return goal if len(messages) < 3 else ""`;
  const [judge, user] = ['judge', 'user'].map((name) => ({ type: 'module', module: `helpers.py:${name}` }));
  const cases = [{ id: 'one', prompt: 'Hello', user: { goal: 'SO-9' }, must_mention: ['the order'] }];
  const options = { config: { judge, user }, files: { 'helpers.py': helpers }, cases };
  const { rows } = await pythonProject('def agent(prompt): return f"You said {prompt}"', options).run();
  expect(rows.one.attempts[0]).toMatchObject({ outcome: 'pass', reason: '' });
});

test.each(['app/words.py', 'app/__init__.py'])('a break in %s turns the gate red, and is named', async (broken) => {
  const files = { 'app/__init__.py': '', 'app/words.py': word, 'app/unused.py': '' };
  const agent = { module: 'app/chat.py:answer', harness: ['prompts/**'] };
  const source = 'import installed\ndef answer():\n  import words\n  return words.word';
  const repo = pythonProject(source, { file: 'app/chat.py', agent, files, config: { baseline_runs: 3 } });
  execFileSync('python3', ['-m', 'venv', '--without-pip', '.venv'], { cwd: repo.dir });
  const [version] = readdirSync(repo.path('.venv/lib'));
  repo.write({ '.gitignore': '.venv', [`.venv/lib/${version}/site-packages/installed.py`]: '' }).commit();
  await repo.cli(['baseline']);
  repo.commit();
  repo.git('checkout', '-qb', 'change');
  repo.write({ 'app/unused.py': 'x = 1' }).commit();
  expect((await repo.report(['check', '--base', 'main'])).report).toMatchObject({ verdict: 'pass', rows: [] });

  repo.write({ [broken]: 'word = 1 / 0' }).commit();
  const { code, stdout, stderr } = await repo.cli(['check', '--base', 'main']);
  expect([code, stdout]).toEqual([1, expect.stringContaining(`${broken}:1`)]);
  expect(stderr).toContain('word = 1 / 0');
  expect(stderr).not.toContain('host.py');
  expect(stderr).not.toContain('ModuleNotFoundError');
});

test('verifiers of both languages grade in one run, each with its own neighbours', async () => {
  const check = `from dataclasses import dataclass
from gold import word
@dataclass
class Result:
    pass_: bool
    score: float = None
def verify(answer, with_, state): return Result(answer == word and with_ == {"myKey": 1} and state is None)
def broken(): assert False`;
  const files = {
    ...{ 'evals/a/check.py': check, 'evals/a/gold.py': word, 'evals/b/check.py': check },
    ...{ 'evals/b/gold.py': 'word = "no"', 'evals/check.mjs': 'export default () => ({ pass: true });' },
  };
  const modules = ['a/check.py', 'b/check.py', 'a/check.py:broken', 'check.mjs'];
  const cases = modules.map((module, n) => ({
    id: `c${n}`,
    prompt: `p${n}`,
    verify: { module: `evals/${module}`, with: { myKey: 1 } },
  }));
  const { rows } = await pythonProject('def agent(): return "ok"', { files, cases }).run();
  expect(cases.map(({ id }) => rows[id].attempts[0])).toMatchObject([
    { outcome: 'pass' },
    { outcome: 'fail' },
    { error: 'judge', reason: expect.stringContaining('AssertionError (evals/a/check.py:8)') },
    { outcome: 'pass' },
  ]);
});

test("a verifier's fingerprint covers its function, and what it imports from the suite's folder", async () => {
  const files = {
    'evals/check.py': 'import json, app\nfrom .lib import (  # the rules\n  rules,\n)',
    'evals/lib/rules.py': 'import evals.gold',
  };
  async function fingerprint(more, verify = 'evals/check.py') {
    const repo = pythonProject('', { files: { ...files, ...more }, cases: [{ id: 'one', prompt: 'p', verify }] });
    return (await loadSuite(repo.dir, 'evals')).cases[0].fingerprint;
  }
  const added = ['app.py', 'evals/other.py', 'evals/gold.py', 'evals/__init__.py', 'evals/lib/__init__.py'];
  const others = await Promise.all([
    ...added.map((file) => fingerprint({ [file]: file })),
    fingerprint({}, 'evals/check.py:f'),
  ]);
  const first = await fingerprint({});
  expect(others.map((each) => each === first)).toEqual([true, true, false, false, false, false]);
});

test("a judge's fingerprint covers a module's imports, and for a command only the files that it names", async () => {
  const files = { 'judge.py': 'import rules', 'rules.py': '' };
  const list = async (judge) =>
    (await loadSuite(pythonProject('', { files, config: { judge } }).dir, 'evals')).judgeFiles;
  expect(await list({ type: 'module', module: 'judge.py:grade' })).toEqual(['judge.py', 'rules.py']);
  expect(await list({ type: 'command', command: ['python3', 'judge.py'] })).toEqual(['judge.py']);
});

test.each([
  [{ type: 'module', module: 'gone.py:answer' }, '"gone.py" does not exist'],
  [{ type: 'anthropic', model: 'claude-sonnet-5-6', tools: 'tools.py' }, '`tools` must be a JavaScript'],
])('%j is refused', async (agent, message) => {
  expect(await validateAgent(agent)).toEqual({ code: 2, text: expect.stringContaining(message) });
});

test('a fault that hits every attempt has one traceback in the log, although its text differs', async () => {
  const repo = pythonProject('def agent(attempt): raise ValueError(f"task {attempt}")', { agent: { concurrency: 1 } });
  const { stderr } = await repo.cli(['run', '--runs', '4']);
  expect(stderr.match(/Traceback/g)).toHaveLength(1);
});
