import fc from 'fast-check';

const fragments = [
  ...['@octocat', '@org/team', '#12', 'GH-12', 'owner/repo#3', 'a@example.com', '&#64;octocat', ':octocat:', '$x$'],
  ...['![x](https://example.com/x.png)', '[x](y)', '[x]: y', '[^1]', 'www.example.com', '<https://example.com>'],
  ...['<img src=x onerror=alert(1)>', '</details>', '</script>', '<script>', '<!-- passbar -->', '<!--', '-->', ']]>'],
  ...['::error::x', '::', ':', '##[error]x', '#', '[', ':\u200b:', '#\u2060#[', '\u0085', '\u2028', '\ufeff'],
  ...['\u001b[2J', '\u001b[31m', '\u001b]8;;x\u0007', '\u009b1A', '\b', '\0', '\u202e', '\ud800', '\uffff'],
  ...['|', '\\|', '\\', '`', '``', '```', '~~~', '~~', '**', '_', '- ', '- [ ] ', '1. ', '> ', '---', '===', '    '],
  ...['\n', '\n\n', '\r', '\r\n', '\t', ' ', '"', "'", '&', '&amp;', '<', '>', 'a', '1', '订单', '__proto__'],
];

/** Text built from what markdown, HTML, XML, terminals and GitHub's runner treat as more than text. */
export const hostileText = fc
  .array(fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...fragments) }, { weight: 1, arbitrary: fc.string() }), {
    minLength: 1,
    maxLength: 8,
  })
  .map((parts) => parts.join(''));
