import { pipeline, type Readable } from 'node:stream';
import split from 'split2';

/** For JSON lines. Node 24's readline also breaks at U+2028 and U+2029, which JSON leaves unescaped in a string. */
export const linesOf = (input: Readable): Readable => pipeline(input, split('\n'), () => {});
