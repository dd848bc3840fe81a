import { expect, test } from 'vitest';
import { moduleProject } from './module-project.ts';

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
