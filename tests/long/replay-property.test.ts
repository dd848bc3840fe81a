import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scaleRuns } from '../support/property.ts';
import { recordedProject } from '../support/replayed.ts';

// One module plays a different generated agent in each case, so that one check tries many edits.

const interpreter = `
import fs from 'node:fs';
import { agents } from './agents.mjs';

export default async ({ caseId, prompt }) => {
  const { system, settings, header, tools, results, sideCall, ending, state } = agents[caseId];
  const sent = [];
  async function ask(body) {
    sent.push([header, body]);
    const response = await fetch(process.env.ANTHROPIC_BASE_URL + '/v1/messages', {
      method: 'POST', headers: { 'anthropic-beta': header }, body: JSON.stringify({ model: 'claude-sonnet-5-6', ...body }) });
    if (!response.ok) throw new Error('refused');
    return (await response.json()).content;
  }
  const messages = [{ role: 'user', content: prompt }];
  const side = sideCall && ask({ messages: [{ role: 'user', content: sideCall }] }).catch(() => {});
  for (;;) {
    const content = await ask({ ...settings, system, messages: [...messages], tools: tools.map((description, at) => ({ name: 't' + at, description })) });
    const call = content.find(({ type }) => type === 'tool_use');
    if (!call) {
      await side;
      const answer = content[0].text + ending;
      const seen = JSON.stringify([sent, answer, state]).replace(/toolu_\\w+/g, '');
      if (process.env.SEEN) fs.writeFileSync(process.env.SEEN + '/' + caseId, seen);
      return { answer, state };
    }
    const result = { type: 'tool_result', tool_use_id: call.id, content: results[call.input.which] };
    messages.push({ role: 'assistant', content }, { role: 'user', content: [result] });
  }
};`;

/** The model's path depends on the case, so an edit of a tool's result reaches some cases and not others. */
function model({ body, prompt }) {
  const number = Number(prompt.replace(/\D/g, ''));
  const step = (body.messages.length - 1) / 2;
  return body.tools && step < number % 3
    ? { tool_calls: [{ name: 't0', arguments: { which: (number + step) % 3 } }] }
    : 'yes';
}

const day = (ahead) => new Date(Date.now() + ahead * 86_400_000).toISOString().slice(0, 10);
const word = fc.oneof(
  fc.constantFrom(
    'a',
    'A',
    ' ',
    '\n',
    '',
    '1',
    '2',
    'é',
    'e\u0301',
    '"',
    '\\n',
    day(0),
    day(1),
    `${day(0)} 10:00`,
    `${day(0)} 11:00`,
  ),
  fc.uuid(),
  fc.integer({ min: 1e9, max: 2e9 }).map(String),
);
const text = fc.array(word, { maxLength: 2 }).map((words) => words.join(' '));
const parts = {
  system: text,
  settings: fc.record(
    { max_tokens: fc.constantFrom(1, 2), stop_sequences: fc.array(text, { maxLength: 2 }) },
    { requiredKeys: [] },
  ),
  header: fc.constantFrom('one', 'two'),
  tools: fc.array(text, { minLength: 1, maxLength: 2 }),
  results: fc.array(text, { minLength: 3, maxLength: 3 }),
  sideCall: fc.option(text),
  ending: text,
  state: fc.option(fc.record({ total: fc.nat(2) })),
  unused: text,
};
const edit = fc.oneof(...Object.entries(parts).map(([name, value]) => fc.record({ [name]: value })));

test.each([1, 2, 3, 4, 5].slice(0, scaleRuns(5)))(
  'a case is unchanged exactly if its edit alters no request, answer or result (seed %i)',
  async (seed) => {
    const samples = fc.sample(fc.tuple(fc.record(parts), edit), { seed, numRuns: 150 });
    const agents = (pick) => ({
      'app/agents.mjs': `export const agents = ${JSON.stringify(Object.fromEntries(samples.map((each, at) => [`c${at}`, pick(each)])))};`,
    });
    const cases = samples.map((_, at) => ({
      id: `c${at}`,
      category: 'all',
      prompt: `case ${at}`,
      checks: [{ contains: 'yes' }],
    }));
    const files = {
      'app/main.mjs': interpreter,
      ...agents(([agent]) => agent),
      '.gitignore': 'seen\n',
      'seen/.keep': '',
    };
    const repo = await recordedProject({ files, cases, model, baselineRuns: 1, config: { runs: 1 } });
    async function observe() {
      await repo.run(['run'], { ...repo.api.env, SEEN: repo.path('seen') });
      return cases.map(({ id }) => repo.read(`seen/${id}`));
    }

    const before = await observe();
    repo.write(agents(([agent, edited]) => ({ ...agent, ...edited })));
    const { rows } = (await repo.check()).report;
    const after = await observe();

    const same = cases.filter((_, at) => before[at] === after[at]).map(({ id }) => id);
    expect(
      rows
        .filter(({ replay }) => replay)
        .map(({ id }) => id)
        .sort(),
    ).toEqual(same.toSorted());
    expect([same.length > 15, same.length < 100]).toEqual([true, true]);
  },
);
