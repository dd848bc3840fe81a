import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/**/*.test.ts'],
    exclude: process.env.PASSBAR_REAL_CLIS ? [] : ['tests/real/**'],
    // The tests mostly wait for child processes, so no core is held back.
    maxWorkers: '100%',
    // Generous on purpose: these only end a hung test. Speed is measured in bench/.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
