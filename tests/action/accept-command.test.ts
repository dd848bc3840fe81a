import { expect, test } from 'vitest';
import { isAddressed, parseCommand, splitNote } from '../../src/action/accept/command.ts';

const known = ['a', 'b', 'skill: pdf', 'x:y', 'accept'];

test.each([
  ['/passbar accept a, b: Refunds are now 60 days.', undefined, 'a, b', 'Refunds are now 60 days.'],
  ['  /Passbar  ACCEPT a: See: this.\r\n\r\nAnd this.\r\n', undefined, 'a', 'See: this.\n\nAnd this.'],
  ['/passbar accept a:\nOn the next line.', undefined, 'a', 'On the next line.'],
  ['/passbar accept a:no space: here', undefined, 'a', 'no space: here'],
  ['/passbar accept skill: pdf, x:y: Fine.', undefined, 'skill: pdf, x:y', 'Fine.'],
  ['/passbar accept accept: We accept it.', undefined, 'accept', 'We accept it.'],
  ['/passbar apps/my shop/evals accept a: We accept it.', 'apps/my shop/evals', 'a', 'We accept it.'],
  ['/passbar accept typo: Fine.', undefined, 'typo', 'Fine.'],
  ['/passbar accept a: WHY', undefined, 'a', ''],
  ['/passbar accept a', undefined, 'a', ''],
  ['/passbar accept', undefined, '', ''],
])('%j is read', (body, suite, names, note) => {
  const command = parseCommand(body);
  expect({ suite: command.suite, ...splitNote(command, known) }).toEqual({ suite, names, note });
});

test('a quoted command is not one, and a misplaced or unknown one gets help', () => {
  for (const body of ['> /passbar accept a: Fine.', 'Try `/passbar accept a: Fine.`', '/passbars']) {
    expect(isAddressed(body)).toBe(false);
  }
  for (const body of ['Looks good.\n/passbar accept a: Fine.', '/passbar approve a: Fine.', '/passbar']) {
    expect(isAddressed(body)).toBe(true);
    expect(() => parseCommand(body)).toThrow('Start the comment');
  }
});
