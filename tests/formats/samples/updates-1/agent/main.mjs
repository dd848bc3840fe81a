import { readFileSync } from 'node:fs';
const wrong = readFileSync(new URL('wrong.txt', import.meta.url), 'utf8').split('\n');
export default ({ caseId, attempt }) => {
  if (caseId === 'erring' && attempt === 1) throw new Error('The agent broke.');
  const fails = wrong.includes(caseId) || wrong.includes(`${caseId} ${attempt}`);
  return { answer: fails ? 'no' : 'ok', model: 'claude-sonnet-5-6', usage: { input_tokens: 1000, output_tokens: 100 } };
};
