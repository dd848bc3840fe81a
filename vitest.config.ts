import { pathToFileURL } from 'node:url';
import { defineConfig } from 'vitest/config';
import { buildFolder } from './tests/support/setup/source.ts';

const testsIn = (folder: string) => `tests/${folder}/**/*.test.ts`;

/** The tests of real CLIs and frameworks refuse to start outside the network namespace that tests/real/run makes. */
const needRealClis = ['real', 'full/real', 'full/frameworks'];
const isolated = Boolean(process.env.PASSBAR_REAL_CLIS);

/** `npm run test:full` sets this, to show that the source and the bundle pass the same tests. */
const bundleEverything = Boolean(process.env.PASSBAR_TEST_BUNDLE);

const tier = (
  name: string,
  include: string[],
  { exclude = [] as string[], bundle = true, setup = [] as string[] } = {},
) => ({
  extends: true as const,
  test: {
    name,
    include: include.map(testsIn),
    exclude: [...exclude, ...(isolated ? [] : needRealClis)].map(testsIn),
    provide: { bundle },
    globalSetup: bundle ? ['tests/support/setup/bundle.ts'] : setup,
  },
});

// tests/README.md says what belongs in each tier.
export default defineConfig({
  plugins: [
    {
      name: 'find the files that lie beside the bundle',
      transform: (code, file) =>
        file.startsWith(`${import.meta.dirname}/src/`) && code.includes('import.meta.url')
          ? code.replaceAll('import.meta.url', JSON.stringify(`${pathToFileURL(buildFolder)}/`))
          : undefined,
    },
  ],
  test: {
    projects: [
      tier('fast', ['*'], { exclude: ['slow', 'long', 'bundle', 'browser', 'real', 'full'], bundle: bundleEverything }),
      tier('slow', ['slow'], { bundle: bundleEverything }),
      tier('long', ['long'], { bundle: bundleEverything }),
      tier('bundle', ['bundle']),
      tier('browser', ['browser'], { bundle: false, setup: ['tests/support/setup/browser.ts'] }),
      tier('real', ['real']),
      tier('full', ['full']),
    ],
    globalSetup: ['tests/support/setup/source.ts'],
    // GitHub's toolkit chooses its proxy when it is imported, by this address.
    env: { GITHUB_API_URL: 'http://127.0.0.1:1' },
    // Each worker imports the source once, and not again for every test file.
    isolate: false,
    maxWorkers: '100%',
    // Generous on purpose: these only end a hung test. Speed is measured in bench/.
    testTimeout: isolated ? 1_200_000 : 180_000,
    hookTimeout: 180_000,
  },
});
