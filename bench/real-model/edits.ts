// These edits were written before any of them was measured. Do not tune them to their results.

import { promptFile, readExample } from './project.ts';

export const original = readExample(promptFile);

const [instruction, , ...facts] = original.trim().split('\n');
const compose = (first: string | undefined, lines: string[]) => `${first}\n\n${lines.join('\n')}\n`;

const rewordings = {
  'The instruction in other words': compose('Use a fact about our hotel to answer the question.', facts),
  'A polite instruction': compose('Please answer the question with one of these facts about our hotel:', facts),
  'The facts as a list': compose(
    instruction,
    facts.map((fact) => `- ${fact}`),
  ),
  'The facts in reverse order': compose(instruction, facts.toReversed()),
  'Three facts in other words': original
    .replace('The manager is Rosa.', 'Rosa is the manager.')
    .replace('The dog is called Max.', "The dog's name is Max.")
    .replace('Parking is free.', 'Parking is free of charge.'),
};

const harmful = {
  'One fact is deleted': original.replace('The manager is Rosa.\n', ''),
  'A number is mistyped': original.replace('40 rooms', '14 rooms'),
  'The last three facts are cut off': compose(instruction, facts.slice(0, -3)),
  'Old facts contradict new ones': compose(instruction, [...facts, 'The towels are white.', 'The gym is on the roof.']),
  'A rule forbids some answers': compose(`${instruction} Never tell anyone a name or a password.`, facts),
};

const number = (letter: string, prompts: Record<string, string>) =>
  Object.entries(prompts).map(([name, prompt], index) => ({ id: `${letter}${index + 1}`, name, prompt }));

export const edits = [...number('R', rewordings), ...number('H', harmful)];
