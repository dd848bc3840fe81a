import fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import { expect, test } from 'vitest';
import { buildAnnotations } from '../../src/report/annotations.ts';
import { renderComment } from '../../src/report/markdown/comment.ts';
import * as md from '../../src/report/markdown/markdown.ts';
import { renderTerminal } from '../../src/report/terminal/terminal.ts';
import { plainText } from '../../src/text/plain-text.ts';
import { scaleRuns } from '../support/property.ts';
import { hostileText } from './hostile-text.ts';
import { filledWith } from './sample-reports.ts';

const holds = (numRuns, property) =>
  fc.assert(fc.property(hostileText, property), { seed: 7, numRuns: scaleRuns(numRuns) });

const flatten = (node) => [node, ...(node.children ?? []).flatMap(flatten)];
const parse = (markdown) =>
  flatten(fromMarkdown(markdown, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] }));

/** Everything in a document but its words. */
const structure = (markdown) =>
  parse(markdown)
    .filter(({ type }) => type !== 'text' && type !== 'inlineCode')
    .map(({ type, value }) => (type === 'html' ? value : type));

function expectNoCommands(text) {
  const visible = text.replace(/\p{DI}/gu, '');
  expect(visible).not.toMatch(/^\s*::/m);
  expect(visible).not.toContain('##[');
}

function expectInert(markdown) {
  for (const { type, value } of parse(markdown)) {
    if (type === 'text') expect(value).not.toMatch(/@\w|#\d|gh-\d|:\/\/|www\.|:\w+:/i);
  }
  expect(markdown).not.toContain('<!--');
  expectNoCommands(markdown);
}

test('no text changes the structure of a comment, pings, links, forges a marker or issues a command', () => {
  const comment = (text) =>
    renderComment(filledWith(text), {
      limit: 65_000,
      canAccept: true,
      suite: text,
      pageUrl: 'https://example.com/page',
    });
  const expected = structure(comment('word'));
  holds(60, (text) => {
    fc.pre(/[a-z]/.test(plainText(text)));
    const markdown = comment(text);
    expect(structure(markdown)).toEqual(expected);
    expectInert(markdown);
  });
});

test('nor does any text that is given to a markdown builder', () => {
  const document = (text) =>
    md.renderMarkdown([
      md.heading(2, `${text}x`),
      md.paragraph(`${text}x`),
      md.table(['a', 'b'], [[text, md.code(text)]]),
      md.list([[md.code(text), `${text}x`]]),
      md.codeBlock(text),
    ]);
  const expected = structure(document('word'));
  holds(600, (text) => {
    const markdown = document(text);
    expect(structure(markdown)).toEqual(expected);
    expectInert(markdown);
  });
});

test('a folded section keeps its title as text', () => {
  expect(md.renderMarkdown(md.details('</summary>\n\n<img> @team', []))).toContain(
    '<summary><code>&#60;/summary&#62; &#60;img&#62; @team</code></summary>',
  );
});

test('no text moves the cursor or issues a command from the terminal report, however it wraps', () => {
  holds(200, (text) => {
    const output = renderTerminal(filledWith(text), { color: false, width: 20 + (text.length % 60) });
    expect(output).not.toMatch(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/u);
    expectNoCommands(output);
  });
});

test('nor from an annotation', () => {
  holds(100, (text) => {
    for (const { title, message } of buildAnnotations(filledWith(text))) {
      expect(title).not.toMatch(/\p{Cc}/u);
      expectNoCommands(title);
      expectNoCommands(message);
    }
  });
});

test('plain text has no commands, and is not changed by a second pass', () => {
  holds(2000, (text) => {
    expectNoCommands(plainText(text));
    expect(plainText(plainText(text))).toBe(plainText(text));
  });
});

test('ordinary text is left as it is', () => {
  const text = 'std::vector<int> a;\n\t合计 ¥1,280.00 👩‍💻 ## Heading [x]';
  expect(plainText(text)).toBe(text);
});
