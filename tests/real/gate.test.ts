import { clis, codex } from '../agents/coding/clis.ts';
import { testGate } from './gate.ts';
import { otherClis } from './other-clis.ts';

testGate([clis[0], codex, ...otherClis]);
