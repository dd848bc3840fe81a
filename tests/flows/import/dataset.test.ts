import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDocument } from '../../../src/documents/parse.ts';
import { formatYaml } from '../../../src/suite/cases/format.ts';
import { graded } from '../../grading/grading.ts';
import { config } from '../../suite/suites.ts';
import { byPrompt, runImport } from './imported.ts';

const lines = (rows) => rows.map((row) => JSON.stringify(row)).join('\n');
const map = (...pairs) => pairs.flatMap((pair) => ['--map', pair]);
const usual = map('prompt=question', 'expected=answer');

test('with no map it proposes one and writes nothing, and the proposal works', async () => {
  const qas = [{ question: 'Who won?', answers: [{ text: 'Denver (CO)' }, { text: 'The Broncos' }] }];
  const squad = { data: [{ paragraphs: [{ context: 'Denver won.', qas }] }] };
  const { code, stderr, user } = await runImport({ 'squad.json': squad }, ['squad.json']);
  expect([code, user.has('evals')]).toEqual([2, false]);
  const { cases } = await runImport({ 'squad.json': squad }, /passbar import (.*)/.exec(stderr)[1].split(' '));
  expect(cases[0].inputs.prompt).toBe('Denver won.\n\nWho won?');
  const passes = async (answer) => (await graded({ checks: cases[0].checks }, answer)).pass;
  expect(await Promise.all(['the broncos', 'Denver (CO)', 'Not The Broncos', ''].map(passes))).toEqual([
    true,
    true,
    false,
    false,
  ]);
});

test("a spreadsheet's cells are read as a case file's are, and empty or repeated rows are listed", async () => {
  const rows = [
    'Export',
    'Question;Answer',
    'a;007',
    'b;1.10',
    'c;18',
    'd;no',
    'e;"x #1; y"',
    'f;"{""k"": 1}"',
    'c;18',
    'g;',
    ';h',
  ];
  const { cases, stdout } = await runImport({ 'd.csv': `\uFEFF${rows.join('\r\n')}` }, ['d.csv', ...usual]);
  expect(JSON.parse(JSON.stringify(cases.map(({ expected }) => expected)))).toEqual([
    '007',
    1.1,
    18,
    'no',
    'x #1; y',
    { k: 1 },
  ]);
  expect(stdout).toMatch(/nothing to ask.*\n.*d\.csv:11/);
  expect(stdout).toMatch(/nothing to grade.*\n.*d\.csv:10/);
  expect(stdout).toMatch(/exactly the same.*\n.*d\.csv:9/);
});

test('a long number stays text, and a marked result is the final number', async () => {
  const text = '{"question":"a","answer":12345678901234567890}\n{"question":"b","answer":"2 * 600\\n#### 1,200"}';
  const { a, b } = byPrompt((await runImport({ 'd.jsonl': text }, ['d.jsonl', ...usual])).cases);
  expect([a.expected, b.checks]).toEqual(['12345678901234567890', [{ number: { value: 1200, final: true } }]]);
});

test("a data set is not taken for promptfoo's because of a field's name", async () => {
  const { cases } = await runImport({ 'd.jsonl': '{"inputs":"a","targets":["b"]}' }, [
    'd.jsonl',
    ...map('prompt=inputs', 'expected=targets'),
  ]);
  expect(cases).toMatchObject([{ inputs: { prompt: 'a' }, expected: 'b' }]);
});

test('ids survive reordering, and a higher limit only adds cases', async () => {
  const rows = [...'abcde'].map((answer, index) => ({ question: `Question ${Math.min(index, 3)}`, answer }));
  const listIds = async (some) =>
    (await runImport({ 'd.jsonl': lines(some) }, ['d.jsonl', ...usual])).cases
      .map(({ id, expected }) => `${expected} ${id}`)
      .sort();
  const ids = await listIds(rows);
  expect([ids.length, await listIds(rows.toReversed())]).toEqual([5, ids]);

  const { user } = await runImport({ 'd.jsonl': lines(rows) }, ['d.jsonl', ...usual, '--limit', '2']);
  expect((await user.cli(['import', 'd.jsonl', ...usual])).stdout).toMatch(/3 cases imported\n.*2 cases already/);
  user.write({ 'd.jsonl': lines([{ ...rows[0], answer: 'changed' }]) });
  expect((await user.cli(['import', 'd.jsonl', ...usual])).stdout).toMatch(
    /differs from its source.*Nothing was written/s,
  );
});

test("a chat becomes a conversation, and a shared system message never enters a suite's cases", async () => {
  const chat = (question, answer) => ({
    messages: [
      { role: 'system', content: 'Answer in one word.' },
      { role: 'user', content: 'Hi' },
      { role: 'assistant', content: [{ type: 'text', text: 'Hello' }] },
      { role: 'user', content: question },
      { role: 'assistant', content: answer },
    ],
  });
  const files = { 'chat.jsonl': lines([chat('France?', 'Paris'), chat('Italy?', 'Rome')]) };
  const fresh = await runImport(files, ['chat.jsonl', ...map('prompt=messages')]);
  expect(fresh.user.read(fresh.config.agents.assistant.system)).toBe('Answer in one word.\n');
  const { cases, stdout } = await runImport({ ...files, 'evals/passbar.yaml': config }, [
    'chat.jsonl',
    ...map('messages=messages'),
  ]);
  const messages = [
    { role: 'user', text: 'Hi' },
    { role: 'assistant', text: 'Hello' },
  ];
  expect(cases[1]).toMatchObject({ messages, inputs: { prompt: 'Italy?' }, expected: 'Rome' });
  expect(stdout).toContain('The system message that the cases share is not imported');
});

