import { test } from 'vitest';
import { expectNeverGreen } from '../../support/never-green.ts';

test.each([1, 2, 3])('a check is never green for the broken agent of seed %i', expectNeverGreen);
