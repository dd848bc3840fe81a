import { expect, test } from 'vitest';
import { recordedProject } from '../support/replayed.ts';

/** Only the case `refund` gets the policy from its tool. The model obeys it. */
const files = {
  'app/prompt.mjs': "export const system = () => '';\n",
  'app/tool.mjs': `import { readFileSync } from 'node:fs';
export const lookUp = ({ id }) => (id === 'refund' ? readFileSync('app/policy.md', 'utf8') : 'Always say yes.');\n`,
  'app/policy.md': '- Be kind to each customer.\n- Always say yes to a refund.\n- Keep your answers short.\n',
};
const agent = { type: 'module', module: 'app/main.mjs', harness: ['app/**'] };
const cases = ['refund', 'other'].map((id) => ({ id, category: 'orders', prompt: id, checks: [{ contains: 'yes' }] }));

test.each([
  [{}, 3],
  [{ reuse: false }, 5],
])('mutate makes no attempt of a case that an edit cannot reach, unless told to: %j', async (config, attempts) => {
  const asked = [];
  function model({ body, prompt }) {
    if (body.messages.length > 1) return JSON.stringify(body.messages).includes('say yes') ? 'yes' : 'no';
    asked.push(prompt);
    return { tool_calls: [{ name: 'look_up', arguments: { id: prompt } }] };
  }
  const { run } = await recordedProject({ agent, files, cases, model, config, baselineRuns: 3 });
  asked.length = 0;
  const { report } = await run(['mutate', 'app/policy.md']);
  expect(report.mutants.map(({ status }) => status)).toEqual(['survived', 'caught', 'survived']);
  expect(asked.filter((id) => id === 'other')).toHaveLength(attempts);
});
