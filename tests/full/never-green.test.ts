import { test } from 'vitest';
import { expectNeverGreen, expectTrueVerdicts } from '../support/never-green.ts';

const seeds = Array.from({ length: 100 }, (_, index) => 100 + index);

test.each(seeds)('a check is never green for the broken agent of seed %i', expectNeverGreen);

test.each(seeds)('the noisy agent of seed %i is green when unharmed, and red when harmed', expectTrueVerdicts);
