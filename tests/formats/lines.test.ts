import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitLines } from '../../src/system/lines.ts';

test('lines are the same wherever the chunks end, also inside a character', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', '\n', '\r', '\u2028', 'é', '😀') });
  await fc.assert(
    fc.asyncProperty(text, fc.integer({ min: 1, max: 7 }), async (text, size) => {
      const bytes = Buffer.from(text);
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, n) =>
        bytes.subarray(n * size, (n + 1) * size),
      );
      const lines = text.split('\n');
      expect(await splitLines(Readable.from(chunks)).toArray()).toEqual(lines.at(-1) ? lines : lines.slice(0, -1));
    }),
    { seed: 1 },
  );
});

test('a line that never ends is refused', async () => {
  await expect(splitLines(Readable.from(['abc', 'def', 'ghi']), 5).toArray()).rejects.toThrow('too long');
});
