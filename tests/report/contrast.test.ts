import { expect, test } from 'vitest';
import { readReportedTranscript } from '../../src/agents/reported-transcript.ts';
import { answerOnly } from '../../src/core/transcript.ts';
import { joinTurns, listSteps } from '../../src/core/turns.ts';
import { buildContrast, describeStep } from '../../src/report/contrast.ts';
import { addObserved } from '../../src/runner/observe.ts';
import { attempt } from './sample-reports.ts';

const call = (name, given = {}) => ({ name, arguments: given, result: '' });

/** A turn in which the agent says the texts and makes the calls. The last text is its answer. */
const turn = (...steps) => ({
  ...answerOnly(steps.at(-1)),
  tool_calls: steps.filter(({ name }) => name),
  messages: steps.map((step) => (step.name ? { role: 'tool', text: step.result } : { role: 'assistant', text: step })),
});

const entry = (transcript) => ({ prompt: 'Go.', attempt: attempt(1, 'fail'), transcript });

const chat = (...replies) =>
  entry(
    joinTurns(
      [],
      replies.map((reply, index) => ({ sent: { prompt: `ask ${index + 1}`, duration_ms: 1 }, reply })),
    ),
  );

const names = (transcript) => listSteps(transcript).map((step) => step.name ?? step);

test('remarks and calls keep their order, with a subagent’s calls after the one that started it', () => {
  const transcript = turn('Looking.', call('task'), 'Found it.', call('refund'), 'Done.');
  transcript.tool_calls.splice(1, 0, { ...call('grep'), subagent: 'explorer' });
  expect(names(transcript)).toEqual(['Looking.', 'task', 'grep', 'Found it.', 'refund', 'Done.']);
  expect(names({ ...answerOnly('Done.'), tool_calls: [call('refund')] })).toEqual(['refund', 'Done.']);
});

test('the wire gives that order to an agent that reports its remarks without the results between them', () => {
  const step = (text, name) => ({
    request: { messages: [] },
    reply: { text, builtInCalls: [], toolCalls: [{ id: name, name, input: {} }] },
  });
  const reported = turn('Looking.', 'Found it.', 'Done.');
  const observed = addObserved(reported, [step('Looking.', 'find'), step('Found it.', 'refund')]);
  expect(names(observed)).toEqual(['Looking.', 'find', 'Found it.', 'refund', 'Done.']);
});

test('so do the results in the messages of an SDK', () => {
  const step = (text, id) => [
    {
      role: 'assistant',
      content: [
        { type: 'text', text },
        { type: 'tool_use', id, name: id, input: {} },
      ],
    },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content: 'fine' }] },
  ];
  const messages = [
    ...step('Looking.', 'find'),
    ...step('Found it.', 'refund'),
    { role: 'assistant', content: 'Done.' },
  ];
  expect(names(readReportedTranscript(messages, 'Go.', {}))).toEqual([
    'Looking.',
    'find',
    'Found it.',
    'refund',
    'Done.',
  ]);
});

test('two attempts are cut to the first call that differs, however they word their remarks', () => {
  const before = turn('One moment.', call('get', { id: 1 }), 'No.');
  const now = turn(
    'Let me see.',
    call('get', { id: 1 }),
    ...['a', 'b', 'c', 'd', 'e'].map((name) => call(name)),
    'Yes.',
  );
  const contrast = buildContrast(entry(now), entry(before), undefined);
  expect(contrast).toMatchObject({ prompt: 'Go.', shared_calls: 1, before: [{ text: 'No.' }] });
  expect(contrast.now.map(describeStep)).toEqual(['a()', 'b()', 'c()', '… 2 more steps', '“Yes.”']);
});

test('a prompt ends before its diff', () => {
  const review = { ...entry(turn('Fine.')), prompt: 'Review this.\n\ndiff --git a/x b/x\n+y' };
  expect(buildContrast(review, undefined, undefined).prompt).toBe('Review this. …');
});

test('long answers are cut to where they part', () => {
  const [now, before] = ['60', '30'].map((days) => entry(turn(`${'Thank you. '.repeat(200)}You have ${days} days.`)));
  expect(buildContrast(now, before, undefined)).toMatchObject({
    now: [{ text: expect.stringMatching(/^….{50,70}60 days\.$/) }],
    before: [{ text: expect.stringMatching(/^….{50,70}30 days\.$/) }],
  });
});

test('a conversation is shown in the turn that failed, or else where other tools are called', () => {
  const before = chat(turn('Hi.'), turn('No.'), turn('Bye.'));
  const now = chat(turn('Hello.'), turn(call('refund'), 'Yes.'), turn('See you.'));
  expect(buildContrast(now, before, undefined)).toMatchObject({
    prompt: 'ask 1',
    turn: { number: 2, prompt: 'ask 2' },
  });
  expect(buildContrast(now, before, 3).now).toEqual([{ text: 'See you.' }]);
  expect(buildContrast(now, undefined, undefined)).toMatchObject({ turn: { number: 3 }, before: undefined });
});
