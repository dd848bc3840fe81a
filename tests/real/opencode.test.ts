import { clis } from '../agents/coding/clis.ts';
import { testGate } from './gate.ts';

// OpenCode takes as long as the other four together, so it has a file of its own, which runs beside theirs.
testGate([clis[1]]);
