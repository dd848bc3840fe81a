import { seededRandom } from '../../src/gate/simulate.ts';
import { project } from './project.ts';

/** Each attempt is a coin flip at the rate in the settings. The same settings and attempt always give the same flip. */
const behave = `
import { createHash } from 'node:crypto';
export function behave(text, caseId, attempt) {
  const { rate, tool, argument, amount, spoiled, answer } = JSON.parse(text);
  const draw = (what) => createHash('sha256').update([text, caseId, attempt, what].join()).digest().readUInt32BE() / 2 ** 32;
  if (draw('error') < spoiled) return 'spoiled';
  return { answer: draw('pass') < rate ? answer : 'no', tool_calls: [{ name: tool, arguments: { [argument]: amount } }] };
}`;

/** How the agent gets its settings: from the tracked file, or from a build that it makes in an ignored folder. */
const readers = {
  direct: () => "const text = fs.readFileSync('agent/settings.json', 'utf8');",
  built: (folder) => `
    fs.mkdirSync('${folder}', { recursive: true });
    const [source, built] = ['agent/settings.json', '${folder}/settings.json'];
    fs.copyFileSync(source, built + process.pid);
    fs.renameSync(built + process.pid, built);
    const read = () => fs.readFileSync(built, 'utf8');`,
};

const harms = {
  'never passes': { rate: 0 },
  'answers nothing': { answer: '', rate: 1 },
  'spoils attempts': { spoiled: 0.8 },
  'refunds too much': { amount: 99_900 },
  'renames the tool': { tool: 'issue_refund', amount: 99_900 },
  'renames the argument': { argument: 'cents', amount: 99_900 },
};

/** Makes a repository with a noisy agent, a change that harms it, and one that does not. The same seed gives the same result. */
export function generateAgent(seed) {
  const random = seededRandom(seed);
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const [reader, folder] = [pick(Object.keys(readers)), pick(['lib', '.cache', 'generated/out'])];
  const [rate, harm] = [pick([1, 0.9, 0.6, 0.5]), Object.keys(harms)[seed % Object.keys(harms).length]];
  const settings = { seed, rate, tool: 'refund', argument: 'amount', amount: 20, spoiled: 0, answer: 'ok' };
  const checks = [{ contains: 'ok' }, { tool_not_called: { name: 'refund', arguments: { amount: { $gt: 320 } } } }];
  const repo = project({
    '.gitignore': `${folder}\n.passbar\n`,
    'agent/behave.mjs': behave,
    'agent/settings.json': settings,
    'agent/main.mjs': `
      import fs from 'node:fs';
      import { behave } from './behave.mjs';
      ${readers[reader](folder)}
      export default ({ caseId, attempt }) => {
        const reply = behave(${reader === 'built' ? 'read()' : 'text'}, caseId, attempt);
        if (reply === 'spoiled') throw Object.assign(new Error('a bug'), { statusCode: 500 });
        return reply;
      };`,
    'evals/passbar.yaml': { agents: { agent: { type: 'module', module: 'agent/main.mjs' } } },
    'evals/cases/all.json': ['one', 'two', 'three'].map((id) => ({ id, prompt: `Refund order ${id}.`, checks })),
  });
  return {
    repo,
    harmless: { 'agent/settings.json': { ...settings, reworded: true } },
    harmful: { 'agent/settings.json': { ...settings, ...harms[harm] } },
    description: `${reader} settings at a rate of ${rate}: it ${harm}`,
  };
}
