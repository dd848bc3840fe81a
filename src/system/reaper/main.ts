// This is the watcher process. Its input closes when passbar ends, however that happens, and it then removes what is left.

import { splitLines } from '../lines.ts';
import { type Leftover, sweep } from './leftovers.ts';

const leftovers = new Set<Leftover>();
try {
  for await (const line of splitLines(process.stdin)) {
    const [change, leftover] = JSON.parse(line) as ['add' | 'delete', Leftover];
    leftovers[change](leftover);
  }
} finally {
  sweep(leftovers);
}
