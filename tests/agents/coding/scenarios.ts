import { expect } from 'vitest';
import { call, clis, codex } from './clis.ts';
import { recordedForCodex, unrecordedForCodex } from './codex-scenarios.ts';
import { forBothHarnesses, forOneHarness } from './harness-scenarios.ts';
import { oneCase } from './one-case.ts';

const model = 'claude-sonnet-5-6';
const usage = { input_tokens: 10_000, output_tokens: 1000 };
const saying = (words) => expect.stringContaining(words);

const typed = {
  agent: { output_schema: 'verdict.schema.json' },
  files: { 'verdict.schema.json': { type: 'object', properties: { verdict: { enum: ['PASS', 'FAIL'] } } } },
  testCase: { expected: { verdict: 'PASS' }, checks: [] },
};

const cutShort = (reason) => ({ code: 1, attempt: { outcome: 'fail' }, transcript: { cut_short: reason } });
const stopped = (code, words) => ({
  code: 3,
  report: { reasons: [{ code, message: saying(words) }, { code: 'not_run' }] },
});
const erred = (error, words) => ({ code: 3, attempt: { outcome: 'error', error, reason: saying(words) } });

const forBoth = (cli) => ({
  'tool-calls': {
    agent: { allowed_tools: ['Read', 'Bash(node *)'] },
    files: { 'notes.txt': 'The notes.' },
    replies: [
      { ...cli.read('notes.txt'), text: 'Looking.' },
      cli.shell('node -e "process.exit(2)"'),
      cli.shell('touch x'),
      cli.write('x', ''),
      call('teleport', {}),
      cli.read(undefined),
      { thinking: 'That is all.', text: 'done' },
    ],
    result: {
      code: 0,
      attempt: { tool_calls: 6, tool_errors: 5 },
      transcript: {
        answer: 'done',
        model,
        cli_version: cli.version,
        messages: expect.arrayContaining([{ role: 'assistant', text: 'Looking.' }]),
        tool_calls: [
          {
            ...cli.read('notes.txt').tool_calls[0],
            arguments: expect.any(Object),
            result: saying('The notes.'),
            action: { kind: 'read', target: saying('notes.txt') },
          },
          { error: 'failed', action: { kind: 'shell', target: 'node -e "process.exit(2)"' } },
          { error: 'denied', action: { kind: 'shell', target: 'touch x' } },
          ...['denied', 'unknown_tool', 'invalid_arguments'].map((error) => ({ error })),
        ],
      },
    },
  },
  delegation: {
    files: { ...cli.reviewer, 'notes.txt': 'The notes.' },
    replies: [cli.delegate('reviewer'), cli.read('notes.txt'), { text: 'Fine.' }, { text: 'done' }].map((reply) => ({
      ...reply,
      usage,
    })),
    result: {
      code: 0,
      transcript: {
        answer: 'done',
        model,
        tool_calls: [{ result: saying('Fine.') }, { subagent: 'reviewer', result: saying('The notes.') }],
        usage: { input_tokens: 40_000, output_tokens: 4000 },
        // Two replies of Sonnet's and two of Haiku's.
        usd: expect.closeTo(2 * 0.03 + 2 * 0.0015, 6),
      },
    },
  },
  'unknown-subagent': { agent: { subagent: 'reveiwer' }, replies: ['done'], result: erred('agent', 'reveiwer') },
  'unknown-price': { agent: { model: 'in-house-1' }, replies: ['done'], result: { code: 0, attempt: { usd: null } } },
  'typed-answer': {
    ...typed,
    replies: ['Not {"verdict": "FAIL"} but {"verdict": "PASS"}, on {"lines": 2, "verdict": 1}.'],
    result: { code: 0, transcript: { output: { verdict: 'PASS' } } },
  },
  'untyped-answer': { ...typed, replies: ['It looks fine.'], result: erred('agent', 'output_schema') },
  'max-turns': {
    needsGateway: true,
    agent: { max_turns: 2 },
    replies: [{ ...cli.read('notes.txt'), text: 'done' }],
    result: cutShort('max_turns'),
  },
  'max-usd': {
    needsGateway: true,
    agent: { max_usd: 0.001, ...(cli.type === 'codex' && { model: 'gpt-5.5' }) },
    replies: [{ ...cli.read('notes.txt'), text: 'done', usage }],
    result: cutShort('max_usd'),
  },
  refusal: { replies: [{ text: 'done', stop_reason: 'refusal' }], result: cutShort('refusal') },
  truncation: { replies: [{ text: 'done', stop_reason: 'max_tokens' }], result: cutShort('max_tokens') },
  'usage-limit': { replies: ["You've hit your limit · resets 3pm"], result: erred('api', 'hit your limit') },
  'http-400': { replies: [{ status: 400, message: 'A bad tool.' }], result: erred('agent', 'A bad tool.') },
  'http-401': { replies: [{ status: 401 }], result: stopped('unauthorized', 'ANTHROPIC_API_KEY') },
  'http-404': { replies: [{ status: 404 }], result: stopped('unknown_model', model) },
  'http-429': { replies: [{ status: 429, retry_after: 0 }], result: erred('api', 'rate_limit') },
  'spent-limit': {
    replies: [{ status: 429, retry_after: 0, error_code: 'enforced_spend_limit_reached' }],
    result: stopped('spend_limit', 'Raise it'),
  },
});

const forOne = {
  'claude-code': {
    'structured-output': {
      ...typed,
      replies: [call('StructuredOutput', { verdict: 'PASS' })],
      result: { code: 0, transcript: { output: { verdict: 'PASS' }, tool_calls: [] } },
    },
  },
};

const alsoForCodex = /^(typed-answer|max-turns|max-usd|refusal|truncation|http-400|http-429)$/;

function listScenarios(cli) {
  if (cli !== codex)
    return Object.entries({
      ...forBoth(cli),
      ...forOne[cli.type],
      ...forBothHarnesses(cli),
      ...forOneHarness[cli.type],
    });
  const common = Object.entries(forBoth({ ...clis[0], ...codex })).filter(([name]) => alsoForCodex.test(name));
  const refused = { replies: [{ status: 401 }], result: stopped('unauthorized', 'OPENAI_API_KEY') };
  const unrecorded = [...common, ...Object.entries({ ...unrecordedForCodex, 'http-401': refused })];
  return [
    ...Object.entries(recordedForCodex),
    ...unrecorded.map(([name, one]) => [name, { ...one, needsGateway: true }]),
  ];
}

/**
 * What each CLI must come to when the model gives these replies. tests/full/real/scenarios.test.ts holds the real CLIs to
 * them and can record what they print; replay.test.ts holds the recordings to them.
 */
export const scenarios = [...clis, codex].flatMap((cli) =>
  listScenarios(cli).map(([name, { agent, files, testCase, ...rest }]) => ({
    ...rest,
    cli,
    name: `${cli.type}/${name}`,
    project: (more = {}) =>
      oneCase(
        { type: cli.type, ...(cli !== codex && { model }), harness: ['**'], ...agent, ...more },
        { files, testCase },
      ),
  })),
);
