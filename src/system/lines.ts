import { pipeline, type Readable, Transform } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';

/**
 * For JSON lines. Node 24's readline also breaks at U+2028 and U+2029, which JSON leaves unescaped in a string. Only the new
 * chunk is searched for a line end, so a long line takes time in proportion to its length.
 */
export function splitLines(input: Readable, longest = Infinity): Readable {
  const decoder = new StringDecoder();
  let open = '';
  const lines = new Transform({
    readableObjectMode: true,
    transform(chunk, _encoding, done) {
      const pieces = decoder.write(chunk).split('\n');
      pieces[0] = open + pieces[0];
      open = pieces.pop() ?? '';
      for (const line of pieces) this.push(line);
      done(open.length > longest ? new RangeError('a line is too long') : null);
    },
    flush: (done) => done(null, open + decoder.end() || undefined),
  });
  return pipeline(input, lines, () => {});
}
