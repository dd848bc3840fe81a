import { test } from 'vitest';
import { expectNeverGreen } from '../support/never-green.ts';

test.each([1, 2])('the bundle follows the imports of the generated project of seed %i', expectNeverGreen);
