import { readFileSync } from 'node:fs';
const wrong = readFileSync(new URL('wrong.txt', import.meta.url), 'utf8').split('\n');
export default ({ caseId, attempt }) => {
  if (caseId === 'erring' && attempt === 1) throw new Error('The agent broke.');
  const fails = wrong.includes(caseId) || wrong.includes(`${caseId} ${attempt}`) || (caseId === 'drifted' && process.env.OUTAGE);
  return {
    answer: fails ? 'no' : 'ok',
    tool_calls: [{ name: 'look', arguments: { at: caseId }, result: 'found' }],
    model: 'claude-sonnet-5-6',
    usage: { input_tokens: 1000, output_tokens: 100 },
  };
};
