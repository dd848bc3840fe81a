import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { removeSpans, splitRules } from '../../src/flows/mutate/rules/split.ts';
import { scaleRuns } from '../support/property.ts';

const split = (text) => splitRules(text).map(({ start, end }) => text.slice(start, end));
const without = (text, ...rules) =>
  removeSpans(
    text,
    splitRules(text).filter((_, index) => rules.includes(index)),
  );
const long = (word) => `${word} ${'and so on '.repeat(20)}to the end.`;

describe('splitting a prompt into rules', () => {
  it.each([
    ['paragraphs and items', '# Title\n\nBe kind.\n\n- One\n- Two\n\n1. Three\n', ['Be kind.', 'One', 'Two', 'Three']],
    [
      'nested lists',
      '- Ask first\n  - unless urgent\n    - or at night\n',
      ['Ask first', 'unless urgent', 'or at night'],
    ],
    [
      'a wrapped paragraph',
      'Answer every question in\nthe language of the user.\n\nBe kind.',
      ['Answer every question in\nthe language of the user.', 'Be kind.'],
    ],
    [
      'a line wrapped before a name',
      `${'Look each order up '.repeat(4)}in the\nOrders API.\n\nBe kind.`,
      [`${'Look each order up '.repeat(4)}in the\nOrders API.`, 'Be kind.'],
    ],
    ['a rule on each line', 'Be kind.\nNever guess.\n• Use metres\n', ['Be kind.', 'Never guess.', '• Use metres']],
    [
      'one paragraph',
      'Be kind, e.g. say "Hi. Welcome" first. Read `a. B` too! Never guess.',
      ['Be kind, e.g. say "Hi. Welcome" first.', 'Read `a. B` too!', 'Never guess.'],
    ],
    ['a long paragraph', `${long('First')} ${long('Second')}\n\nBe kind.`, [long('First'), long('Second'), 'Be kind.']],
    ['Japanese', '丁寧に答える。推測しない。', ['丁寧に答える。', '推測しない。']],
    ['front matter', '---\nname: notes\ndescription: Writes notes.\n---\n- One\n- Two', ['One', 'Two']],
    ['lines in lower case', 'be kind\nnever guess\nuse metres', ['be kind', 'never guess', 'use metres']],
    [
      'lower case under a sentence',
      'You sell pens.\nbe kind\nnever guess',
      ['You sell pens.', 'be kind', 'never guess'],
    ],
    [
      'a label between dividers',
      '---\nRule: never guess\n---\nrule: be kind\n---\n',
      ['Rule: never guess', 'rule: be kind'],
    ],
    ['dividers', '---\nBe kind.\n---\nNever guess.\n', ['Be kind.', 'Never guess.']],
    [
      'code',
      'Run this:\n\n```sh\n# no heading\n- no item\n```\n\n```\nalone\n```',
      ['Run this:\n\n```sh\n# no heading\n- no item\n```', '```\nalone\n```'],
    ],
    [
      'a table',
      '| If | Then |\n| - | - |\n| late | say so |\n| lost | refund |',
      ['| late | say so |', '| lost | refund |'],
    ],
    [
      'tags',
      '<rules a="b">\n    - One\n    - Two\n</rules>\n<tone>Be kind.</tone>\n<tone>Be brief.</tone>',
      ['One', 'Two', '<tone>Be kind.</tone>', '<tone>Be brief.</tone>'],
    ],
    [
      'an example',
      'Be kind.\n<example>\nHi.\n\nHello.\n</example>\nBe brief.',
      ['Be kind.', '<example>\nHi.\n\nHello.\n</example>', 'Be brief.'],
    ],
    [
      'labels',
      'Rules:\n- **Never push**\n\n**Style**\n- Two\n\n## Never guess.\n',
      ['**Never push**', 'Two', 'Never guess.'],
    ],
    [
      'comments and placeholders',
      '<!-- Old.\n\nOlder. -->\n- One\n- Two\n\n$ARGUMENTS\n\nQuestion: {{question}}',
      ['One', 'Two'],
    ],
    ['lines above a divider', 'Be kind\nNever guess\n---\nTitle\n---\n- One', ['Be kind', 'Never guess', 'One']],
    [
      'a line straight after a list',
      '- One.\n  Or so.\n- Two\nNever guess.\n- Three is\nwrapped',
      ['One.\n  Or so.', 'Two', 'Never guess.', 'Three is\nwrapped'],
    ],
    ['a footnote', 'Be kind.[^1]\n\n[^1]: Even at night.', ['Be kind.[^1]', 'Even at night.']],
    ['a quotation', '> Be kind.\n> Be brief.', ['Be kind.', 'Be brief.']],
  ])('knows %s', (_name, text, rules) => {
    expect(split(text)).toEqual(rules);
  });

  it('removes a rule with its marker, and nothing else', () => {
    expect(without('# T\n\n- [ ] One\n  more\n  - Inner\n2. Two\n', 0, 2)).toBe('# T\n\n  - Inner\n');
    expect(without('Be kind. Be brief. Be true.', 1)).toBe('Be kind. Be true.');
    expect(without('| a |\n| - |\n| b |\n| c |\n', 0)).toBe('| a |\n| - |\n| c |\n');
  });

  it('gives rules that never overlap, so that removing one keeps the others', () => {
    const parts = [
      '- ',
      '  ',
      '\n',
      '\n\n',
      'Word',
      '. ',
      ':',
      '```',
      '<example>',
      '</example>',
      '<a>',
      '# ',
      '> ',
      '| a |',
      '---',
      '<!--',
      '-->',
    ];
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...parts), { maxLength: 30, size: 'max' }), (chosen) => {
        const spans = splitRules(chosen.join(''));
        for (const [index, { start, end }] of spans.entries()) {
          expect(start).toBeLessThan(end);
          expect(start).toBeGreaterThanOrEqual(spans[index - 1]?.end ?? 0);
        }
      }),
      { seed: 1, numRuns: scaleRuns(1000) },
    );
  });
});
