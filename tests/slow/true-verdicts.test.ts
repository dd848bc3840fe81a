import { test } from 'vitest';
import { expectTrueVerdicts } from '../support/never-green.ts';

test.each([0, 1, 2, 3, 4, 5])(
  'the noisy agent of seed %i is green when unharmed, and red when harmed',
  expectTrueVerdicts,
);
