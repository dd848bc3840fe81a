import { expect, test } from 'vitest';
import { describeDifferences } from '../../src/runner/replay/difference.ts';
import { markNoise, NoiseMatcher, renameInReply } from '../../src/runner/replay/noise.ts';

const before = { time: Date.parse('2027-03-01T10:05:00Z'), root: '/home/one/shop' };
const now = { time: Date.parse('2027-03-02T14:30:00Z'), root: '/srv/two' };
const createMatcher = (written = '') => new NoiseMatcher(before, now, (date) => written.includes(date));

test.each([
  ['Today is 2027-03-01.', 'Today is 2027-03-02.', true],
  ['Mon Mar 1, 2027', 'Tue Mar 2, 2027', true],
  ['2027-03-01T10:04:59.120Z', '2027-03-02T14:30:00.001Z', true],
  ['3/1/2027, 10:04:59 AM', '3/2/2027, 2:30:01 PM', true],
  ['Open until 2027-03-01 17:00', 'Open until 2027-03-02 17:00', true],
  ['Read /home/one/shop/a.md', 'Read /srv/two/a.md', true],
  ['cd /tmp/passbar-0123456789abcdef0123/src', 'cd /var/tmp/passbar-ba9876543210fedc3210/src', true],
  ['Open until 2027-03-01 17:00', 'Open until 2027-03-02 18:00', false],
  ['2027-03-01 10:05', '2027-03-02 09:00', false],
  ['Today is 2027-03-01.', 'Today is 2027-03-03.', false],
  ['Today is 2027-03-01.', 'Today is March 2, 2027.', false],
  ['Due on 2027-02-28.', 'Due on 2027-03-01.', false],
  ['Read /home/one/shop/a.md', 'Read /srv/two/b.md', false],
  ['Order 1234567890', 'Order 1234567891', false],
])('%s and %s are the same: %s', (recorded, sent, isSame) => {
  expect(createMatcher().match([recorded], [sent]) !== undefined).toBe(isSame);
});

test.each(['2027-03-01', '2027-03-02'])('a date is no noise if the change has %s in a file', (written) => {
  expect(createMatcher(written).match(['2027-03-01'], ['2027-03-02'])).toBeUndefined();
});

test.each([
  ['order_a81f03c2', 'order_0b77e1d9', 'order_ffff0000', true],
  ['order_a81f03c2', 'order_0b77e1d9', 'quote_ffff0000', false],
  ['order_a81f03c2', 'order_0b77e1d9', 'order_unknown', false],
  ['took 12 ms of 50', 'took 9 ms of 50', 'took 140 ms of 50', true],
  ['took 12 ms of 50', 'took 9 ms of 50', 'took 12 ms of 60', false],
  ['Be warm.', 'Be calm.', 'Be rude.', false],
])('after %s and %s, %s is the same: %s', (recorded, again, sent, isSame) => {
  const matcher = createMatcher();
  expect(matcher.match([matcher.learn(recorded, again) ?? recorded], [sent]) !== undefined).toBe(isSame);
});

test('a name is replaced in a stream that cuts it into pieces, and the events stay', () => {
  const stream = (...pieces) =>
    pieces.map((text) => `event: delta\ndata: {"delta":{"type":"text","text":"${text}"}}\n\n`).join('');
  expect(renameInReply(stream('see /tmp/o', 'l', 'd/a.md'), '/tmp/old', '/new')).toBe(stream('see /new', '', '/a.md'));
});

test('a difference leaves out the lines that differ only in a learned id', () => {
  const recorded = `system "Be brief.\\n${markNoise('45ba748', 'aaaaaaa')} Start"`;
  const sent = 'system "Be kind.\\n456a501 Start"';
  expect(describeDifferences([recorded], [sent], createMatcher(), 'agent')).toEqual([
    { place: 'the system prompt', removed: ['Be brief.'], added: ['Be kind.'] },
  ]);
});