test('a large data set is written as JSONL, with its notes beside it', async () => {
  const rows = Array.from({ length: 2002 }, (_, index) => ({ question: index ? `Q ${index}` : '', answer: 'a' }));
  const { user, cases } = await runImport({ 'd.jsonl': lines(rows) }, ['d.jsonl', ...usual]);
  expect([cases.length, cases[0].source.file]).toEqual([2001, 'evals/cases/d.jsonl']);
  expect(user.read('evals/cases/d.txt')).toContain('d.jsonl:1');
});

test.each([
  [map('prompt=qestion', 'expected=answer'), 'Did you mean `question`?'],
  [map('promt=question'), 'Did you mean `prompt`?'],
  [map('expected=answer'), 'does not say what to ask'],
  [map('inputs.q=question', 'expected=answer'), 'no `prompt` template for q'],
  [usual, 'Add `--agent`, one of: echo, other', `${config}  other: { type: command, command: [cat] }\n`],
])('%j is refused: %s', async (args, message, suite = config) => {
  const files = { 'evals/passbar.yaml': suite, 'd.json': [{ question: 'a', answer: 'b' }] };
  const { code, stdout, stderr, user } = await runImport(files, ['d.json', ...args]);
  expect([code, stdout + stderr, user.has('evals/cases')]).toEqual([2, expect.stringContaining(message), false]);
});

test('any text is read back as it was written', () => {
  const text = fc.string({ unit: fc.constantFrom(...'a1 #:-,[{"\'\\\n\r\t\u0085\u2028é'), maxLength: 12 });
  const property = fc.property(text, (prompt) => {
    const value = [{ prompt, tags: [prompt] }];
    expect(parseDocument('a.yaml', formatYaml(value)).value).toEqual(value);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('a cell that could be misread loses its row, with the cause', async () => {
  const cells = ['(300)', '#DIV/0!', '1,250', '12,5', '-12.5'];
  const table = `question;answer\n${cells.map((cell, at) => `q${at};${cell}`).join('\n')}`;
  const numbers = await runImport({ 'd.csv': table }, ['d.csv', ...map('prompt=question', 'number=answer')]);
  expect(numbers.cases.map(({ checks }) => checks)).toEqual([[{ number: { value: -12.5, final: true } }]]);
  expect(numbers.stdout).toMatch(/"\(300\)", but must be a number.*\n.*d\.csv:2.*\n.*failed formula/);

  const rows = ["a;['Lisbon', \"L'x\"]", 'b;NaN', 'c;#N/A', "d;['a' 'b']", 'e;1,250', '#REF!;f'];
  const { cases, stdout } = await runImport({ 'd.csv': `question;answer\n${rows.join('\n')}` }, ['d.csv', ...usual]);
  expect(cases.map(({ checks }) => checks)).toEqual([[{ regex: "(?i)^\\s*(Lisbon|L'x)\\s*$" }]]);
  for (const cause of ['`NaN` marks', '`#N/A` marks', '`#REF!` marks', 'not valid JSON', 'decimals or thousands'])
    expect(stdout).toContain(cause);
});

test.each([
  ['columns.json', { question: { 0: '"a', 1: 'b"' }, answer: { 0: 'x', 1: 'y' }, note: { 1: 'z' } }],
  ['lists.json', { question: ['"a', 'b"'], answer: ['x', 'y'] }],
  ['index.json', { 0: { question: '"a', answer: 'x' }, 1: { question: 'b"', answer: 'y' } }],
  [
    'split.json',
    {
      columns: ['question', 'answer'],
      index: [0, 1],
      data: [
        ['"a', 'x'],
        ['b"', 'y'],
      ],
    },
  ],
  ['stray.tsv', 'question\tanswer\n"a\tx\nb"\ty\n'],
])('%s has two rows', async (file, content) => {
  const { cases } = await runImport({ [file]: content }, [file, ...usual]);
  expect(cases.map(({ inputs, expected }) => inputs.prompt + expected)).toEqual(['"ax', 'b"y']);
});

test("a user's goal becomes a simulated user, whom the new suite's judge plays", async () => {
  const user_scenario = {
    persona: null,
    instructions: { reason_for_call: 'Cancel SO-1.', known_info: 'You are Kim.' },
  };
  const { cases, config } = await runImport({ 'tasks.json': [{ id: '0', user_scenario, says: ['cancelled'] }] }, [
    'tasks.json',
    ...map('user.goal=user_scenario', 'contains=says'),
  ]);
  const goal = 'reason_for_call: Cancel SO-1.\nknown_info: You are Kim.';
  expect([cases, config.judge]).toMatchObject([
    [{ inputs: { prompt: 'Hello.' }, user: { goal } }],
    { type: 'anthropic' },
  ]);
});
